/// Why some JSON is not what the spec asks for, and where. Worded as the Python reader words it.
struct Fault: Error, CustomStringConvertible {
    let cause: String
    private var path = ""

    init(_ cause: String) {
        self.cause = cause
    }

    var description: String { path.isEmpty ? cause : "\(cause) - at `$\(path)`" }

    /// The same fault, seen from one level up. A step is a field's name, or an index in brackets.
    func inside(_ step: String) -> Fault {
        var outer = self
        outer.path = (step.isEmpty || step.hasPrefix("[") ? step : "." + step) + path
        return outer
    }
}

/// An object of the spec that is read. `init` states the schema's rules for each field.
protocol SpecDecodable {
    init(fields: inout Fields) throws
}

/// An object of the spec that is written. List its keys in order, which spares a sort.
protocol SpecEncodable {
    var json: JSONValue { get }
}

typealias SpecObject = SpecDecodable & SpecEncodable

extension SpecEncodable where Self: SpecDecodable {
    /// A host's values are held to the schema by reading them back, so each rule is stated once.
    func checked(as name: String, through change: (JSONValue) throws -> JSONValue = { $0 }) throws -> Self {
        do {
            return try Field(change(json)).decode()
        } catch let fault as Fault {
            throw InputError("\(name) is not valid: \(fault).")
        }
    }
}

/// The members of a closed object. Each must be taken, or the object is refused.
struct Fields {
    fileprivate var members: [JSONObject.Element]

    mutating func take(_ key: String) throws -> Field {
        guard let field = takeIfPresent(key) else { throw Fault("Object missing required field `\(key)`") }
        return field
    }

    mutating func takeIfPresent(_ key: String) -> Field? {
        // No other string is canonically equivalent to a key of the spec, so `==` is exact here.
        members.firstIndex { $0.key == key }.map { Field(members.remove(at: $0).value, at: key) }
    }
}

/// One value on its way to a Swift type.
struct Field {
    let value: JSONValue
    private let step: String

    init(_ value: JSONValue, at step: String = "") {
        self.value = value
        self.step = step
    }

    var nullable: Field? {
        if case .null = value { nil } else { self }
    }

    func expected(_ what: String) -> Fault {
        Fault("Expected \(what)").inside(step)
    }

    func bool() throws -> Bool {
        guard case .bool(let flag) = value else { throw expected("`bool`") }
        return flag
    }

    func integer(_ range: ClosedRange<Int>) throws -> Int {
        guard case .integer(let number) = value else { throw expected("`int`") }
        guard number >= range.lowerBound else { throw expected("`int` >= \(range.lowerBound)") }
        guard number <= range.upperBound else { throw expected("`int` <= \(range.upperBound)") }
        return number
    }

    /// No number of the spec is negative.
    func number(upTo limit: Double) throws -> Double {
        let number: Double
        switch value {
        case .number(let given): number = given
        case .integer(let given): number = Double(given)
        default: throw expected("`float`")
        }
        guard number >= 0 else { throw expected("`float` >= 0.0") }
        guard number <= limit else { throw expected("`float` <= \(limit)") }
        return number
    }

    func seconds() throws -> Double {
        try number(upTo: Limits.seconds)
    }

    func text(upTo limit: Int = Limits.idCharacters) throws -> String {
        guard case .string(let text) = value else { throw expected("`str`") }
        guard !text.isLonger(than: limit) else { throw expected("`str` of length <= \(limit)") }
        return text
    }

    /// Text that is not empty.
    func name(upTo limit: Int = Limits.idCharacters) throws -> String {
        let name = try text(upTo: limit)
        guard !name.isEmpty else { throw expected("`str` of length >= 1") }
        return name
    }

    func digest() throws -> String {
        let digest = try text()
        let hexadecimal = digest.withBytes { bytes in
            bytes.count == 64 && bytes.allSatisfy { $0 &- 0x30 < 10 || $0 &- 0x61 < 6 }
        }
        guard hexadecimal else { throw expected("64 lower-case hexadecimal digits") }
        return digest
    }

    func choice<Choice: RawRepresentable<String> & CaseIterable>() throws -> Choice {
        guard let choice = Choice(rawValue: try text()) else {
            throw expected("one of " + Choice.allCases.map(\.rawValue).joined(separator: ", "))
        }
        return choice
    }

    func array() throws -> [JSONValue] {
        guard case .array(let items) = value else { throw expected("`array`") }
        return items
    }

    func object() throws -> JSONObject {
        guard case .object(let members) = value else { throw expected("`object`") }
        return members
    }

    func decode<Object: SpecDecodable>() throws -> Object {
        try closedObject(Object.init)
    }

    func closedObject<Object>(_ read: (inout Fields) throws -> Object) throws -> Object {
        var fields = Fields(members: Array(try object()))
        do {
            let object = try read(&fields)
            guard let stray = fields.members.first else { return object }
            throw Fault("Object contains unknown field \(stray.key.truncated(to: 80).debugDescription)")
        } catch let fault as Fault {
            throw fault.inside(step)
        }
    }
}
