/// What happened while one clip was fed in chunks of 100 ms. Times are from the start of its audio.
public struct StreamLog: Equatable, Sendable {
    /// When the host had taken each chunk. Empty for a host that takes only whole clips.
    public let fedSeconds: [Double]
    /// Whether the host works between calls, so that a chunk that it has taken may still be waiting.
    public let queued: Bool
    /// Each change of the partial text, which starts empty. The final text is not among them.
    public let changes: [TextChange]
}

/// One change of a stream's partial text.
public struct TextChange: Equatable, Sendable {
    public let atSeconds: Double
    /// In order, and without overlap.
    public let splices: [Splice]
}

/// One replacement. Positions count Unicode scalars in the text before the change.
public struct Splice: Equatable, Sendable {
    public let start: Int
    public let end: Int
    public let text: String
}

extension StreamLog: SpecObject {
    init(fields: inout Fields) throws {
        fedSeconds = try fields.take("fed_s").array().map { try Field($0, at: "fed_s").seconds() }
        queued = try fields.take("queued").bool()
        changes = try fields.take("changes").array().map { try Field($0, at: "changes").decode() }
    }

    var json: JSONValue {
        [
            "changes": .array(changes.map(\.json)), "fed_s": .array(fedSeconds.map(JSONValue.number)),
            "queued": .bool(queued),
        ]
    }
}

extension TextChange: SpecObject {
    init(fields: inout Fields) throws {
        atSeconds = try fields.take("at_s").seconds()
        splices = try fields.take("splices").array().map { try Field($0, at: "splices").decode() }
    }

    var json: JSONValue { ["at_s": .number(atSeconds), "splices": .array(splices.map(\.json))] }
}

extension Splice: SpecObject {
    init(fields: inout Fields) throws {
        start = try fields.take("start").integer(0...Limits.textCharacters)
        end = try fields.take("end").integer(0...Limits.textCharacters)
        text = try fields.take("text").text(upTo: Limits.textCharacters)
    }

    var json: JSONValue { ["end": .integer(end), "start": .integer(start), "text": .string(text)] }
}
