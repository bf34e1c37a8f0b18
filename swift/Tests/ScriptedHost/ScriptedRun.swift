import Foundation
import OmniBench

/// Plays a script, call by call. `ScriptedHost` in tests/swift/scripted.py is its twin.
///
/// `calls` and `resets` hold a step for each call's number, from 0. A step may give `ns`, `text`, `native`,
/// `raise`, `busy` and `die`. The default text proves what the host was handed, and how often it was reset.
actor ScriptedHost: Transcriber, Generator, ChatGenerator {
    private let script: JSONValue
    private let time: Time
    private var (calls, resets) = (0, 0)
    private var (heard, closed) = (0, 0)
    private var onText: (@Sendable (String) -> Void)?

    init(script: JSONValue, time: Time) {
        self.script = script
        self.time = time
    }

    func transcribe(_ audio: Audio, language: String, task: BenchmarkTask) throws -> Transcript {
        let middle = audio.samples.count / 2
        let heard = [
            audio.samples.count, Int(audio.samples[middle]), Int(audio.floatSamples[middle] * 32768),
        ]
        let output = try respond(
            to: "\(heard) \(audio.sampleRate) \(audio.url.lastPathComponent) \(language)")
        return Transcript(text: output.text, backendNative: output.backendNative)
    }

    func generate(_ prompt: String, task: BenchmarkTask) throws -> Generation {
        let ending = String(String.UnicodeScalarView(prompt.unicodeScalars.suffix(40)))
        return try respond(to: "\(prompt.utf8.count) \(task.maxTokens ?? 0) \(ending)")
    }

    func chat(_ messages: [Message], task: BenchmarkTask) throws -> Generation {
        try generate(messages.map { "\($0.role.rawValue):\($0.content)" }.joined(separator: "|"), task: task)
    }

    func listen(_ onText: @escaping @Sendable (String) -> Void) { self.onText = onText }

    func feed(_ samples: [Int16]) throws -> String? {
        heard += samples.count + Int(samples[0])
        let step = script["calls"]?[String(calls)]
        if let text = step?["push"]?.string { onText?(text) }
        _ = try respond(to: "")
        return step?["text"]?.string
    }

    func finish() throws -> Transcript { Transcript(text: try respond(to: "\(heard) \(closed)").text) }

    func close() { closed += 1 }

    func resetCache() throws {
        resets += 1
        try play(script["resets"]?[String(resets - 1)])
    }

    private func respond(to input: String) throws -> Generation {
        let step = script["calls"]?[String(calls)]
        calls += 1
        try play(step)
        let native = try step?["native"].map { native in
            var arrivals: [Double] = []
            if case .array(let times) = native["arrivals"] { arrivals = times.map { $0.number! } }
            return BackendNative(
                ttftSeconds: native["ttft_s"]?.number, prefillSeconds: native["prefill_s"]?.number,
                decodeSeconds: native["decode_s"]?.number, promptTokens: native["prompt_tokens"]?.integer,
                generatedTokens: native["generated_tokens"]?.integer,
                reusedTokens: native["reused_tokens"]?.integer, cacheHit: native["cache_hit"]?.bool,
                clock: native["clock"]?.string.flatMap(BackendNative.Clock.init),
                stages: native["stages"]?.object.map {
                    ExactDictionary($0.map { ($0.key, $0.value.number!) })
                }, firstAnswerSeconds: native["first_answer_s"]?.number,
                reasoningTokens: native["reasoning_tokens"]?.integer,
                finishReason: native["finish_reason"]?.string.flatMap(BackendNative.FinishReason.init),
                gaps: try Gaps(between: arrivals))
        }
        return Generation(text: step?["text"]?.string ?? "\(input) after \(resets)", backendNative: native)
    }

    private func play(_ step: JSONValue?) throws {
        time.advance(by: step?["ns"]?.integer ?? 123_456_789)
        if step?["die"] != nil { kill(getpid(), SIGKILL) }
        if let seconds = step?["busy"]?.number { throw ServerBusy(retryAfterSeconds: seconds) }
        if let message = step?["raise"]?.string { throw ScriptedError(description: message) }
    }
}

struct ScriptedError: Error, CustomStringConvertible {
    let description: String
}

/// A clock that only the host moves.
final class Time: Sendable {
    private let lock = NSLock()
    nonisolated(unsafe) private var nanoseconds: UInt64 = 0

    var now: UInt64 { lock.withLock { nanoseconds } }

    func advance(by step: Int) {
        lock.withLock { nanoseconds += UInt64(step) }
    }
}

func run(script: JSONValue) async throws -> JSONValue {
    let time = Time()
    let producer = try Producer(
        model: Model(id: "/models/scripted/", quantization: "int8"),
        backend: Backend(name: "script", version: "1", device: script["device"]?.string ?? "cpu", threads: 2),
        decode: script["decode"]?.object ?? [:],
        // A server's footer holds no peak of memory, which no two processes would share.
        location: script["in_process"] == true ? .inProcess : .localServer, clock: { time.now })
    var options = RunOptions(
        warmup: script["warmup"]?.integer ?? 1, allCold: script["all_cold"] == true,
        resume: script["resume"] == true, retryErrors: script["retry_errors"] == true,
        loadSeconds: script["load_s"]?.number, label: script["label"]?.string)
    if case .array(let parts) = script["shard"] {
        options.shard = Shard(parts[0].integer!, of: parts[1].integer!)
    }
    options.stream =
        script["fast_forward"] == true ? .fastForward : script["stream"] == true ? .realTime : nil
    let whole = ScriptedHost(script: script, time: time)
    let host: any InferenceHost =
        switch script["streams"] {
        case "plain": StreamingHost<PlainStream>(host: whole)
        case "pushing": StreamingHost<PushingStream>(host: whole)
        default: whole
        }
    let summary = try await producer.run(
        script["dataset"]!.url, host: host, out: script["out"]!.url, options: options
    ) {
        JSONValue.string($0.outcome.id) != script["stop_at"]
    }
    return [.string(summary.status.rawValue), .integer(summary.ok), .integer(summary.error)]
}
