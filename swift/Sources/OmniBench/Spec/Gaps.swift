/// The gaps between the chunks of one streamed output, counted by length so that a record stays small.
public struct Gaps: Equatable, Sendable {
    /// From the first chunk to the last.
    public let totalSeconds: Double
    /// The longest gap, unrounded.
    public let maxSeconds: Double
    /// Each length that occurred, to two significant digits, in rising order.
    public let lengthsMicroseconds: [Int]
    /// How many gaps had each length.
    public let counts: [Int]

    /// From the time at which each chunk or token came, in seconds on one monotonic clock. Nil if none came.
    public init?(between arrivals: [Double]) throws {
        guard let first = arrivals.first, let last = arrivals.last else { return nil }
        let gaps = zip(arrivals, arrivals.dropFirst()).map { $1 - $0 }
        guard gaps.allSatisfy((0...Limits.seconds).contains) else {
            throw InputError("The chunks' times do not rise. Use a monotonic clock.")
        }
        let tally = Dictionary(gaps.map { (Self.roundedMicroseconds($0), 1) }, uniquingKeysWith: +)
            .sorted { $0.key < $1.key }
        totalSeconds = last - first
        maxSeconds = gaps.max() ?? 0
        lengthsMicroseconds = tally.map(\.key)
        counts = tally.map(\.value)
    }

    private static func roundedMicroseconds(_ seconds: Double) -> Int {
        let microseconds = Int(seconds * 1e6 + 0.5)
        var unit = 1
        while microseconds >= 100 * unit { unit *= 10 }
        return (microseconds + unit / 2) / unit * unit
    }
}

extension Gaps: SpecObject {
    init(fields: inout Fields) throws {
        func integers(_ key: String, _ range: ClosedRange<Int>) throws -> [Int] {
            let field = try fields.take(key)
            let items = try field.array()
            guard items.count <= 2000 else { throw field.expected("`array` of length <= 2000") }
            return try items.map { try Field($0, at: "\(key)[...]").integer(range) }
        }
        lengthsMicroseconds = try integers("lengths_us", 0...Int(Limits.seconds * 1e6))
        counts = try integers("counts", 1...Limits.count)
        totalSeconds = try fields.take("total_s").seconds()
        maxSeconds = try fields.take("max_s").seconds()
    }

    var json: JSONValue {
        [
            "counts": .array(counts.map(JSONValue.integer)),
            "lengths_us": .array(lengthsMicroseconds.map(JSONValue.integer)),
            "max_s": .number(maxSeconds), "total_s": .number(totalSeconds),
        ]
    }
}
