import Foundation

/// How a run ended. `ok` and `error` count the artifact's records, earlier ones included.
public struct RunSummary: Equatable, Sendable {
    public let url: URL
    public let status: Footer.Status
    public let ok: Int
    public let error: Int
}

/// One process's turn at an artifact. Call ``begin(_:phase:)`` and ``record(_:)`` for each sample, then
/// ``close(resources:)``. The file survives whatever happens to the process.
public final class ArtifactWriter {
    private let url: URL
    private let header: Header
    private let ids: Set<ExactString>
    private var open: (inFlight: InFlight, file: OpenFile)?
    private var records: [ExactString: Outcome] = [:]
    /// Errors of an earlier turn that are to be tried again.
    private var setAside: [ExactString: Outcome] = [:]
    /// The sample that was in flight when the last process died.
    private var suspect: ExactString?
    private var resources = Resources()
    /// Whether a process died without saying how much memory it had held.
    private var isPeakLost = false
    private var isCPUTimeLost = false
    private var retries = 0
    private var lastID: ExactString?
    /// Whether the file holds whole lines in id order, and so lacks only its footer.
    private var isIntact = true

    /// `ids` are the samples that the run must cover. Without `resume` an existing file is refused.
    public init(
        _ url: URL, header: Header, ids: some Sequence<String>, resume: Bool = false,
        retryErrors: Bool = false
    ) throws {
        let inFlight = try InFlight(beside: url)
        self.url = url
        self.header = header
        self.ids = Set(ids.lazy.map(ExactString.init))
        var link = stat()
        if lstat(url.path, &link) == 0 {
            guard resume, !url.isFolder else {
                throw InputError(
                    "\(url.path) exists, and a run is never overwritten. Resume it, or choose another name.")
            }
            try takeUp(Artifact(contentsOf: url), note: inFlight.read(), retryErrors: retryErrors)
        }
        try Self.rewrite(url, header, records.values, footer: nil)
        lastID = records.keys.max()
        if suspect == nil { inFlight.clear() }
        open = (inFlight, try OpenFile(url.path, flags: O_WRONLY | O_APPEND))
    }

    private func takeUp(_ earlier: Artifact, note: InFlight.Note?, retryErrors: Bool) throws {
        records = Dictionary(uniqueKeysWithValues: earlier.records.lazy.map { (ExactString($0.id), $0) })
        let differing = try earlier.header.differences(from: earlier.wouldRecord(header))
        guard differing.isEmpty, records.keys.allSatisfy(ids.contains) else {
            let names = differing.isEmpty ? "samples" : differing.joined(separator: ", ")
            throw InputError(
                "\(url.path) was run with other \(names) settings. "
                    + "Resume it with the same ones, or choose another name.")
        }
        for stored in earlier.records.compactMap(\.failure) {
            let shareable = earlier.shareable(stored)
            guard shareable != stored else { continue }
            records[ExactString(stored.id)] = .error(shareable)
            let words = "Sample \(stored.id.debugDescription) failed: \(stored.message.debugDescription)\n"
            try? FileHandle.standardError.write(contentsOf: Data(words.utf8))
        }
        isPeakLost = !earlier.records.isEmpty && earlier.footer?.resources.peakMemoryMB == nil
        isCPUTimeLost = !earlier.records.isEmpty && earlier.footer?.resources.cpuSeconds == nil
        if let footer = earlier.footer {
            (resources, retries) = (footer.resources, footer.retries)
        } else if let note {
            retries = note.retries
            let id = ExactString(note.id)
            if ids.contains(id), !has(note.id) { suspect = id }
        }
        for failure in earlier.records.compactMap(\.failure) where retryErrors {
            // Straight after a death, taking up earlier deaths too could go round for ever.
            if suspect != nil, failure.kind == .crash { continue }
            setAside[ExactString(failure.id)] = records.removeValue(forKey: ExactString(failure.id))
        }
        if let id = suspect, let note, note.attempts >= 2 {
            records[id] = .error(note.failure(.crash, "The process died twice on this sample."))
            suspect = nil
        }
    }

    /// Whether the sample has its record.
    public func has(_ id: String) -> Bool {
        records.index(forKey: ExactString(id)) != nil
    }

    /// Notes that the host is about to be called for this sample.
    public func begin(_ id: String, phase: Phase? = nil) throws {
        let again = suspect == ExactString(id) ? 1 : 0
        try opened().inFlight.write(
            InFlight.Note(id: id, attempts: 1 + again, retries: retries + again, phase: phase))
    }

    /// Counts a call that is made again because the server was busy.
    public func countRetry() { retries += 1 }

    func succeeded(_ id: String) -> Bool {
        if case .sample = records[ExactString(id)] { true } else { false }
    }

    /// Hands a record to the operating system, where a crash of this process cannot lose it.
    public func record(_ outcome: Outcome) throws {
        let (id, file) = (ExactString(outcome.id), try opened().file)
        guard ids.contains(id), !has(outcome.id) else {
            throw InputError(
                "Sample \(outcome.id.debugDescription) is recorded already, or is not part of this run.")
        }
        records[id] = outcome
        let staysIntact = isIntact && lastID.map { $0 < id } ?? true
        isIntact = false  // a full disk may tear the line
        try file.write(outcome.json.line)
        (isIntact, lastID) = (staysIntact, id)
        if setAside.removeValue(forKey: id) != nil || suspect == id { retries += 1 }
    }

    /// Writes the footer, and gives up the file. Errors that were not retried after all are put back.
    @discardableResult
    public func close(resources later: Resources = Resources()) throws -> RunSummary {
        let (inFlight, file) = try opened()
        var resources = resources.merged(with: try later.checked(as: "The use of resources"))
        if isPeakLost { resources.peakMemoryMB = nil }
        if isCPUTimeLost { resources.cpuSeconds = nil }
        open = nil
        defer { inFlight.clear() }
        let summary = summary
        let footer = Footer(status: summary.status, retries: retries, resources: resources)
        if isIntact, setAside.isEmpty {
            try file.write(footer.json.line)
            try file.synchronize()
        } else {
            try Self.rewrite(url, header, setAside.merging(records) { _, new in new }.values, footer: footer)
        }
        return summary
    }

    /// How the run stands.
    public var summary: RunSummary {
        let errors = records.values.reduce(0) { $0 + ($1.failure == nil ? 0 : 1) }
        return RunSummary(
            url: url, status: records.count + setAside.count == ids.count ? .complete : .cancelled,
            ok: records.count - errors, error: errors + setAside.count)
    }

    private func opened() throws -> (inFlight: InFlight, file: OpenFile) {
        guard let open else { throw InputError("\(url.path) is closed. Resume it with a new writer.") }
        return open
    }

    static func rewrite(_ url: URL, _ header: Header, _ records: some Sequence<Outcome>, footer: Footer?)
        throws
    {
        let target = url.realPath.map { URL(fileURLWithPath: $0, isDirectory: false) } ?? url
        try OpenFile.replace(target) { file in
            var buffer = header.json.line
            for record in records.sorted(by: { ExactString($0.id) < ExactString($1.id) }) {
                buffer += record.json.line
                if buffer.count >= 1 << 16 {
                    try file.write(buffer)
                    buffer.removeAll(keepingCapacity: true)
                }
            }
            try file.write(buffer + (footer?.json.line ?? []))
        }
    }
}
