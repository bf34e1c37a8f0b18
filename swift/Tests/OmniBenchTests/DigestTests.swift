import Foundation
import Testing

@testable import OmniBench

/// Against fixtures/xlang, which Python wrote.
struct DigestTests {
    func vectors(_ name: String) throws -> [JSONObject] {
        let root = (0..<4).reduce(URL(filePath: #filePath)) { url, _ in url.deletingLastPathComponent() }
        let lines = try Data(contentsOf: root.appending(path: "fixtures/xlang/\(name).jsonl")).split(
            separator: 0x0A)
        try #require(!lines.isEmpty)
        return try lines.map { try Field($0.withUnsafeBytes(JSONValue.init(parsing:))).object() }
    }

    @Test func valuesHaveTheSameBytes() throws {
        for vector in try vectors("values") {
            let value = try #require(vector["value"])
            #expect(vector["canonical"] == .string(String(decoding: value.canonicalBytes, as: UTF8.self)))
            #expect(vector["line"] == .string(String(decoding: value.line, as: UTF8.self)))
        }
    }

    @Test func identitiesHaveTheSameDigest() throws {
        for vector in try vectors("identities") {
            #expect(try vector["sha256"] == .string(Identity(json: #require(vector["identity"])).sha256))
        }
    }

    @Test func sha256HoldsAtEveryLengthAndInAnyPieces() throws {
        for vector in try vectors("sha256") {
            let length = try Field(#require(vector["length"])).integer(0...Int.max)
            let message = (0..<length).map { UInt8($0 % 251) }
            for piece in [7, 64, 100, length + 1] {
                var digest = SHA256()
                for start in stride(from: 0, to: length, by: piece) {
                    message[start..<min(start + piece, length)].withUnsafeBytes { digest.update($0) }
                }
                #expect(vector["sha256"] == .string(digest.finish()))
            }
        }
    }

    @Test func aLiteralKeepsKeysThatDifferOnlyByNormalization() {
        let object: JSONObject = ["\u{e9}": 1, "e\u{301}": 2]
        #expect(object.count == 2 && object["\u{e9}"] == 1 && object["e\u{301}"] == 2)
    }
}
