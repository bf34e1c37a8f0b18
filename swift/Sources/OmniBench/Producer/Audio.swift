import Foundation

/// One mono clip. Both forms of its samples are ready before the clock starts.
public struct Audio: Sendable {
    public let samples: [Int16]
    /// `samples` over 32768, so from -1 up to 1.
    public let floatSamples: [Float]
    /// In hertz: always 16,000.
    public let sampleRate = WAV.sampleRate
    public let durationSeconds: Double
    /// The same clip as a WAV file.
    public let url: URL

    /// Reads a clip, and checks it against its length and its digest. No message holds the folder.
    init(_ clip: Input.Clip, sha256: String, in folder: URL) throws {
        let frames = Int((clip.durationSeconds * Double(WAV.sampleRate)).rounded(.toNearestOrEven))
        let verified: [Int16]?
        do {
            url = try folder.member(clip.path)
            verified = try url.withContents { file in
                guard let pcm = WAV.pcm(in: file, frames: frames), SHA256.hex(pcm) == sha256 else {
                    return nil
                }
                // Every platform that this package runs on is little-endian, as WAV is.
                return [Int16](unsafeUninitializedCapacity: frames) { buffer, count in
                    UnsafeMutableRawBufferPointer(buffer).copyMemory(from: pcm)
                    count = frames
                }
            }
        } catch {
            throw InputError("\(clip.path) is missing or unreadable. Prepare the dataset again.")
        }
        guard let verified else {
            throw InputError("\(clip.path) does not match its digest. Prepare the dataset again.")
        }
        samples = verified
        floatSamples = verified.map { Float($0) / 32768 }
        durationSeconds = clip.durationSeconds
    }
}
