// A host for both seams, with toy engines in place of models:
//
//     swift run -c release ExampleHost DATASET run-artifact.jsonl

import Foundation
import OmniBench

/// Tells sound from silence. A real one hands `audio.floatSamples` to its model.
struct LoudnessTranscriber: Transcriber {
    func transcribe(_ audio: Audio, language: String, task: BenchmarkTask) -> Transcript {
        Transcript(text: audio.floatSamples.contains { abs($0) > 0.01 } ? "sound" : "")
    }
}

/// Repeats a prompt's last words. It is an actor because it has state: a prefix cache.
actor EchoGenerator: Generator {
    private var cached: [Substring] = []

    func generate(_ prompt: String, task: BenchmarkTask) -> Generation {
        let tokens = prompt.split(separator: " ")
        let reused = zip(tokens, cached).prefix { $0 == $1 }.count
        let answer = tokens.suffix(min(8, task.maxTokens ?? 8))
        cached = tokens
        return Generation(
            text: answer.joined(separator: " "),
            backendNative: BackendNative(
                promptTokens: tokens.count, generatedTokens: answer.count, reusedTokens: reused))
    }

    func resetCache() {
        cached = []
    }
}

func fail(_ message: String) -> Never {
    FileHandle.standardError.write(Data("\(message)\n".utf8))
    exit(2)
}

guard CommandLine.arguments.count == 3 else { fail("Usage: ExampleHost DATASET OUT") }
let dataset = URL(filePath: CommandLine.arguments[1])
let out = URL(filePath: CommandLine.arguments[2])

do {
    let isSpeech = try Manifest(contentsOf: dataset).task.modality == .speech
    let host: any InferenceHost = isSpeech ? LoudnessTranscriber() : EchoGenerator()
    let producer = try Producer(
        model: Model(id: isSpeech ? "loudness" : "echo"),
        backend: Backend(name: "example", version: "1", device: "cpu"))
    let summary = try await producer.run(dataset, host: host, out: out, options: RunOptions(resume: true)) {
        print("\($0.completed)/\($0.total) \($0.outcome.id.debugDescription)")
        return true
    }
    print("\(summary.status): \(summary.ok) ok, \(summary.error) failed")
} catch let error as InputError {
    fail(error.description)
}
