/// How one run is conducted.
public struct RunOptions: Sendable {
    /// Unrecorded calls before the first sample. A cold/warm task has none.
    public var warmup: Int
    /// Reset the cache before every sample.
    public var allCold: Bool
    /// Feed each clip in chunks of 100 ms.
    public var stream: StreamMode?
    /// Run only one part of the dataset.
    public var shard: Shard?
    /// Continue the artifact where it exists.
    public var resume: Bool
    /// When resuming, run its failed samples again.
    public var retryErrors: Bool
    /// What the host took to load its model.
    public var loadSeconds: Double?
    /// A name for the run, outside its identity. A resume and all shards must give the same.
    public var label: String?

    public init(
        warmup: Int = 1, allCold: Bool = false, shard: Shard? = nil, resume: Bool = false,
        retryErrors: Bool = false, loadSeconds: Double? = nil, label: String? = nil, stream: StreamMode? = nil
    ) {
        self.warmup = warmup
        self.allCold = allCold
        self.stream = stream
        self.shard = shard
        self.resume = resume
        self.retryErrors = retryErrors
        self.loadSeconds = loadSeconds
        self.label = label
    }
}

/// A record that has just landed, and how far the run has come.
public struct RunProgress: Sendable {
    public let outcome: Outcome
    /// Why the sample failed. Its record holds none of a host's own words, so show or log this.
    public let error: (any Error)?
    /// Samples with a record, those of earlier turns included.
    public let completed: Int
    /// Samples in the run.
    public let total: Int
}
