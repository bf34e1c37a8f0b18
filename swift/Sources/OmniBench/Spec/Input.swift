/// One sample of a dataset.
public struct Input: Sendable {
    public enum Content: Sendable {
        case audio(Clip)
        case prompt(String)
        case chat([Message])
    }

    /// A 16 kHz, mono, 16-bit WAV file.
    public struct Clip: Sendable {
        /// Relative to the manifest.
        public let path: String
        public let durationSeconds: Double
        public let speaker: String?
        /// A BCP 47 tag. Nil where the clip is in its task's language.
        public let language: String?
    }

    /// Compare ids by their `utf8`: two may differ only by Unicode normalization.
    public let id: String
    /// The SHA-256 of the clip's PCM samples, or of the prompt or chat with its own limit.
    public let sha256: String
    public let content: Content
    /// Names the prompts that share a prefix.
    public let prefixGroup: String?
    /// The most tokens to generate for this sample. Nil where it is the task's.
    public let maxTokens: Int?

    var language: String? {
        if case .audio(let clip) = content { clip.language } else { nil }
    }

    var isChat: Bool {
        if case .chat = content { true } else { false }
    }

    var modality: BenchmarkTask.Modality {
        if case .audio = content { .speech } else { .text }
    }

    /// Throws unless a prompt or chat is the one that its digest, and so the dataset's id, stands for.
    func checkPrompt() throws {
        func digest(prompt: JSONValue = .null, messages: JSONValue = .null) -> String {
            (["max_tokens": .init(maxTokens), "messages": messages, "prompt": prompt] as JSONValue).sha256
        }
        let actual =
            switch content {
            case .audio: sha256
            case .prompt(let text): maxTokens == nil ? text.withBytes(SHA256.hex) : digest(prompt: .string(text))
            case .chat(let messages): digest(messages: .array(messages.map(\.json)))
            }
        guard actual == sha256 else {
            throw InputError("The prompt does not match its digest. Prepare the dataset again.")
        }
    }
}

extension Input: SpecDecodable {
    private enum Tag: String, CaseIterable { case audio, prompt }

    init(fields: inout Fields) throws {
        id = try fields.take("id").name()
        sha256 = try fields.take("sha256").digest()
        switch try fields.take("type").choice() as Tag {
        case .audio:
            content = .audio(try Clip(fields: &fields))
            (prefixGroup, maxTokens) = (nil, nil)
        case .prompt:
            let prompt = try fields.take("prompt").nullable?.text(upTo: Limits.textCharacters)
            switch (prompt, try fields.take("messages").nullable?.messages()) {
            case (let prompt?, nil): content = .prompt(prompt)
            case (nil, let messages?): content = .chat(messages)
            default: throw Fault("sample \(id.debugDescription) needs either a prompt or messages")
            }
            prefixGroup = try fields.take("prefix_group").nullable?.text()
            maxTokens = try fields.take("max_tokens").nullable?.integer(1...Limits.count)
        }
        for tag in try fields.take("tags").nullable?.object() ?? JSONObject([]) {
            _ = try Field(tag.value, at: "tags").text()
        }
    }
}

extension Input.Clip: SpecDecodable {
    private static let safePath = Pattern(#"\Aaudio/[A-Za-z0-9_][A-Za-z0-9_.\-]*\.wav\z"#)

    init(fields: inout Fields) throws {
        let field = try fields.take("path")
        path = try field.text(upTo: 200)
        guard Self.safePath.occurs(in: path) else { throw field.expected("a path such as `audio/0001.wav`") }
        durationSeconds = try fields.take("duration_s").number(upTo: Limits.clipSeconds)
        speaker = try fields.take("speaker").nullable?.text()
        language = try fields.take("language").nullable?.name(upTo: 64)
    }
}
