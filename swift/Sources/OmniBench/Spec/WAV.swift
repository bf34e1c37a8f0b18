/// The one kind of audio file that a dataset holds: 16 kHz, mono, 16-bit PCM.
enum WAV {
    static let sampleRate = 16_000

    /// The samples' bytes, or nil unless `file` is of that kind and exactly `frames` long.
    static func pcm(in file: UnsafeRawBufferPointer, frames: Int) -> UnsafeRawBufferPointer? {
        func integer(at offset: Int, bytes: Int) -> Int {
            file[offset..<offset + bytes].reversed().reduce(0) { $0 << 8 | Int($1) }
        }
        func has(_ tag: String, at offset: Int) -> Bool { file[offset...].starts(with: tag.utf8) }

        guard file.count >= 12, has("RIFF", at: 0), has("WAVE", at: 8) else { return nil }
        let end = min(file.count, 8 + integer(at: 4, bytes: 4))
        var (chunk, hasFormat) = (12, false)
        for _ in 0..<Limits.wavChunks {
            let body = chunk + 8
            guard body <= end else { return nil }
            let size = integer(at: chunk + 4, bytes: 4)
            if has("data", at: chunk) {
                guard hasFormat, size / 2 == frames, body + 2 * frames <= end else { return nil }
                return UnsafeRawBufferPointer(rebasing: file[body..<body + 2 * frames])
            }
            if has("fmt ", at: chunk) {
                guard size >= 16, body + 16 <= end else { return nil }
                let (encoding, channels) = (integer(at: body, bytes: 2), integer(at: body + 2, bytes: 2))
                let (rate, bits) = (integer(at: body + 4, bytes: 4), integer(at: body + 14, bytes: 2))
                hasFormat = (encoding, channels, rate, bits) == (1, 1, sampleRate, 16)
            }
            chunk = body + size + size % 2
        }
        return nil
    }
}
