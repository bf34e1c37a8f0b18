// A libFuzzer target for every reader of files that may come from a stranger.
// It is compiled with the sources of the library, outside SwiftPM: see swift/README.md.

@_cdecl("LLVMFuzzerTestOneInput")
public func fuzzReaders(_ start: UnsafeRawPointer, _ count: Int) -> CInt {
    let bytes = UnsafeRawBufferPointer(start: start, count: count)
    if let value = try? JSONValue(parsing: bytes) {
        for written in [value.line, value.canonicalBytes] {
            precondition((try? written.withUnsafeBytes(JSONValue.init(parsing:))) == value)
        }
        _ = try? Field(value).decode() as InFlight.Note
    }
    if let manifest = try? Manifest(bytes: bytes, name: "") {
        _ = try? manifest.samples(in: Shard(2, of: 3))
    }
    if let artifact = try? Artifact(bytes: bytes, name: "") {
        let written = artifact.header.json.line + artifact.records.flatMap(\.json.line)
        let again = try? written.withUnsafeBytes { try Artifact(bytes: $0, name: "") }
        precondition(again?.records == artifact.records)
    }
    for frames in [0, 1, 160] {
        precondition(WAV.pcm(in: bytes, frames: frames).map { $0.count == 2 * frames } ?? true)
    }
    return 0
}
