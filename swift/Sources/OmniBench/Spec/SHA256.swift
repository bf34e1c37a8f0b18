#if canImport(CryptoKit)
import CryptoKit

/// SHA-256, fed in pieces.
struct SHA256 {
    private var hasher = CryptoKit.SHA256()

    mutating func update(_ bytes: UnsafeRawBufferPointer) { hasher.update(bufferPointer: bytes) }
    mutating func finish() -> String { hexadecimal(Array(hasher.finalize())) }
}
#else
/// SHA-256 as FIPS 180-4 defines it, fed in pieces.
struct SHA256 {
    private var state: [UInt32] = [
        0x6a09_e667, 0xbb67_ae85, 0x3c6e_f372, 0xa54f_f53a, 0x510e_527f, 0x9b05_688c, 0x1f83_d9ab,
        0x5be0_cd19,
    ]
    private var pending: [UInt8] = []
    private var length = 0

    mutating func update(_ bytes: UnsafeRawBufferPointer) {
        length += bytes.count
        var rest = bytes
        if !pending.isEmpty {
            let taken = min(64 - pending.count, bytes.count)
            pending.append(contentsOf: UnsafeRawBufferPointer(rebasing: bytes[..<taken]))
            guard pending.count == 64 else { return }
            pending.withUnsafeBytes { Self.compress($0, into: &state) }
            pending.removeAll(keepingCapacity: true)
            rest = UnsafeRawBufferPointer(rebasing: bytes[taken...])
        }
        Self.compress(rest, into: &state)
        pending.append(contentsOf: UnsafeRawBufferPointer(rebasing: rest.suffix(rest.count % 64)))
    }

    mutating func finish() -> String {
        pending.append(0x80)
        pending.append(contentsOf: repeatElement(0, count: (120 - pending.count) % 64))
        withUnsafeBytes(of: (UInt64(length) * 8).bigEndian) { pending.append(contentsOf: $0) }
        pending.withUnsafeBytes { Self.compress($0, into: &state) }
        return hexadecimal(state.map(\.bigEndian).withUnsafeBytes(Array.init))
    }

    /// Takes in every whole block. Pointers and `while` keep a debug build usable on minutes of audio.
    private static func compress(_ bytes: UnsafeRawBufferPointer, into state: inout [UInt32]) {
        guard var word = bytes.baseAddress, bytes.count >= 64 else { return }
        withUnsafeTemporaryAllocation(of: UInt32.self, capacity: 128) { scratch in
            let (w, k) = (scratch.baseAddress!, scratch.baseAddress! + 64)
            k.initialize(from: roundConstants, count: 64)
            for _ in 0..<bytes.count / 64 {
                var t = 0
                while t < 16 {
                    w[t] = word.loadUnaligned(as: UInt32.self).bigEndian
                    word += 4
                    t &+= 1
                }
                while t < 64 {
                    let (x, y) = (w[t &- 15], w[t &- 2])
                    let s0 = rotated(rotated(x, 11) ^ x, 7) ^ (x &>> 3)
                    let s1 = rotated(rotated(y, 2) ^ y, 17) ^ (y &>> 10)
                    w[t] = w[t &- 16] &+ s0 &+ w[t &- 7] &+ s1
                    t &+= 1
                }
                var (a, b, c, d) = (state[0], state[1], state[2], state[3])
                var (e, f, g, h) = (state[4], state[5], state[6], state[7])
                t = 0
                while t < 64 {  // the variables change roles, so that no value has to move
                    round(a, b, c, &d, e, f, g, &h, k[t] &+ w[t])
                    round(h, a, b, &c, d, e, f, &g, k[t &+ 1] &+ w[t &+ 1])
                    round(g, h, a, &b, c, d, e, &f, k[t &+ 2] &+ w[t &+ 2])
                    round(f, g, h, &a, b, c, d, &e, k[t &+ 3] &+ w[t &+ 3])
                    round(e, f, g, &h, a, b, c, &d, k[t &+ 4] &+ w[t &+ 4])
                    round(d, e, f, &g, h, a, b, &c, k[t &+ 5] &+ w[t &+ 5])
                    round(c, d, e, &f, g, h, a, &b, k[t &+ 6] &+ w[t &+ 6])
                    round(b, c, d, &e, f, g, h, &a, k[t &+ 7] &+ w[t &+ 7])
                    t &+= 8
                }
                (state[0], state[1]) = (state[0] &+ a, state[1] &+ b)
                (state[2], state[3]) = (state[2] &+ c, state[3] &+ d)
                (state[4], state[5]) = (state[4] &+ e, state[5] &+ f)
                (state[6], state[7]) = (state[6] &+ g, state[7] &+ h)
            }
        }
    }

