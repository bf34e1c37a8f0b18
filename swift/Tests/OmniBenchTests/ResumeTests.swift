import Foundation
import Testing

@testable import OmniBench

struct ResumeTests {
    let box: Sandbox

    init() throws {
        box = try Sandbox()
    }

    /// Leaves what a process leaves that dies on `deadly`: its records so far, its note, and no footer.
    func die(on deadly: String) throws {
        let manifest = try Manifest(contentsOf: box.dataset)
        let ids = manifest.samples.map(\.id)
        let writer = try ArtifactWriter(
            box.out, header: makeProducer().header(for: manifest), ids: ids, resume: true)
        for id in ids where !writer.has(id) {
            try writer.begin(id)
            if id == deadly { return }
            try writer.record(.sample(SampleRecord(id: id, text: "first", latencySeconds: 1)))
        }
    }

    @Test func afterADeathAndATornLineEachSampleStandsOnce() async throws {
        try die(on: "c3")
        try (Data(contentsOf: box.out) + Data(#"{"backend_native":null,"id":"c3","te"#.utf8)).write(
            to: box.out)
        try await box.run(Recognizer.failing(at: [0, 1, 2]), RunOptions(resume: true))
        #expect(try box.kinds() == ["ok", "ok", "ok", "ok", "ok"])
        #expect(try box.artifact.footer?.retries == 1)
    }

    @Test func anEarlierReleasesErrorsAreSharedWithoutTheHostsWords() throws {
        let root = (0..<4).reduce(URL(fileURLWithPath: #filePath)) { url, _ in url.deletingLastPathComponent()
        }
        let stored = try Artifact(
            contentsOf: root.appendingPathComponent("fixtures/released/0.1.0/run-artifact.jsonl"))
        let record = ErrorRecord(id: "a", kind: .exception, message: "URLError: Dr. Smith")
        #expect(stored.shareable(record).message == "URLError")
        #expect(
            !stored.shareable(ErrorRecord(id: "a", kind: .crash, message: "Smith")).message.contains("Smith"))
    }

    @Test func aDeadlySampleIsTriedTwiceAndNeverLoops() async throws {
        try die(on: "c3")
        try die(on: "c3")
        try await box.run(Recognizer(), RunOptions(resume: true, retryErrors: true))
        #expect(try box.kinds() == ["ok", "ok", "ok", "crash", "ok"])
    }

    @Test func aSupervisorRecordsTheSampleInFlightAtOnce() throws {
        try die(on: "c1")
        let failure = try ArtifactWriter.settle(box.out, as: .timeout, message: "Stuck in /home/bob/a.bin")
        #expect(failure == ErrorRecord(id: "c1", kind: .timeout, message: "The host gave no answer in time."))
        #expect(try box.kinds() == ["ok", "timeout"] && box.artifact.footer?.status == .cancelled)
        #expect(try box.files() == ["dataset", "run.jsonl"])
    }

    @Test func retriedErrorsLandInIDOrderAndAStopLosesNone() async throws {
        let retry = RunOptions(resume: true, retryErrors: true)
        try await box.run(Recognizer.failing(at: [0, 3]))
        try await box.run(Recognizer(), retry, stopAt: "c0")
        #expect(try box.kinds() == ["ok", "ok", "ok", "exception", "ok"])
        try await box.run(Recognizer(), retry)
        #expect(try box.artifact.records.map(\.id) == ["c0", "c1", "c2", "c3", "c4"])
        #expect(try box.artifact.footer?.retries == 2)
    }

    @Test func resumingAFinishedRunOrAnotherOneChangesNothing() async throws {
        try await box.run(Recognizer())
        let before = try Data(contentsOf: box.out)
        try await box.run(Recognizer.failing(at: [0]), RunOptions(resume: true))
        let other = try makeProducer(model: "other", decode: ["beam": 2])
        let message = try await refusal {
            try await box.run(Recognizer(), RunOptions(warmup: 0, resume: true), producer: other)
        }
        #expect(message.contains("other model, decode, warmup settings"))
        #expect(try Data(contentsOf: box.out) == before)
    }

    @Test func twoRunsCannotWriteOneFile() async throws {
        try await makeProducer().run(box.dataset, host: Recognizer(), out: box.out) { [box] _ in
            let message = try? await refusal { try await box.run(Recognizer(), RunOptions(resume: true)) }
            #expect(message?.hasPrefix("Another run") == true)
            return true
        }
        #expect(try box.artifact.isComplete)
    }

    @Test func theHigherPeaksOfTwoTurnsStay() throws {
        let header = try makeProducer().header(for: Manifest(contentsOf: box.dataset))
        for turn in [
            Resources(loadSeconds: 1, peakMemoryMB: 9, thermalState: .fair),
            Resources(loadSeconds: 2, peakMemoryMB: 5, thermalState: .serious),
        ] {
            try ArtifactWriter(box.out, header: header, ids: ["c0"], resume: true).close(resources: turn)
        }
        #expect(
            try box.artifact.footer?.resources
                == Resources(loadSeconds: 1, peakMemoryMB: 9, thermalState: .serious))
    }
}
