import Foundation
import OmniBench
import Testing

struct SpeechRunTests {
    let box: Sandbox

    init() throws {
        box = try Sandbox()
    }

    @Test func linesHaveSortedKeysExplicitNullsAndNoPhase() async throws {
        let producer = try Producer(
            model: Model(id: "m"), backend: Backend(name: "b", device: "cpu"), clock: { 7 })
        let summary = try await box.run(Recognizer(), producer: producer)
        let lines = try String(contentsOf: box.out, encoding: .utf8).split(separator: "\n")
        #expect(
            lines[1] == #"{"backend_native":null,"id":"c0","latency_s":0.0,"text":"clip 0","type":"sample"}"#)
        #expect(summary.status == .complete && summary.ok == 5)
        #expect(try box.files() == ["dataset", "run.jsonl"])
        #expect(try box.artifact.footer?.resources.peakMemoryMB ?? 0 > 1)
    }

    @Test(
        arguments: [
            Transcript(text: String(repeating: "x", count: 1_000_001)),
            Transcript(text: "", backendNative: BackendNative(ttftSeconds: .nan)),
            Transcript(text: "", backendNative: BackendNative(promptTokens: -1)),
            Transcript(text: "", backendNative: BackendNative(stages: ["encode": .infinity])),
            Transcript(
                text: "", backendNative: BackendNative(stages: [String(repeating: "é", count: 501): 1])),
        ].enumerated().map(Case.init))
    func whatAnArtifactCannotHoldBecomesARecord(_ unfit: Case) async throws {
        try await box.run(Recognizer { $0 == 2 ? unfit.output : Transcript(text: "fine") })
        #expect(try box.kinds() == ["ok", "ok", "invalid_output", "ok", "ok"])
    }

    struct Case: CustomTestStringConvertible {
        let number: Int
        let output: Transcript
        var testDescription: String { "\(number)" }
    }

    @Test func aClockThatRunsBackwardsGivesNoTime() async throws {
        let producer = try Producer(
            model: Model(id: "m"), backend: Backend(name: "b", device: "cpu"),
            clock: { .max - Producer.monotonicNanoseconds() })
        try await box.run(
            Recognizer { _ in
                try await Task.sleep(nanoseconds: 1000)
                return Transcript(text: "")
            }, producer: producer)
        #expect(try Set(box.kinds()) == ["invalid_output"])
        #expect(try box.artifact.footer?.resources.warmupSeconds == nil)
    }

    @Test func damagedClipsNeverReachTheHost() async throws {
        var flipped = try Data(contentsOf: box.clip(0))
        flipped[100] ^= 1
        try flipped.write(to: box.clip(0))
        try FileManager.default.removeItem(at: box.clip(1))
        #expect(mkfifo(box.clip(1).path, 0o600) == 0)
        try Data().write(to: box.clip(2))
        let outside = box.root.appending(path: "dataset-2.wav")
        try FileManager.default.moveItem(at: box.clip(3), to: outside)
        try FileManager.default.createSymbolicLink(at: box.clip(3), withDestinationURL: outside)
        try await box.run(Recognizer.failing(at: [0, 1, 2, 3]))
        #expect(try box.kinds() == ["bad_input", "bad_input", "bad_input", "bad_input", "ok"])
        #expect(try !String(contentsOf: box.out, encoding: .utf8).contains(box.root.lastPathComponent))
    }

    @Test func onSampleSeesFlushedRecordsAndCanStop() async throws {
        let summary = try await makeProducer().run(box.manifest, host: Recognizer(), out: box.out) {
            [box] progress in
            #expect((try? box.artifact.records.last) == progress.outcome)
            #expect(progress.total == 5 && ArtifactWriter.lastCall(box.out) != nil)
            return progress.completed < 2
        }
        #expect(summary.status == .cancelled)
        #expect(try box.kinds() == ["ok", "ok"])
    }

    @Test(arguments: [true, false])
    func aCancelledCallLeavesNoRecord(hostThrows: Bool) async throws {
        let host = Recognizer { number in
            if number == 3 { withUnsafeCurrentTask { $0?.cancel() } }
            if Task.isCancelled, hostThrows { throw Broken() }
            return Transcript(text: Task.isCancelled ? "cut sh" : "cut short")
        }
        let run = Task { [box] in try await box.run(host) }
        await #expect(throws: CancellationError.self) { try await run.value }
        #expect(try box.kinds() == ["ok", "ok", "ok"])
        #expect(try box.artifact.footer?.status == .cancelled)
    }

    @Test func aHostsOwnCancellationIsOnlyAnError() async throws {
        try await box.run(Recognizer { _ in throw CancellationError() })
        #expect(try box.artifact.isComplete && Set(box.kinds()) == ["exception"])
    }

    @Test(arguments: [
        (RunOptions(allCold: true), "CacheResetting"), (RunOptions(shard: Shard(0, of: 2)), "K from 1"),
        (RunOptions(warmup: -1), "warmup"), (RunOptions(retryErrors: true), "resuming"),
        (RunOptions(loadSeconds: .nan), "load time"),
    ])
    func misuseIsRefusedBeforeAnythingIsWritten(options: RunOptions, message: String) async throws {
        #expect(try await refusal { try await box.run(Recognizer(), options) }.contains(message))
        #expect(try box.files() == ["dataset"])
    }

    @Test func aHostOfTheOtherSeamIsRefused() async throws {
        #expect(try await refusal { try await box.run(LoggingGenerator()) }.contains("Transcriber"))
    }

    @Test(arguments: [false, true])
    func anExistingFileIsNeverOverwritten(resume: Bool) async throws {
        try Data("precious".utf8).write(to: box.out)
        #expect(try await refusal { try await box.run(Recognizer(), RunOptions(resume: resume)) } != "")
        #expect(try Data(contentsOf: box.out) == Data("precious".utf8))
    }

    @Test func settingsThatJSONCannotHoldAreRefused() async throws {
        let deep = (0..<16).reduce(JSONValue.null) { inner, _ in [inner] }
        for value in [.number(.nan), .integer(1 << 53), .integer(.min), deep] {
            #expect(try await refusal { try makeProducer(decode: ["seed": value]) }.hasPrefix("decode"))
        }
    }

    @Test func declaredHardwareOverridesOnlyItsFields() async throws {
        let (model, backend) = (Model(id: "m"), Backend(name: "b"))
        try await box.run(
            Recognizer(),
            producer: Producer(model: model, backend: backend, hardware: Hardware(accelerator: "NPU")))
        var expected = Hardware.collect()
        expected.accelerator = "NPU"
        #expect(try box.artifact.header.identity.hardware == expected)
    }

    @Test func aRemoteServerTakesNothingFromThisMachine() async throws {
        let (model, backend, far) = (Model(id: "m"), Backend(name: "b"), Hardware(soc: "far"))
        #expect(
            try await refusal { try Producer(model: model, backend: backend, location: .remoteServer) } != "")
        try await box.run(
            Recognizer(),
            producer: Producer(model: model, backend: backend, hardware: far, location: .remoteServer))
        let artifact = try box.artifact
        #expect(artifact.header.identity.hardware == far && artifact.header.identity.os == nil)
        #expect(artifact.footer?.resources.peakMemoryMB == nil)
    }
}
