import OmniBench

/// Streams by a script. `StreamingHost` in tests/swift/scripted.py is its twin.
///
/// Each feed and each finish plays the next of the script's `calls`. A feed gives its `text`, or hands on its `push`.
struct StreamingHost<Stream: ScriptedStream>: StreamingTranscriber, CacheResetting {
    let host: ScriptedHost

    func openStream(language: String, task: BenchmarkTask) -> Stream { Stream(host: host) }
    func resetCache() async throws { try await host.resetCache() }
}

protocol ScriptedStream: SpeechStream {
    var host: ScriptedHost { get }
    init(host: ScriptedHost)
}

extension ScriptedStream {
    func feed(_ samples: [Int16]) async throws -> String? { try await host.feed(samples) }
    func finish() async throws -> Transcript { try await host.finish() }
    func close() async { await host.close() }
}

struct PlainStream: ScriptedStream {
    let host: ScriptedHost
}

struct PushingStream: ScriptedStream, PushingSpeechStream {
    let host: ScriptedHost

    func listen(_ onText: @escaping @Sendable (String) -> Void) async { await host.listen(onText) }
}
