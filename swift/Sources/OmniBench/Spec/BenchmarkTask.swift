/// What a host is asked to do. The spec calls it `Task`, a name that Swift has taken.
public struct BenchmarkTask: Equatable, Sendable {
    public enum Modality: String, CaseIterable, Sendable {
        case speech = "asr"
        case text = "textgen"
    }

    /// How the producer treats the host's prefix cache.
    public enum Mode: String, CaseIterable, Sendable {
        case ordinary
        case sharedPrefixColdWarm = "shared_prefix_cold_warm"
    }

    /// The task's versioned name.
    public let id: String
    public let modality: Modality
    /// A BCP 47 language tag.
    public let language: String
    public let mode: Mode
    /// The most tokens to generate for this sample; nil for speech.
    public internal(set) var maxTokens: Int?
}

extension BenchmarkTask: SpecObject {
    init(fields: inout Fields) throws {
        id = try fields.take("id").name()
        modality = try fields.take("modality").choice()
        language = try fields.take("language").name(upTo: 64)
        mode = try fields.take("mode").choice()
        maxTokens = try fields.take("max_tokens").nullable?.integer(1...Limits.count)
    }

    var json: JSONValue {
        [
            "id": .string(id), "language": .string(language), "max_tokens": .init(maxTokens),
            "modality": .string(modality.rawValue), "mode": .string(mode.rawValue),
        ]
    }
}
