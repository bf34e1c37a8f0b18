/// The methods of one host that one task needs, so that the loop is the same for both seams.
struct HostCalls {
    struct Output {
        let text: String
        let backendNative: BackendNative?
        /// With the nanoseconds from the end of the audio to the final text.
        var stream: (log: StreamLog, finalNanoseconds: Double)?
    }

    /// One call, with its input read and checked: all that is left is what the clock should cover.
    typealias Call = () async throws -> Output

    static let warmupPrompt = "Warm-up: name three colours of the rainbow."

    let task: BenchmarkTask
    let cache: (any CacheResetting)?
    private let streamer: Streamer?
    private let transcriber: (any Transcriber)?
    private let generator: (any Generator)?
    private let chatGenerator: (any ChatGenerator)?

    init(_ host: some InferenceHost, manifest: Manifest, allCold: Bool, streamer: Streamer?) throws {
        self.streamer = streamer
        task = manifest.task
        cache = host as? any CacheResetting
        transcriber = host as? any Transcriber
        generator = host as? any Generator
        chatGenerator = host as? any ChatGenerator
        let chats = manifest.samples.filter(\.isChat).count
        let streams = streamer != nil && host is any StreamingTranscriber
        let needs = [
            ("Transcriber", task.modality == .speech && transcriber == nil && !streams),
            ("Generator", task.modality == .text && chats < manifest.samples.count && generator == nil),
            ("ChatGenerator", chats > 0 && chatGenerator == nil),
            ("CacheResetting", allCold && cache == nil),
        ]
        if let (name, _) = needs.first(where: \.1) {
            throw InputError("\(task.id) needs a host that conforms to \(name); \(type(of: host)) does not.")
        }
    }

    /// Throws where the input is damaged. A streamed clip gives a `signOfLife` with each chunk.
    func call(for sample: Input, in folder: URL, isWarmup: Bool = false, signOfLife: @escaping () -> Void)
        throws
        -> Call
    {
        switch sample.content {
        case .audio(let clip):
            let audio = try Audio(clip, sha256: sample.sha256, in: folder)
            let language = clip.language ?? task.language
            // A manifest's samples all suit its modality, and `init` saw that the host does.
            let whole: Call = { [transcriber, task] in
                Output(try await transcriber!.transcribe(audio, language: language, task: task))
            }
            guard let streamer else { return whole }
            return { [task] in
                try await streamer.play(
                    audio, language: language, task: task, whole: whole, isWarmup: isWarmup,
                    signOfLife: signOfLife)
            }
        case .prompt(let prompt):
            try sample.checkPrompt()
            return call(prompt: prompt, task: task(for: sample))
        case .chat(let messages):
            try sample.checkPrompt()
            return call(messages: messages, task: task(for: sample))
        }
    }

    /// Speech warms up on the sample itself, text on a prompt outside the dataset.
    func warmupCall(for sample: Input, in folder: URL, signOfLife: @escaping () -> Void) throws -> Call {
        switch sample.content {
        case .audio: try call(for: sample, in: folder, isWarmup: true, signOfLife: signOfLife)
        case .prompt: call(prompt: Self.warmupPrompt, task: task)
        case .chat: call(messages: [Message(role: .user, content: Self.warmupPrompt)], task: task)
        }
    }

    private func task(for sample: Input) -> BenchmarkTask {
        var own = task
        own.maxTokens = sample.maxTokens ?? task.maxTokens
        return own
    }

    private func call(messages: [Message], task: BenchmarkTask) -> Call {
        { [chatGenerator = chatGenerator!] in
            let generation = try await chatGenerator.chat(messages, task: task)
            return Output(text: generation.text, backendNative: generation.backendNative)
        }
    }

    private func call(prompt: String, task: BenchmarkTask) -> Call {
        { [generator = generator!] in
            let generation = try await generator.generate(prompt, task: task)
            return Output(text: generation.text, backendNative: generation.backendNative)
        }
    }
}

extension HostCalls.Output {
    init(_ transcript: Transcript) {
        self.init(text: transcript.text, backendNative: transcript.backendNative)
    }
}
