import Foundation

/// A partial text that an artifact cannot hold.
struct InvalidPartialText: Error, CustomStringConvertible {
    static let tooLarge = Self(
        description:
            "The partial texts take more than the limit of \(Limits.lineBytes >> 20) MiB. Use shorter clips.")

    let description: String
}

/// Feeds clips to one host at the pace of speech.
struct Streamer {
    private static let chunkSamples = WAV.sampleRate / 10
    private static let nanosecondsPerSample = 1_000_000_000 / WAV.sampleRate

    /// Nil for a host that takes only whole clips.
    private let host: (any StreamingTranscriber)?
    private let mode: StreamMode
    private let queues: Bool
    private let clock: @Sendable () -> UInt64

    init(
        _ host: some InferenceHost, mode: StreamMode, task: BenchmarkTask, location: Producer.Location,
        clock: @escaping @Sendable () -> UInt64
    ) throws {
        self.host = host as? any StreamingTranscriber
        self.mode = mode
        self.clock = clock
        queues = location != .inProcess || self.host?.queues == true
        guard task.modality == .speech else {
            throw InputError("A stream is of speech, and \(task.id) has none. Leave `stream` out.")
        }
        guard !(queues && mode == .fastForward) else {
            throw InputError(
                "fastForward skips the time between calls, and this host works in that time, as a server does. "
                    + "Use realTime.")
        }
    }

    /// `whole` is the call to a host without streams. A warm-up does not wait for the audio.
    func play(
        _ audio: Audio, language: String, task: BenchmarkTask, whole: HostCalls.Call, isWarmup: Bool,
        signOfLife: () -> Void
    ) async throws -> HostCalls.Output {
        let stream = try await host?.openStream(language: language, task: task)
        let playback = Playback(clock: clock)
        let result: Result<HostCalls.Output, any Error>
        do {
            await (stream as? any PushingSpeechStream)?.listen(playback.hear)
            var fedSeconds: [Double] = []
            for start in stride(from: 0, to: audio.samples.count, by: Self.chunkSamples) {
                let chunk = Array(audio.samples[start...].prefix(Self.chunkSamples))
                signOfLife()
                try await playback.wait(
                    until: (start + chunk.count) * Self.nanosecondsPerSample,
                    skipping: isWarmup || mode == .fastForward)
                guard let stream else { continue }
                let text = try await stream.feed(chunk)
                fedSeconds.append(Double(playback.now) / 1e9)
                if let text { playback.hear(text) }
                try playback.checkTexts()
            }
            var output =
                if let stream { HostCalls.Output(try await stream.finish()) } else { try await whole() }
            let final = playback.now - audio.samples.count * Self.nanosecondsPerSample
            try playback.checkTexts()
            output.stream = (
                StreamLog(fedSeconds: fedSeconds, queued: queues, changes: playback.changes), Double(final)
            )
            result = .success(output)
        } catch {
            result = .failure(error)
        }
        // In a task of its own, which a cancelled run does not cut short.
        await Task { await stream?.close() }.value
        return try result.get()
    }
}

extension StreamingTranscriber {
    fileprivate var queues: Bool { worksBetweenCalls || Stream.self is any PushingSpeechStream.Type }
}

/// One clip's clock, which starts with its audio, and the texts heard so far. A host may call `hear` from any thread.
private final class Playback: Sendable {
    private struct State {
        var skipped = 0
        var text: [Unicode.Scalar] = []
        var changes: [TextChange] = []
        var size = 0
        var fault: InvalidPartialText?
    }

    private let clock: @Sendable () -> UInt64
    private let started: UInt64
    private let lock = NSLock()
    nonisolated(unsafe) private var state = State()

    init(clock: @escaping @Sendable () -> UInt64) {
        self.clock = clock
        started = clock()
    }

    /// In nanoseconds.
    var now: Int { elapsed + lock.withLock { state.skipped } }
    var changes: [TextChange] { lock.withLock { state.changes } }
    private var elapsed: Int { Int(truncatingIfNeeded: clock() &- started) }

    func checkTexts() throws {
        if let fault = lock.withLock({ state.fault }) { throw fault }
    }

    @Sendable func hear(_ heard: String) {
        lock.withLock {
            let seconds = Double(elapsed + state.skipped) / 1e9
            let text = Array(heard.unicodeScalars)
            guard state.fault == nil, text != state.text else { return }
            guard text.count <= Limits.textCharacters else {
                state.fault = .init(
                    description: "A partial text is longer than the limit of 1,000,000 characters.")
                return
            }
            let change = TextChange(
                atSeconds: seconds, splices: splices(from: state.text[...], to: text[...]))
            state.size += change.splices.reduce(0) { $0 + $1.text.unicodeScalars.count + 1 }
            if state.size > Limits.lineBytes { state.fault = .tooLarge }
            state.changes.append(change)
            state.text = text
        }
    }

    /// The deadline is absolute, so oversleeping never adds up. Time is skipped on a clock that stands still.
    func wait(until due: Int, skipping: Bool) async throws {
        try Task.checkCancellation()
        while case let before = now, before < due {
            if !skipping {
                try await Task.sleep(for: .nanoseconds(due - before), tolerance: .zero)
                if now > before { continue }
            }
            lock.withLock { state.skipped += due - before }
            return
        }
    }
}
