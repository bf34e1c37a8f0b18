import Testing

@testable import OmniBench

/// Cancels its run in the first feed, and notes whether it could still sleep while it closed.
private actor Cancelling: StreamingTranscriber, SpeechStream {
    private(set) var closedInFull = 0

    func openStream(language: String, task: BenchmarkTask) -> Cancelling { self }

    func feed(_ samples: [Int16]) throws -> String? {
        withUnsafeCurrentTask { $0?.cancel() }
        throw Broken()
    }

    func finish() -> Transcript { Transcript(text: "") }

    func close() async {
        if (try? await Task.sleep(for: .milliseconds(1))) != nil { closedInFull += 1 }
    }
}

@Suite struct StreamTests {
    @Test func aCancelledRunClosesItsStream() async throws {
        let (box, host) = (try Sandbox(), Cancelling())
        let run = Task { try await box.run(host, RunOptions(warmup: 0, stream: .realTime)) }
        await #expect(throws: CancellationError.self) { try await run.value }
        #expect(await host.closedInFull == 1)
        #expect(try box.artifact.records.isEmpty)
    }

    @Test func aRunOfWholeClipsCannotGoOnAsAStream() async throws {
        let box = try Sandbox()
        try await box.run(Recognizer(), stopAt: "c1")
        let options = RunOptions(resume: true, stream: .fastForward)
        #expect(try await refusal { try await box.run(Recognizer(), options) }.contains("stream"))
    }
}
