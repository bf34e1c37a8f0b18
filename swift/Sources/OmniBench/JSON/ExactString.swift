import Foundation

/// A string that compares and hashes by its UTF-8 bytes.
///
/// `String` takes "é" and "e\u{301}" for the same. As ids and as keys they are two.
struct ExactString: Hashable, Comparable, Sendable {
    let string: String

    init(_ string: String) {
        self.string = string
    }

    static func == (left: Self, right: Self) -> Bool { compare(left, right) == 0 }
    static func < (left: Self, right: Self) -> Bool { compare(left, right) < 0 }

    func hash(into hasher: inout Hasher) {
        string.withBytes { hasher.combine(bytes: $0) }
    }

    private static func compare(_ left: Self, _ right: Self) -> Int {
        left.string.withBytes { left in right.string.withBytes(left.compared) }
    }
}

extension UnsafeRawBufferPointer {
    /// Negative, zero or positive, as these bytes sort before, with or after the others.
    func compared(to other: Self) -> Int {
        let shared = Swift.min(count, other.count)
        let order = shared == 0 ? 0 : memcmp(baseAddress!, other.baseAddress!, shared)
        return order == 0 ? count - other.count : Int(order)
    }
}

extension String {
    func withBytes<Result>(_ body: (UnsafeRawBufferPointer) throws -> Result) rethrows -> Result {
        var contiguous = self
        return try contiguous.withUTF8 { try body(UnsafeRawBufferPointer($0)) }
    }

    /// Whether it holds more than `limit` Unicode scalars, which is how the schemas measure text.
    func isLonger(than limit: Int) -> Bool {
        utf8.count > limit && unicodeScalars.count > limit
    }

    func truncated(to limit: Int) -> String {
        isLonger(than: limit) ? String(UnicodeScalarView(unicodeScalars.prefix(limit))) : self
    }
}
