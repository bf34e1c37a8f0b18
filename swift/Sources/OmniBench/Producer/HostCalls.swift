/// The methods of one host that one task needs, so that the loop is the same for both seams.
struct HostCalls {
    typealias Output = (text: String, backendNative: BackendNative?)
    /// One call, with its input read and checked: all that is left is what the clock should cover.
    typealias Call = () async throws -> Output

    static let warmupPrompt = "Warm-up: name three colours of the rainbow."

    let task: BenchmarkTask
    let cache: (any CacheResetting)?
    private let transcriber: (any Transcriber)?
    private let generator: (any Generator)?

    init(_ host: some InferenceHost, task: BenchmarkTask, allCold: Bool) throws {
        self.task = task
        cache = host as? any CacheResetting
        transcriber = host as? any Transcriber
        generator = host as? any Generator
        let needs = [
            ("Transcriber", task.modality == .speech && transcriber == nil),
            ("Generator", task.modality == .text && generator == nil),
            ("CacheResetting", allCold && cache == nil),
        ]
        if let (name, _) = needs.first(where: \.1) {
            throw InputError("\(task.id) needs a host that conforms to \(name); \(type(of: host)) does not.")
        }
    }

    /// Throws where the input is damaged.
    func call(for sample: Input, in folder: URL) throws -> Call {
        switch sample.content {
        case .audio(let clip):
            let audio = try Audio(clip, sha256: sample.sha256, in: folder)
            let language = clip.language ?? task.language
            // A manifest's samples all suit its modality, and `init` saw that the host does.
            return { [transcriber = transcriber!, task] in
                let transcript = try await transcriber.transcribe(audio, language: language, task: task)
                return (transcript.text, transcript.backendNative)
            }
        case .prompt(let prompt):
            try sample.checkPrompt()
            return call(prompt: prompt)
        case .chat:
            throw InputError("A chat needs a host that takes messages.")
        }
    }

    /// Speech warms up on the sample itself, text on a prompt outside the dataset.
    func warmupCall(for sample: Input, in folder: URL) throws -> Call {
        task.modality == .speech ? try call(for: sample, in: folder) : call(prompt: Self.warmupPrompt)
    }

    private func call(prompt: String) -> Call {
        { [generator = generator!, task] in
            let generation = try await generator.generate(prompt, task: task)
            return (generation.text, generation.backendNative)
        }
    }
}
