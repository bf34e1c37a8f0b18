// Opening what earlier releases wrote. Nothing outside this file knows how their documents differ.

let earlierSchemaVersions = ["0.1.0"]

/// What each kind of line or sample has gained since 0.1.0. Each is null in an upgraded one.
private let addedFields: [String: [[String]]] = [
    "audio": [["language"], ["tags"]],
    "prompt": [["messages"], ["max_tokens"], ["tags"]],
    "header": [
        ["label"], ["run_profile", "load"], ["run_profile", "stream"], ["identity", "backend", "settings"],
    ],
    "sample": ["first_answer_s", "reasoning_tokens", "finish_reason", "gaps"].map { ["backend_native", $0] },
    "footer": [["resources", "cpu_s"], ["resources", "others_cpu_share"]],
]

extension JSONValue {
    /// The `schema_version` of a header that an earlier release wrote.
    var earlierVersion: String? {
        earlierSchemaVersions.first { member("schema_version") == .string($0) }
    }

    /// An earlier version's line of an artifact, or sample of a manifest, checked as it was written and then given today's fields.
    func upgraded() throws -> JSONValue {
        guard case .string(let type) = member("type") else { return self }
        var line = self
        for path in addedFields[type] ?? [] {
            guard value(at: path) == nil else {
                throw Fault("Object contains unknown field `\(path.joined(separator: "."))`")
            }
            line = line.setting(path, to: .null)
        }
        guard let written = member("identity"), let identity = line.member("identity") else { return line }
        guard member("identity_sha256") == .string(written.sha256) else {
            throw Fault("identity_sha256 does not match the identity")
        }
        return line.setting(["identity_sha256"], to: .string(identity.sha256))
    }

    fileprivate func member(_ key: String) -> JSONValue? {
        if case .object(let members) = self { members.first { $0.key == key }?.value } else { nil }
    }

    fileprivate func value(at path: [String]) -> JSONValue? {
        path.reduce(self) { $0?.member($1) }
    }

    /// A copy with `value` at `path`, if an object lies above it.
    fileprivate func setting(_ path: [String], to value: JSONValue) -> JSONValue {
        guard case .object(let members) = self, let key = path.first else { return self }
        let rest = Array(path.dropFirst())
        guard let changed = rest.isEmpty ? value : member(key)?.setting(rest, to: value) else { return self }
        return .object(JSONObject(members.filter { $0.key != key } + [(key, changed)]))
    }
}

private let exceptionClass = Pattern(
    #"\A((?:reset_cache failed: )?(?:[A-Z][A-Za-z]*)?(?:Error|Exception))(?=: |\z)"#)

extension Artifact {
    /// One of its records as a new file may hold it: without the host's own words, which an earlier release recorded.
    func shareable(_ record: ErrorRecord) -> ErrorRecord {
        guard earlierSchemaVersions.contains(version),
            [.exception, .invalidOutput, .crash, .timeout].contains(record.kind)
        else { return record }
        let message =
            exceptionClass.firstGroup(in: record.message)
            ?? "The message is left out, since release 0.1.0 recorded the host's own words."
        return ErrorRecord(id: record.id, kind: record.kind, message: message, phase: record.phase)
    }

    /// `header` as the release that wrote this artifact would have recorded it. A resume compares that.
    func wouldRecord(_ header: Header) throws -> Header {
        guard earlierSchemaVersions.contains(version) else { return header }
        // Null in the profile is a fact, since that release had no such way to run.
        let unknown = (addedFields["header"] ?? []).filter { $0.first != "run_profile" }
        var line = unknown.reduce(header.json) { $0.setting($1, to: .null) }
        line = line.setting(["identity_sha256"], to: .string(line.member("identity")?.sha256 ?? ""))
        return try Field(line).closedObject { fields in
            _ = try fields.take("type")
            return try Header(fields: &fields)
        }
    }
}
