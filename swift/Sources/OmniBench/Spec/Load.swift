/// How a run made its calls at the same time. Only the Python producer makes such runs.
public struct Load: Equatable, Sendable {
    /// Calls that were kept in flight.
    public let concurrency: Int?
    /// Calls a second, on a seeded Poisson schedule.
    public let rate: Double?
}

/// When a call under load was made, in seconds since the load began.
public struct Timing: Equatable, Sendable {
    public let dueSeconds: Double
    public let startSeconds: Double
    public let endSeconds: Double
    /// How late the producer's own timer was, at the worst of the call's start, first token and end.
    public let lagSeconds: Double
    /// Whether the run had been stopped and taken up again. The times then count from that restart.
    public let resumed: Bool
}

extension Load: SpecObject {
    init(fields: inout Fields) throws {
        concurrency = try fields.take("concurrency").nullable?.integer(1...100_000)
        let field = try fields.take("rate")
        rate = try field.nullable?.number(upTo: 1e6)
        if let rate, rate < 0.001 { throw field.expected("`float` >= 0.001") }
    }

    var json: JSONValue { ["concurrency": .init(concurrency), "rate": .init(rate)] }
}

extension Timing: SpecObject {
    init(fields: inout Fields) throws {
        dueSeconds = try fields.take("due_s").seconds()
        startSeconds = try fields.take("start_s").seconds()
        endSeconds = try fields.take("end_s").seconds()
        lagSeconds = try fields.take("lag_s").seconds()
        resumed = try fields.take("resumed").bool()
    }

    var json: JSONValue {
        [
            "due_s": .number(dueSeconds), "end_s": .number(endSeconds), "lag_s": .number(lagSeconds),
            "resumed": .bool(resumed), "start_s": .number(startSeconds),
        ]
    }
}
