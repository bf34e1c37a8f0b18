/// The fewest decimal digits that read back as a positive double: it is 0.DIGITS × 10^`point`.
private struct ShortestDigits {
    var digits: [UInt8] = []
    var point = 0

    /// `description` finds those digits. Only its layout differs from the ones needed here.
    init(_ magnitude: Double) {
        let parts = magnitude.description.utf8.split(separator: UInt8(ascii: "e"))
        var pastPoint = false
        for byte in parts[0] {
            if byte == UInt8(ascii: ".") {
                pastPoint = true
            } else if byte != UInt8(ascii: "0") || !digits.isEmpty {
                digits.append(byte)
                point += pastPoint ? 0 : 1
            } else if pastPoint {
                point -= 1
            }
        }
        while digits.last == UInt8(ascii: "0") { digits.removeLast() }
        if parts.count > 1, let exponent = Int(Substring(parts[1])) { point += exponent }
    }
}

extension [UInt8] {
    /// NaN and infinity have no JSON form. They are refused on the way in, and would be null here.
    mutating func append(number: Double, _ style: JSONStyle) {
        let canonical = style == .canonical
        guard number.isFinite else { return append(text: "null") }
        guard number != 0 else { return append(text: canonical ? "0" : number.description) }
        // Where nearly all times and sizes lie, Swift's own layout is the artifact's.
        if !canonical, 1e-3 <= number, number < 1e15 { return append(text: number.description) }

        let shortest = ShortestDigits(number.magnitude)
        let (digits, point) = (shortest.digits, shortest.point)
        if number < 0 { append(ascii: "-") }
        if !(canonical ? -5...21 : -4...16).contains(point) {
            append(digits[0])
            if digits.count > 1 { append(ascii: ".") }
            append(contentsOf: digits.dropFirst())
            append(text: (canonical && point > 0 ? "e+" : "e") + String(point - 1))
        } else if point <= 0 {
            append(text: "0." + String(repeating: "0", count: -point))
            append(contentsOf: digits)
        } else if point < digits.count {
            append(contentsOf: digits[..<point])
            append(ascii: ".")
            append(contentsOf: digits[point...])
        } else {
            append(contentsOf: digits)
            append(text: String(repeating: "0", count: point - digits.count) + (canonical ? "" : ".0"))
        }
    }
}
