import Foundation
import Testing

@testable import OmniBench

/// A temporary folder with a small dataset in it. It goes with this object.
final class Sandbox: Sendable {
    let root = FileManager.default.temporaryDirectory.appending(path: "omnibench-\(UUID().uuidString)")
    var dataset: URL { root.appending(path: "dataset") }
    var manifest: URL { dataset.appending(path: "manifest.json") }
    var out: URL { root.appending(path: "run.jsonl") }
    var artifact: Artifact { get throws { try Artifact(contentsOf: out) } }

    /// Five clips, c0 to c4, of 0.01 s. Every sample of a clip is its number.
    init(clips count: Int = 5) throws {
        try FileManager.default.createDirectory(
            at: clip(0).deletingLastPathComponent(), withIntermediateDirectories: true)
        let samples = try (0..<count).map { number -> JSONValue in
            let pcm = [Int16](repeating: Int16(number), count: 160).withUnsafeBytes(Array.init)
            try Data(wav(pcm)).write(to: clip(number))
            return [
                "type": "audio", "id": "c\(number)", "path": "audio/\(number).wav",
                "sha256": .string(pcm.withUnsafeBytes(SHA256.hex)), "duration_s": 0.01, "speaker": .null,
                "language": .null, "tags": .null,
            ]
        }
        try write(samples, modality: "asr", mode: "ordinary")
    }

    /// A prompt is its own id, and its first letter is its prefix group.
    init(
        prompts ids: [String] = ["a0", "a1", "a2", "b0", "b1", "b2", "c0", "c1", "c2"],
        mode: BenchmarkTask.Mode
    ) throws {
        try FileManager.default.createDirectory(at: dataset, withIntermediateDirectories: true)
        let samples = ids.map { id -> JSONValue in
            [
                "type": "prompt", "id": .string(id), "prompt": .string(id), "messages": .null,
                "max_tokens": .null, "tags": .null,
                "sha256": .string(id.withBytes(SHA256.hex)), "prefix_group": "\(id.prefix(1))",
            ]
        }
        try write(samples, modality: "textgen", mode: .string(mode.rawValue))
    }

    init(chat messages: JSONValue) throws {
        try FileManager.default.createDirectory(at: dataset, withIntermediateDirectories: true)
        let digest = (["max_tokens": .null, "messages": messages, "prompt": .null] as JSONValue).sha256
        let sample: JSONValue = [
            "type": "prompt", "id": "a", "prompt": .null, "messages": messages, "max_tokens": .null,
            "tags": .null, "sha256": .string(digest), "prefix_group": .null,
        ]
        try write([sample], modality: "textgen", mode: "ordinary")
    }

    deinit {
        try? FileManager.default.removeItem(at: root)
    }

    func clip(_ number: Int) -> URL { dataset.appending(path: "audio/\(number).wav") }

    func files() throws -> [String] {
        try FileManager.default.contentsOfDirectory(atPath: root.path).sorted()
    }

    /// `ok` or the kind of error, for each record.
    func kinds() throws -> [String] { try artifact.records.map { $0.failure?.kind.rawValue ?? "ok" } }

    @discardableResult
    func run(
        _ host: some InferenceHost, _ options: RunOptions = RunOptions(), producer: Producer? = nil,
        stopAt last: String? = nil
    ) async throws -> RunSummary {
        try await (producer ?? makeProducer()).run(dataset, host: host, out: out, options: options) {
            $0.outcome.id != last
        }
    }

    private func write(_ samples: [JSONValue], modality: JSONValue, mode: JSONValue) throws {
        let document: JSONValue = [
            "schema_version": .string(schemaVersion), "samples": .array(samples),
            "task": [
                "id": "test.v1", "modality": modality, "language": "en", "mode": mode, "max_tokens": .null,
            ],
            "dataset": DatasetID(of: try samples.map { try Field($0).decode() }).json,
            "source": ["credit": .null, "conversions": [], "skipped": 0],
        ]
        try Data(document.line).write(to: manifest)
    }
}

func wav(_ pcm: [UInt8], rate: Int = 16_000, before: [UInt8] = []) -> [UInt8] {
    func little(_ value: Int) -> [UInt8] { withUnsafeBytes(of: UInt32(value).littleEndian, Array.init) }
    let format: [[UInt8]] = [[1, 0, 1, 0], little(rate), little(2 * rate), [2, 0, 16, 0]]
    let chunks: [[UInt8]] =
        [Array("WAVEfmt ".utf8), little(16)] + format + [before, Array("data".utf8), little(pcm.count), pcm]
    let body = Array(chunks.joined())
    return Array("RIFF".utf8) + little(body.count) + body
}

func makeProducer(model: String = "m", decode: JSONObject = [:]) throws -> Producer {
    try Producer(model: Model(id: model), backend: Backend(name: "b", device: "cpu"), decode: decode)
}

/// The message of the `InputError` that `body` throws, or an empty one where it throws none.
func refusal(_ body: () async throws -> Any) async throws -> String {
    do {
        _ = try await body()
        return ""
    } catch let error as InputError {
        return error.description
    }
}

/// Answers by the clip's number.
struct Recognizer: Transcriber {
    var answer: @Sendable (Int) async throws -> Transcript = { Transcript(text: "clip \($0)") }

    func transcribe(_ audio: Audio, language: String, task: BenchmarkTask) async throws -> Transcript {
        try await answer(Int(audio.samples[0]))
    }

    static func failing(at numbers: Set<Int>) -> Recognizer {
        Recognizer { number in
            if numbers.contains(number) { throw Broken() }
            return Transcript(text: "fine")
        }
    }
}

struct Broken: Error {}
