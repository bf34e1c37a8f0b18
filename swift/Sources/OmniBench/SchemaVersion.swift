/// The version of the spec that this release reads and writes.
public let schemaVersion = "0.1.0"
