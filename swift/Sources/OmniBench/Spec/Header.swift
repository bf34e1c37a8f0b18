/// An artifact's first line. ``Producer/header(for:options:)`` makes one.
public struct Header: Sendable {
    public let identity: Identity
    public let runProfile: RunProfile
    /// The name that the user gave this run. It is outside the identity.
    public let label: String?
}

/// How a run was conducted, apart from its identity.
public struct RunProfile: Equatable, Sendable {
    /// Unrecorded calls before the first sample.
    public let warmup: Int
    /// Whether the cache was reset before every sample.
    public let allCold: Bool
    /// Nil where clips were given whole.
    public let stream: StreamMode?
    /// Nil for the whole dataset.
    public let shard: Shard?
    /// Nil for one call at a time, as in every run that this SDK makes.
    public private(set) var load: Load?
}

/// How clips are fed in chunks of 100 ms.
public enum StreamMode: String, CaseIterable, Sendable {
    /// At the pace of speech.
    case realTime = "real_time"
    /// On a clock that skips the waiting. The host must do all its work inside its calls.
    case fastForward = "fast_forward"
}

/// One part of a run that is split among machines.
public struct Shard: Equatable, Sendable {
    /// From 1 to `count`.
    public let index: Int
    public let count: Int

    public init(_ index: Int, of count: Int) {
        self.index = index
        self.count = count
    }
}

extension Header: SpecObject {
    /// The `type` has been taken already, to tell which kind of line this is.
    init(fields: inout Fields) throws {
        try fields.take("schema_version").checkSchemaVersion()
        identity = try fields.take("identity").decode()
        runProfile = try fields.take("run_profile").decode()
        label = try fields.take("label").nullable?.name()
        guard try fields.take("identity_sha256").digest() == identity.sha256 else {
            throw Fault("identity_sha256 does not match the identity")
        }
    }

    var json: JSONValue {
        [
            "identity": identity.json, "identity_sha256": .string(identity.sha256), "label": .init(label),
            "run_profile": runProfile.json, "schema_version": .string(schemaVersion), "type": "header",
        ]
    }

    /// The names of the settings in which two headers differ.
    func differences(from other: Header) -> [String] {
        zip(parts, other.parts).filter { $0.value != $1.value }.map(\.0.key)
    }

    private var parts: [JSONObject.Element] { identity.parts + runProfile.parts + [("label", .init(label))] }
}

extension RunProfile: SpecObject {
    init(fields: inout Fields) throws {
        warmup = try fields.take("warmup").integer(0...1_000_000)
        allCold = try fields.take("all_cold").bool()
        stream = try fields.take("stream").nullable?.choice()
        shard = try fields.take("shard").nullable?.decode()
        load = try fields.take("load").nullable?.decode()
    }

    fileprivate var parts: [JSONObject.Element] {
        [
            ("warmup", .integer(warmup)), ("all_cold", .bool(allCold)), ("shard", .init(shard)),
            ("load", .init(load)),
            ("stream", .init(stream?.rawValue)),
        ]
    }

    var json: JSONValue { .object(JSONObject(parts)) }
}

extension Shard: SpecObject {
    init(fields: inout Fields) throws {
        index = try fields.take("index").integer(1...1_000_000)
        count = try fields.take("count").integer(1...1_000_000)
    }

    var json: JSONValue { ["count": .integer(count), "index": .integer(index)] }
}
