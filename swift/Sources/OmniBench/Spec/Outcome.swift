/// What came of one sample.
public enum Outcome: Equatable, Sendable {
    case sample(SampleRecord)
    case error(ErrorRecord)

    public var id: String {
        switch self {
        case .sample(let record): record.id
        case .error(let record): record.id
        }
    }

    /// The record of a sample that failed; nil for one that did not.
    public var failure: ErrorRecord? {
        if case .error(let record) = self { record } else { nil }
    }
}

/// `cold` for the first sample after a cache reset, `warm` for the rest of its prefix group.
public enum Phase: String, CaseIterable, Sendable { case cold, warm }

/// A call that returned.
public struct SampleRecord: Equatable, Sendable {
    public let id: String
    /// The host's output, untouched.
    public let text: String
    /// What the host's call took, on the producer's clock. For a stream, the time from the end of the audio.
    public let latencySeconds: Double
    public let backendNative: BackendNative?
    /// Set in mode `sharedPrefixColdWarm` only.
    public let phase: Phase?
    /// Set in a streamed run only.
    public let stream: StreamLog?
    /// Set in a run under load only.
    public private(set) var timing: Timing?

    /// Throws an ``InputError`` for what an artifact cannot hold, such as NaN or a negative count.
    public init(
        id: String, text: String, latencySeconds: Double, backendNative: BackendNative? = nil,
        phase: Phase? = nil, stream: StreamLog? = nil
    ) throws {
        guard !text.isLonger(than: Limits.textCharacters) else {
            throw InputError("text is longer than the limit of 1,000,000 characters.")
        }
        guard 0...Limits.seconds ~= latencySeconds else {
            throw InputError("A call cannot take \(latencySeconds) s. Use a monotonic clock.")
        }
        self.backendNative = try backendNative?.checked(as: "backend_native")
        if let stages = backendNative?.stages,
            stages.contains(where: { $0.key.utf8.count > Limits.idCharacters })
        {
            throw InputError("A stage's name is longer than \(Limits.idCharacters) bytes.")
        }
        self.id = id
        self.text = text
        self.latencySeconds = latencySeconds
        self.phase = phase
        self.stream = stream
        if stream != nil, Outcome.sample(self).json.line.count > Limits.lineBytes {
            throw InputError(InvalidPartialText.tooLarge.description)
        }
    }
}

/// A sample that failed.
public struct ErrorRecord: Equatable, Sendable {
    /// The host threw, returned something unusable, was given a damaged input, died, hung or was too busy.
    public enum Kind: String, CaseIterable, Sendable {
        case exception
        case invalidOutput = "invalid_output"
        case badInput = "bad_input"
        case crash
        case timeout
        /// The prompt is too long for the model.
        case pastContext = "past_context"
        case refused
    }

    public let id: String
    public let kind: Kind
    public let message: String
    /// Set in mode `sharedPrefixColdWarm` only, where it is known.
    public let phase: Phase?
    /// Set in a run under load only.
    public private(set) var timing: Timing?

    /// `message` gets shared, so take an error's from ``shareableText(of:)``. A long one is cut.
    public init(id: String, kind: Kind, message: String, phase: Phase? = nil) {
        self.id = id
        self.kind = kind
        self.message = message.truncated(to: Limits.messageCharacters)
        self.phase = phase
    }
}

extension SampleRecord: SpecDecodable {
    init(fields: inout Fields) throws {
        id = try fields.take("id").name()
        text = try fields.take("text").text(upTo: Limits.textCharacters)
        latencySeconds = try fields.take("latency_s").seconds()
        backendNative = try fields.take("backend_native").nullable?.decode()
        phase = try fields.takeIfPresent("phase")?.choice()
        stream = try fields.takeIfPresent("stream")?.decode()
        timing = try fields.takeIfPresent("timing")?.decode()
    }
}

extension ErrorRecord: SpecDecodable {
    init(fields: inout Fields) throws {
        id = try fields.take("id").name()
        kind = try fields.take("kind").choice()
        message = try fields.take("message").text(upTo: Limits.messageCharacters)
        phase = try fields.takeIfPresent("phase")?.choice()
        timing = try fields.takeIfPresent("timing")?.decode()
    }
}

extension Outcome: SpecEncodable {
    var json: JSONValue {
        switch self {
        case .sample(let record):
            var members: [JSONObject.Element] = [
                ("backend_native", .init(record.backendNative)), ("id", .string(record.id)),
                ("latency_s", .number(record.latencySeconds)), ("text", .string(record.text)),
                ("type", "sample"),
            ]
            if let stream = record.stream { members.insert(("stream", stream.json), at: 3) }
            if let phase = record.phase { members.insert(("phase", .string(phase.rawValue)), at: 3) }
            if let timing = record.timing { members.insert(("timing", timing.json), at: members.count - 1) }
            return .object(JSONObject(members))
        case .error(let record):
            var members: [JSONObject.Element] = [
                ("id", .string(record.id)), ("kind", .string(record.kind.rawValue)),
                ("message", .string(record.message)), ("type", "error"),
            ]
            if let phase = record.phase { members.insert(("phase", .string(phase.rawValue)), at: 3) }
            if let timing = record.timing { members.insert(("timing", timing.json), at: members.count - 1) }
            return .object(JSONObject(members))
        }
    }
}
