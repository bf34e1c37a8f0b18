/// A JSON object, such as a host's decoding settings: `["beam_size": 1, "temperature": 0.0]`.
public typealias JSONObject = ExactDictionary<JSONValue>

/// A JSON value. Literals convert by themselves; wrap a variable, as in `.integer(beamSize)`.
public enum JSONValue: Sendable {
    case null
    case bool(Bool)
    case integer(Int)
    case number(Double)
    case string(String)
    case array([JSONValue])
    case object(JSONObject)
}

extension JSONValue: Equatable {
    /// Equal values have the same RFC 8785 form: 1 is 1.0, and strings compare by their bytes.
    public static func == (left: Self, right: Self) -> Bool {
        left.canonicalBytes == right.canonicalBytes
    }
}

extension JSONValue: ExpressibleByBooleanLiteral, ExpressibleByIntegerLiteral, ExpressibleByFloatLiteral,
    ExpressibleByStringInterpolation, ExpressibleByArrayLiteral, ExpressibleByDictionaryLiteral
{
    public init(booleanLiteral value: Bool) { self = .bool(value) }
    public init(integerLiteral value: Int) { self = .integer(value) }
    public init(floatLiteral value: Double) { self = .number(value) }
    public init(stringLiteral value: String) { self = .string(value) }
    public init(arrayLiteral elements: JSONValue...) { self = .array(elements) }
    public init(dictionaryLiteral elements: (String, JSONValue)...) {
        self = .object(JSONObject(pairs: elements))
    }
}

/// What the spec writes as null where it is unknown.
extension JSONValue {
    init(_ value: Bool?) { self = value.map(Self.bool) ?? .null }
    init(_ value: Int?) { self = value.map(Self.integer) ?? .null }
    init(_ value: Double?) { self = value.map(Self.number) ?? .null }
    init(_ value: String?) { self = value.map(Self.string) ?? .null }
    init(_ value: (some SpecEncodable)?) { self = value?.json ?? .null }
}