    /// Here and in the schedule, rotations are nested: the standard's sums, in fewer instructions.
    @inline(__always)
    private static func round(
        _ a: UInt32, _ b: UInt32, _ c: UInt32, _ d: inout UInt32,
        _ e: UInt32, _ f: UInt32, _ g: UInt32, _ h: inout UInt32, _ input: UInt32
    ) {
        let s0 = rotated(rotated(rotated(a, 9) ^ a, 11) ^ a, 2)
        let s1 = rotated(rotated(rotated(e, 14) ^ e, 5) ^ e, 6)
        let choice = g ^ (e & (f ^ g))
        let majority = b ^ ((a ^ b) & (b ^ c))
        let sum = h &+ input &+ choice &+ s1
        d &+= sum
        h = sum &+ s0 &+ majority
    }

    @inline(__always)
    private static func rotated(_ word: UInt32, _ bits: UInt32) -> UInt32 {
        word &>> bits | word &<< (32 &- bits)
    }

    private static let roundConstants: [UInt32] = [
        0x428a_2f98, 0x7137_4491, 0xb5c0_fbcf, 0xe9b5_dba5, 0x3956_c25b, 0x59f1_11f1, 0x923f_82a4,
        0xab1c_5ed5, 0xd807_aa98, 0x1283_5b01, 0x2431_85be, 0x550c_7dc3, 0x72be_5d74, 0x80de_b1fe,
        0x9bdc_06a7, 0xc19b_f174, 0xe49b_69c1, 0xefbe_4786, 0x0fc1_9dc6, 0x240c_a1cc, 0x2de9_2c6f,
        0x4a74_84aa, 0x5cb0_a9dc, 0x76f9_88da, 0x983e_5152, 0xa831_c66d, 0xb003_27c8, 0xbf59_7fc7,
        0xc6e0_0bf3, 0xd5a7_9147, 0x06ca_6351, 0x1429_2967, 0x27b7_0a85, 0x2e1b_2138, 0x4d2c_6dfc,
        0x5338_0d13, 0x650a_7354, 0x766a_0abb, 0x81c2_c92e, 0x9272_2c85, 0xa2bf_e8a1, 0xa81a_664b,
        0xc24b_8b70, 0xc76c_51a3, 0xd192_e819, 0xd699_0624, 0xf40e_3585, 0x106a_a070, 0x19a4_c116,
        0x1e37_6c08, 0x2748_774c, 0x34b0_bcb5, 0x391c_0cb3, 0x4ed8_aa4a, 0x5b9c_ca4f, 0x682e_6ff3,
        0x748f_82ee, 0x78a5_636f, 0x84c8_7814, 0x8cc7_0208, 0x90be_fffa, 0xa450_6ceb, 0xbef9_a3f7,
        0xc671_78f2,
    ]
}
#endif

extension SHA256 {
    static func hex(_ bytes: UnsafeRawBufferPointer) -> String {
        var digest = SHA256()
        digest.update(bytes)
        return digest.finish()
    }
}

private func hexadecimal(_ bytes: [UInt8]) -> String {
    func digit(_ value: UInt8) -> UInt8 { value + (value < 10 ? 0x30 : 0x57) }
    return String(unsafeUninitializedCapacity: 2 * bytes.count) { text in
        for (index, byte) in bytes.enumerated() {
            (text[2 * index], text[2 * index + 1]) = (digit(byte >> 4), digit(byte & 15))
        }
        return 2 * bytes.count
    }
}
