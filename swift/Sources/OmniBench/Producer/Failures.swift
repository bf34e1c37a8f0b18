// What an artifact says of a failure. A host's own words can hold anything, so they never go into it.

/// An error whose `message` is recorded. Write that text yourself, and quote nothing in it.
public protocol ShareableError: Error {
    var message: String { get }
}

/// An error whose HTTP status is recorded.
public protocol HTTPStatusError: Error {
    var statusCode: Int { get }
}

/// The error's type, with an HTTP status or a ``ShareableError``'s message.
public func shareableText(of error: any Error) -> String {
    let name = "\(type(of: error))"
    if let error = error as? any ShareableError { return "\(name): \(error.message)" }
    guard let status = (error as? any HTTPStatusError)?.statusCode, 100...599 ~= status else { return name }
    return "\(name): HTTP \(status)"
}

/// A host's way to say that a prompt is too long for its model. The answer then counts as neither right nor wrong.
public struct PastContext: Error {
    public init() {}
}

/// A host's way to say "not now", as for HTTP 429 or 503. The producer waits outside the clock, and calls again.
public struct ServerBusy: Error {
    private static let maxWaitSeconds = 300.0
    public let retryAfterSeconds: Double?

    public init(retryAfterSeconds: Double? = nil) { self.retryAfterSeconds = retryAfterSeconds }

    /// How long to wait, after `waited` seconds for the same call. Throws past the limit.
    func pause(after waited: Double) throws -> Double {
        let pause = retryAfterSeconds.map { max($0, waited / 10, 0.01) } ?? max(min(waited, 30), 0.5)
        guard waited + pause <= Self.maxWaitSeconds else {
            throw InputError(
                "The server is busy for longer than the limit of \(Int(Self.maxWaitSeconds)) s. Resume later.")
        }
        return pause
    }
}
