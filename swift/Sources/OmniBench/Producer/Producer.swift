import Foundation

/// Runs hosts over datasets under one declared identity, and records raw outputs and raw times.
public struct Producer: Sendable {
    /// Where the model computes. A server's memory is not ours to measure, nor a remote one's hardware.
    public enum Location: Sendable { case inProcess, localServer, remoteServer }

    private let model: Model
    private let backend: Backend
    private let decode: JSONObject
    private let hardware: Hardware
    private let os: OperatingSystem?
    private let location: Location
    private let scrubber: Scrubber
    private let clock: @Sendable () -> UInt64

    /// - Parameters:
    ///   - decode: Every setting that changes outputs.
    ///   - hardware: Fields to record in place of the collected ones.
    ///   - secrets: Texts to keep out of the artifact.
    ///   - clock: Monotonic nanoseconds.
    public init(
        model: Model, backend: Backend, decode: JSONObject = [:], hardware: Hardware = Hardware(),
        location: Location = .inProcess, secrets: [String] = [],
        clock: @escaping @Sendable () -> UInt64 = Producer.monotonicNanoseconds
    ) throws {
        let settings = JSONValue.object(decode)
        guard settings.isNested(atMost: Limits.nesting) else {
            throw InputError("decode is nested more than \(Limits.nesting) deep. Flatten it.")
        }
        try settings.refuseInexactNumbers(named: "decode")
        try backend.settings.map(JSONValue.object)?.refuseInexactNumbers(named: "backend.settings")
        let scrubber = Scrubber(secrets: secrets + Scrubber.secrets(in: settings))
        self.decode = try Field(scrubber.setting(settings)).object()
        self.model = try model.checked(as: "The model") { try scrubber.setting($0) }
        self.backend = try backend.checked(as: "The backend") { try scrubber.setting($0) }
        (self.hardware, os) = try Self.machine(declared: hardware, location: location, device: backend.device)
        self.location = location
        self.scrubber = scrubber
        self.clock = clock
    }

    /// The default clock. It stands still while the machine sleeps.
    @Sendable public static func monotonicNanoseconds() -> UInt64 {
        DispatchTime.now().uptimeNanoseconds
    }

    /// Runs `host` over a dataset folder and writes the artifact to `out`.
    ///
    /// What the host does wrong becomes a record. Misuse throws an ``InputError`` before the first sample.
    /// `onSample` sees each record once it has landed, and returns false to stop the run. Cancelling the
    /// task stops it too, and throws `CancellationError`. Either leaves a valid, cancelled artifact.
    @discardableResult
    public func run(
        _ dataset: URL, host: some InferenceHost, out: URL, options: RunOptions = RunOptions(),
        onSample: (@Sendable (RunProgress) async -> Bool)? = nil
    ) async throws -> RunSummary {
        guard options.resume || !options.retryErrors else {
            throw InputError("Errors can be retried only when resuming. Set `resume` too.")
        }
        let manifest = try Manifest(contentsOf: dataset)
        let header = try header(for: manifest, options: options)
        let streamer = try options.stream.map {
            try Streamer(host, mode: $0, task: manifest.task, location: location, clock: clock)
        }
        let calls = try HostCalls(host, manifest: manifest, allCold: options.allCold, streamer: streamer)
        var resources = try Resources(loadSeconds: options.loadSeconds).checked(as: "The load time")
        let samples = try manifest.samples(in: options.shard)
        let writer = try ArtifactWriter(
            out, header: header, ids: samples.map { $0.id }, resume: options.resume,
            retryErrors: options.retryErrors)
        let pending = samples.filter { !writer.has($0.id) }
        var loop = SampleLoop(
            folder: (dataset.isFolder ? dataset : dataset.deletingLastPathComponent()).absoluteURL,
            calls: calls,
            profile: header.runProfile, writer: writer, scrubber: scrubber, clock: clock)
        var interruption: (any Error)?
        do {
            try await loop.run(pending, of: samples, onSample: onSample)
        } catch {
            interruption = error
        }
        resources.warmupSeconds = loop.warmupSeconds
        if location != .remoteServer { resources.thermalState = loop.hottest }
        if location == .inProcess, !pending.isEmpty {
            resources.peakMemoryMB = Machine.peakMemoryMB
            resources.cpuSeconds = loop.cpuSecondsAtStart.map { Machine.cpuSeconds - $0 } ?? 0
        }
        let summary = try writer.close(resources: resources)
        if let interruption { throw interruption }
        return summary
    }

    /// The first line of such a run, for a host that drives an ``ArtifactWriter`` itself.
    public func header(for manifest: Manifest, options: RunOptions = RunOptions()) throws -> Header {
        try options.shard?.check()
        let warmup = manifest.task.mode == .ordinary ? options.warmup : 0
        let profile = RunProfile(
            warmup: warmup, allCold: options.allCold, stream: options.stream, shard: options.shard)
        let identity = Identity(
            model: model, backend: backend, hardware: hardware, os: os, task: manifest.task,
            dataset: manifest.dataset, decode: decode)
        if let label = options.label,
            label.allSatisfy(\.isWhitespace) || label.isLonger(than: Limits.idCharacters)
        {
            throw InputError("A label is Unicode text of 1 to 1,000 characters. Give another.")
        }
        let header = Header(
            identity: identity, runProfile: try profile.checked(as: "The run profile"), label: options.label)
        guard header.json.line.count <= Limits.lineBytes else {
            throw InputError(
                "decode is larger than the limit of \(Limits.lineBytes >> 20) MiB. Give a digest.")
        }
        return header
    }

    /// The hardware and system to record: this machine's, with the declared fields in their place.
    private static func machine(declared: Hardware, location: Location, device: String?) throws
        -> (Hardware, OperatingSystem?)
    {
        let declared = try declared.checked(as: "The hardware")
        if location == .remoteServer {
            guard declared != Hardware() else {
                throw InputError(
                    "The server is on another machine, so this one's hardware would be the wrong identity. "
                        + #"Declare the server's, as in Hardware(soc: "EPYC-9354", accelerator: "H100")."#)
            }
            return (declared, nil)
        }
        let found = Hardware.collect()
        let hardware = Hardware(
            soc: declared.soc ?? found.soc, memoryGB: declared.memoryGB ?? found.memoryGB,
            cores: declared.cores ?? found.cores, accelerator: declared.accelerator ?? found.accelerator)
        let os = OperatingSystem.collect()
        if os.name != "macOS", hardware.accelerator == nil, device != "cpu" {
            let warning =
                "warning: No accelerator was found or declared, and the backend's device is not 'cpu'. "
                + "Name the accelerator in `hardware`, or give 'none', so that machines are told apart.\n"
            try? FileHandle.standardError.write(contentsOf: Data(warning.utf8))
        }
        return (hardware, os)
    }
}

extension JSONValue {
    /// RFC 8785 knows only finite doubles, so two seeds past 2^53 could share one identity.
    fileprivate func refuseInexactNumbers(named name: String) throws {
        switch self {
        case .object(let members):
            for (key, value) in members { try value.refuseInexactNumbers(named: "\(name).\(key)") }
        case .array(let items):
            for (index, item) in items.enumerated() {
                try item.refuseInexactNumbers(named: "\(name).\(index)")
            }
        case .integer(let number) where number.magnitude >= 1 << 53:
            throw InputError(
                "\(name) is \(number), and JSON holds integers exactly only below 2^53. Give it as a string.")
        case .number(let number) where !number.isFinite:
            throw InputError("\(name) is \(number), which JSON cannot hold. Give it as a string.")
        default: break
        }
    }
}
