/// What only the host can know of one call. Leave out what you did not measure.
public struct BackendNative: Equatable, Sendable {
    /// Whose clock `prefillSeconds` and `decodeSeconds` come from.
    public enum Clock: String, CaseIterable, Sendable { case engine, client }

    /// From the request to the first generated token.
    public var ttftSeconds: Double?
    /// Spent on the prompt's tokens that were not reused.
    public var prefillSeconds: Double?
    /// From the first generated token to the last.
    public var decodeSeconds: Double?
    /// Tokens in the prompt, reused ones included.
    public var promptTokens: Int?
    public var generatedTokens: Int?
    /// Prompt tokens taken from the cache.
    public var reusedTokens: Int?
    /// Whether the shared prefix came from the cache. `reusedTokens` takes precedence.
    public var cacheHit: Bool?
    public var clock: Clock?
    /// Seconds by stage name, for at most 100 stages.
    public var stages: ExactDictionary<Double>?

    public init(
        ttftSeconds: Double? = nil, prefillSeconds: Double? = nil, decodeSeconds: Double? = nil,
        promptTokens: Int? = nil, generatedTokens: Int? = nil, reusedTokens: Int? = nil,
        cacheHit: Bool? = nil, clock: Clock? = nil, stages: ExactDictionary<Double>? = nil
    ) {
        self.ttftSeconds = ttftSeconds
        self.prefillSeconds = prefillSeconds
        self.decodeSeconds = decodeSeconds
        self.promptTokens = promptTokens
        self.generatedTokens = generatedTokens
        self.reusedTokens = reusedTokens
        self.cacheHit = cacheHit
        self.clock = clock
        self.stages = stages
    }
}

extension BackendNative: SpecObject {
    init(fields: inout Fields) throws {
        ttftSeconds = try fields.take("ttft_s").nullable?.seconds()
        prefillSeconds = try fields.take("prefill_s").nullable?.seconds()
        decodeSeconds = try fields.take("decode_s").nullable?.seconds()
        promptTokens = try fields.take("prompt_tokens").nullable?.integer(0...Limits.count)
        generatedTokens = try fields.take("generated_tokens").nullable?.integer(0...Limits.count)
        reusedTokens = try fields.take("reused_tokens").nullable?.integer(0...Limits.count)
        cacheHit = try fields.take("cache_hit").nullable?.bool()
        clock = try fields.take("clock").nullable?.choice()
        stages = try fields.take("stages").nullable.map { field in
            let members = try field.object()
            guard members.count <= 100 else { throw field.expected("`object` of length <= 100") }
            return ExactDictionary(
                try members.map { ($0.key, try Field($0.value, at: "stages[...]").seconds()) })
        }
    }

    var json: JSONValue {
        let stages = stages.map { JSONValue.object(JSONObject($0.map { ($0.key, .number($0.value)) })) }
        return [
            "cache_hit": .init(cacheHit), "clock": .init(clock?.rawValue), "decode_s": .init(decodeSeconds),
            "generated_tokens": .init(generatedTokens), "prefill_s": .init(prefillSeconds),
            "prompt_tokens": .init(promptTokens), "reused_tokens": .init(reusedTokens),
            "stages": stages ?? .null, "ttft_s": .init(ttftSeconds),
        ]
    }
}
