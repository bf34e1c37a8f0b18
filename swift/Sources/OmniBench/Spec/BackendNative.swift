/// What only the host can know of one call. Leave out what you did not measure.
public struct BackendNative: Equatable, Sendable {
    /// Whose clock `prefillSeconds` and `decodeSeconds` come from.
    public enum Clock: String, CaseIterable, Sendable { case engine, client }

    /// Why generation ended. `length` is the limit on tokens.
    public enum FinishReason: String, CaseIterable, Sendable {
        case stop, length, other
        case toolCalls = "tool_calls"
        case contentFilter = "content_filter"
    }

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
    /// From the request to the first token of the answer, which follows any reasoning.
    public var firstAnswerSeconds: Double?
    /// The part of `generatedTokens` that was reasoning.
    public var reasoningTokens: Int?
    public var finishReason: FinishReason?
    /// The gaps between the chunks that carried text or reasoning.
    public var gaps: Gaps?

    public init(
        ttftSeconds: Double? = nil, prefillSeconds: Double? = nil, decodeSeconds: Double? = nil,
        promptTokens: Int? = nil, generatedTokens: Int? = nil, reusedTokens: Int? = nil,
        cacheHit: Bool? = nil, clock: Clock? = nil, stages: ExactDictionary<Double>? = nil,
        firstAnswerSeconds: Double? = nil, reasoningTokens: Int? = nil, finishReason: FinishReason? = nil,
        gaps: Gaps? = nil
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
        self.firstAnswerSeconds = firstAnswerSeconds
        self.reasoningTokens = reasoningTokens
        self.finishReason = finishReason
        self.gaps = gaps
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
        firstAnswerSeconds = try fields.take("first_answer_s").nullable?.seconds()
        reasoningTokens = try fields.take("reasoning_tokens").nullable?.integer(0...Limits.count)
        finishReason = try fields.take("finish_reason").nullable?.choice()
        gaps = try fields.take("gaps").nullable?.decode()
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
            "finish_reason": .init(finishReason?.rawValue), "first_answer_s": .init(firstAnswerSeconds),
            "gaps": .init(gaps),
            "generated_tokens": .init(generatedTokens), "prefill_s": .init(prefillSeconds),
            "prompt_tokens": .init(promptTokens), "reasoning_tokens": .init(reasoningTokens),
            "reused_tokens": .init(reusedTokens), "stages": stages ?? .null, "ttft_s": .init(ttftSeconds),
        ]
    }
}
