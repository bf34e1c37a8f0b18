// A change of text as a few replacements, so that a stream's record does not repeat all that was said before.

private let anchorLength = 32
private let mostShift = 256

/// What turns `old` into `new`. A long stretch that changed at both ends is split where its middle recurs.
func splices(from old: ArraySlice<Unicode.Scalar>, to new: ArraySlice<Unicode.Scalar>) -> [Splice] {
    var (old, new) = (old, new)
    while let first = old.first, first == new.first { (old, new) = (old.dropFirst(), new.dropFirst()) }
    while let last = old.last, last == new.last { (old, new) = (old.dropLast(), new.dropLast()) }
    for cut in old.count >= 4 * anchorLength ? [old.count / 2, old.count / 4, 3 * old.count / 4] : [] {
        let anchor = old.dropFirst(cut).prefix(anchorLength)
        let places = new.indices.dropFirst(max(cut - mostShift, 0))
        if let found = places.first(where: { new[$0...].starts(with: anchor) }) {
            return splices(from: old.prefix(cut), to: new[..<found])
                + splices(from: old.dropFirst(cut), to: new[found...])
        }
    }
    if old.isEmpty, new.isEmpty { return [] }
    return [Splice(start: old.startIndex, end: old.endIndex, text: String(String.UnicodeScalarView(new)))]
}
