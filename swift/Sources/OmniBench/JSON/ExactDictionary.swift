/// Values by name, in the UTF-8 byte order of the names.
///
/// Unlike `Dictionary`, it keeps apart names that differ only by Unicode normalization, as JSON does.
public struct ExactDictionary<Value: Sendable>: RandomAccessCollection, Sendable {
    public typealias Element = (key: String, value: Value)

    private let members: [Element]

    /// Of members with the same key, the last one stays.
    public init(_ members: [Element]) {
        let ascending = members.indices.dropFirst().allSatisfy {
            ExactString(members[$0 - 1].key) < ExactString(members[$0].key)
        }
        if ascending {
            self.members = members
            return
        }
        let distinct = Dictionary(members.lazy.map { (ExactString($0.key), $0.value) }) { _, last in last }
        self.members = distinct.sorted { $0.key < $1.key }.map { ($0.key.string, $0.value) }
    }

    public init(_ dictionary: [String: Value]) {
        self.init(Array(dictionary))
    }

    public var startIndex: Int { 0 }
    public var endIndex: Int { members.count }

    public subscript(position: Int) -> Element { members[position] }

    public subscript(key: String) -> Value? {
        members.first { ExactString($0.key) == ExactString(key) }?.value
    }
}

extension ExactDictionary: ExpressibleByDictionaryLiteral {
    public init(dictionaryLiteral elements: (String, Value)...) {
        self.init(pairs: elements)
    }

    /// Left to itself, Swift would label the pairs by a slow cast at run time.
    init(pairs: [(String, Value)]) {
        self.init(pairs.map { (key: $0, value: $1) })
    }
}

extension ExactDictionary: Equatable where Value: Equatable {
    public static func == (left: Self, right: Self) -> Bool {
        left.elementsEqual(right) { ExactString($0.key) == ExactString($1.key) && $0.value == $1.value }
    }
}
