import Foundation
import Testing

@testable import OmniBench

/// SplitMix64, so that the same inputs come on every run.
struct SeededGenerator: RandomNumberGenerator {
    var state: UInt64

    mutating func next() -> UInt64 {
        state &+= 0x9E37_79B9_7F4A_7C15
        var mixed = (state ^ state >> 30) &* 0xBF58_476D_1CE4_E5B9
        mixed = (mixed ^ mixed >> 27) &* 0x94D0_49BB_1331_11EB
        return mixed ^ mixed >> 31
    }
}

struct ReaderTests {
    @Test(arguments: [
        "", "[1,]", #"{"a":1,}"#, "01", "1.", "-", "1e999", "NaN", "nul", "1 2", #""\x""#, #""\ud800""#,
        #""\ud800\u0041""#, #""\udc00""#, "\"\t\"", "\"open", "[1\0]",
    ])
    func malformedJSONIsRefused(text: String) {
        #expect(throws: Fault.self) { try text.withBytes(JSONValue.init(parsing:)) }
    }

    @Test(arguments: [
        ("audio/0.wav", "audio/../../0.wav", "$.samples[0].path"),
        ("audio/0.wav", "/etc/0.wav", "$.samples[0].path"),
        ("audio/0.wav", #"audio/0.wav\n"#, "$.samples[0].path"),
        ("0.01", "1e300", "<= 21600"),
        (#""c1""#, #""c0""#, "repeated or out of order"),
        (#""c4""#, #""c5""#, "does not match its samples"),
        (#""asr""#, #""textgen""#, "suits the modality"),
        (#""ordinary""#, #""shared_prefix_cold_warm""#, "prefix_group"),
        (#","speaker":null"#, "", "missing required field `speaker`"),
        (#""language":null"#, #""language":"de""#, "id does not match"),
        (#""speaker""#, #""extra":1,"speaker""#, "unknown field"),
        (schemaVersion, "999.0.0", "Upgrade omnibench"),
        ("[]", "\n\n" + String(repeating: "[", count: 40), "line 3: not a valid manifest: nested too deeply"),
    ])
    func aBadManifestIsRefusedByName(old: String, new: String, message: String) async throws {
        let box = try Sandbox()
        let text = try String(contentsOf: box.manifest, encoding: .utf8)
        try Data(text.replacingOccurrences(of: old, with: new).utf8).write(to: box.manifest)
        #expect(try await refusal { try Manifest(contentsOf: box.dataset) }.contains(message))
    }

    @Test func aChatsDigestCoversItsMessagesAndItsLimit() throws {
        let covered = #"{"max_tokens":5,"messages":[{"content":"Why?","role":"user"}],"prompt":null}"#
        let rest = #","type":"prompt","id":"a","prefix_group":null,"tags":null,"sha256":"#
        let line = String(covered.dropLast()) + rest + "\"\(covered.withBytes(SHA256.hex))\"}"
        func read(_ text: String) throws -> Input {
            try Field(text.withBytes(JSONValue.init(parsing:))).decode()
        }
        try read(line).checkPrompt()
        let changed = try read(line.replacingOccurrences(of: ":5,", with: ":6,"))
        #expect(throws: InputError.self) { try changed.checkPrompt() }
        let both = line.replacingOccurrences(of: #""prompt":null"#, with: #""prompt":"Why?""#)
        #expect(throws: Fault.self) { try read(both) }
    }

    @Test func noLinkLeadsOutOfTheFolderAndNoPipeIsOpened() async throws {
        let box = try Sandbox()
        try FileManager.default.moveItem(at: box.manifest, to: box.out)
        try FileManager.default.createSymbolicLink(at: box.manifest, withDestinationURL: box.out)
        #expect(try await refusal { try Manifest(contentsOf: box.dataset) }.contains("leads out"))
        let pipe = box.root.appending(path: "pipe")
        #expect(mkfifo(pipe.path, 0o600) == 0)
        #expect(try await refusal { try Manifest(contentsOf: pipe) }.contains("Cannot read"))
    }

    @Test func filesPastTheLimitsAreRefusedUnread() async throws {
        let box = try Sandbox()
        #expect(truncate(box.manifest.path, 5 << 30) == 0)  // sparse, so it takes no room
        #expect(try await refusal { try Manifest(contentsOf: box.dataset) }.contains("4 GiB"))
        try Data().write(to: box.out)
        #expect(truncate(box.out.path, 5 << 30) == 0)
        #expect(try await refusal { try box.artifact }.contains("16 MiB"))
    }

    @Test func onlyOneKindOfWAVIsRead() {
        func pcm(_ file: [UInt8]) -> [UInt8]? {
            file.withUnsafeBytes { WAV.pcm(in: $0, frames: 2).map(Array.init) }
        }
        let samples: [UInt8] = [1, 2, 3, 4]
        #expect(pcm(wav(samples, before: Array("LIST".utf8) + [1, 0, 0, 0, 9, 0])) == samples)
        let endless = [UInt8](repeating: 0, count: 8 * Limits.wavChunks)
        let unfit = [
            wav(samples, rate: 8000), wav(samples + samples), wav(samples).dropLast(),
            wav(samples, before: endless),
        ]
        #expect(unfit.compactMap(pcm).isEmpty)
    }

    /// A trap would end the test run. swift/Fuzz goes further, for as long as it is left to run.
    @Test func damagedFilesAreReadOrRefused() async throws {
        let box = try Sandbox(clips: 2)
        try await box.run(Recognizer.failing(at: [1]))
        let readers: [(URL, (UnsafeRawBufferPointer) -> Bool)] = [
            (box.manifest, { (try? Manifest(bytes: $0, name: "")) != nil }),
            (box.out, { (try? Artifact(bytes: $0, name: "")) != nil }),
            (box.clip(0), { WAV.pcm(in: $0, frames: 160) != nil }),
        ]
        var random = SeededGenerator(state: 5)
        for (url, isRead) in readers {
            let sound = try [UInt8](Data(contentsOf: url))
            let verdicts = (0..<300).map { _ in
                var bytes = sound
                let start = Int.random(in: 0..<bytes.count, using: &random)
                let end = min(bytes.count, start + [0, 1, 4, 9999].randomElement(using: &random)!)
                let patch = (0..<Int.random(in: 0...4, using: &random)).map { _ in
                    "\"\\{}[],:-09eu\n\0ÿ".utf8.randomElement(using: &random)!
                }
                bytes.replaceSubrange(start..<end, with: patch)
                return bytes.withUnsafeBytes(isRead)
            }
            #expect(Set(verdicts) == [true, false])
        }
    }
}
