import OmniBench

/// Takes no time, so that a run measures the producer itself.
private struct IdleHost: Generator {
    let generation: Generation

    func generate(_ prompt: String, task: BenchmarkTask) -> Generation { generation }
    func resetCache() {}
}

/// The nanoseconds of one whole run, from reading the manifest to the footer.
func overhead(_ request: JSONValue) async throws -> JSONValue {
    let native = BackendNative(
        ttftSeconds: 0.0412345, prefillSeconds: 0.0398765, decodeSeconds: 1.234567, promptTokens: 250,
        generatedTokens: 64, reusedTokens: 0, clock: .engine)
    let host = IdleHost(generation: Generation(text: request["text"]!.string!, backendNative: native))
    let producer = try Producer(model: Model(id: "idle"), backend: Backend(name: "idle", device: "cpu"))
    let start = Producer.monotonicNanoseconds()
    let summary = try await producer.run(request["dataset"]!.url, host: host, out: request["out"]!.url)
    return ["ns": .integer(Int(Producer.monotonicNanoseconds() - start)), "ok": .integer(summary.ok)]
}
