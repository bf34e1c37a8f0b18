import Foundation

/// One turn over the samples that a writer still lacks.
struct SampleLoop {
    let folder: URL
    let calls: HostCalls
    let profile: RunProfile
    let writer: ArtifactWriter
    let scrubber: Scrubber
    let clock: @Sendable () -> UInt64
    private(set) var warmupSeconds: Double?
    /// The process's processor time once the warm-up was over.
    private(set) var cpuSecondsAtStart: Double?
    private(set) var hottest: ThermalState?
    private(set) var needsReset = true

    mutating func run(_ pending: [Input], of samples: [Input], onSample: (@Sendable (RunProgress) async -> Bool)?)
        async throws
    {
        try await warmUp(pending)
        cpuSecondsAtStart = Machine.cpuSeconds
        let cacheMode = calls.task.mode == .sharedPrefixColdWarm
        let total = samples.count
        let primers = cacheMode && !profile.allCold ? primers(among: samples) : [:]
        var completed = total - pending.count
        var group: ExactString?
        for sample in pending {
            let previous = group
            group = sample.prefixGroup.map(ExactString.init)
            if profile.allCold || (cacheMode && group != previous) { needsReset = true }
            if needsReset, let primer = primers[ExactString(sample.id)],
                let call = try? calls.call(for: primer, in: folder, signOfLife: signOfLife(sample)),
                case .success = try await attempt(call, for: sample, phase: .warm, reset: true).result
            {
                needsReset = false
            }
            let phase: Phase? = cacheMode ? (needsReset ? .cold : .warm) : nil
            let (outcome, error) = try await measure(sample, phase: phase)
            // A cold sample that failed may have left the cache half filled.
            if phase == .cold, outcome.failure != nil { needsReset = true }
            try writer.record(outcome)
            completed += 1
            let progress = RunProgress(outcome: outcome, error: error, completed: completed, total: total)
            if await onSample?(progress) == false { return }
        }
    }

    /// For each sample that a resume may begin with, the last finished one of its prefix group.
    /// Running that again, unrecorded, fills the new process's cache as it was.
    private func primers(among samples: [Input]) -> [ExactString: Input] {
        var found: [ExactString: Input] = [:]
        var last: Input?
        for sample in samples {
            if writer.succeeded(sample.id) {
                last = sample
            } else if last?.prefixGroup.map(ExactString.init) == sample.prefixGroup.map(ExactString.init) {
                found[ExactString(sample.id)] = last
            }
        }
        return found
    }

    /// Speech warms up on the first sound clip. A death here counts against that sample, so it cannot loop.
    private mutating func warmUp(_ pending: [Input]) async throws {
        for sample in pending where profile.warmup > 0 {
            try Task.checkCancellation()
            try writer.begin(sample.id)
            guard let call = try? calls.warmupCall(for: sample, in: folder, signOfLife: signOfLife(sample))
            else { continue }
            var nanoseconds = 0.0
            for _ in 0..<profile.warmup {
                nanoseconds += try await attempt(call, for: sample, phase: nil, reset: false).nanoseconds
            }
            warmupSeconds = 0...Limits.seconds ~= nanoseconds / 1e9 ? nanoseconds / 1e9 : nil
            return
        }
    }

    /// The record, and the error behind one that failed.
    private mutating func measure(_ sample: Input, phase: Phase?) async throws -> (Outcome, (any Error)?) {
        func failure(_ kind: ErrorRecord.Kind, _ message: String, _ error: any Error) -> (Outcome, any Error)
        {
            (.error(ErrorRecord(id: sample.id, kind: kind, message: message, phase: phase)), error)
        }
        try Task.checkCancellation()
        // Before the clip is read: on a phone, one long clip is enough to run out of memory.
        try writer.begin(sample.id, phase: phase)
        let call: HostCalls.Call
        do {
            call = try calls.call(for: sample, in: folder, signOfLife: signOfLife(sample))
        } catch {
            return failure(.badInput, "\(error)", error)
        }
        let (result, nanoseconds, wasReset) = try await attempt(
            call, for: sample, phase: phase, reset: needsReset)
        if wasReset { needsReset = false }
        switch result {
        case .failure(let error as PastContext) where sample.modality == .text:
            return failure(.pastContext, "The prompt is too long for the model.", error)
        case .failure(let error as InvalidPartialText):
            return failure(.invalidOutput, error.description, error)
        case .failure(let error):
            return failure(
                .exception, (wasReset ? "" : "reset_cache failed: ") + shareableText(of: error), error)
        case .success(let output):
            do {
                var native = output.backendNative
                native?.stages = try (output.backendNative?.stages).map(scrubber.stages)
                let record = try SampleRecord(
                    id: sample.id, text: output.text,
                    latencySeconds: (output.stream?.finalNanoseconds ?? nanoseconds) / 1e9,
                    backendNative: native,
                    phase: phase, stream: output.stream?.log)
                return (.sample(record), nil)
            } catch {
                // What follows a colon is the particular value, which is the host's.
                let problem = "\(error)".split(separator: ":", maxSplits: 1)
                return failure(.invalidOutput, problem.count > 1 ? "\(problem[0])." : "\(error)", error)
            }
        }
    }

    /// So that a supervisor does not take a long stream for a hang. A full disk shows when the record is written.
    private func signOfLife(_ sample: Input) -> () -> Void {
        { [writer] in try? writer.begin(sample.id) }
    }

    /// The host's call, or else the reset that failed. While the server is busy, both are made again.
    private mutating func attempt(_ call: HostCalls.Call, for sample: Input, phase: Phase?, reset: Bool)
        async throws -> (result: Result<HostCalls.Output, any Error>, nanoseconds: Double, wasReset: Bool)
    {
        var waited = 0.0
        while true {
            try writer.begin(sample.id, phase: phase)
            var resetError: (any Error)?
            if reset, let cache = calls.cache,
                case .failure(let error) = try await timed({ try await cache.resetCache() }).result
            {
                resetError = error
            }
            let (result, nanoseconds): (Result<HostCalls.Output, any Error>, Double) =
                if let resetError { (.failure(resetError), 0) } else { try await timed(call) }
            guard case .failure(let busy as ServerBusy) = result else {
                return (result, nanoseconds, resetError == nil)
            }
            let pause = try busy.pause(after: waited)
            waited += pause
            writer.countRetry()
            // In steps, or a supervisor would take the wait for a hang.
            for left in stride(from: pause, to: 0, by: -0.1) {
                try await Task.sleep(for: .seconds(min(left, 0.1)))
                try writer.begin(sample.id, phase: phase)
            }
        }
    }

    /// Throws only when the task is cancelled.
    private mutating func timed<Output>(_ call: () async throws -> Output) async throws
        -> (result: Result<Output, any Error>, nanoseconds: Double)
    {
        try Task.checkCancellation()
        let result: Result<Output, any Error>
        let start = clock()
        do {
            result = .success(try await call())
        } catch {
            result = .failure(error)
        }
        let elapsed = Int64(bitPattern: clock() &- start)
        // Engines answer cancellation with an error of their own, or with half a text. Neither is a result.
        try Task.checkCancellation()
        hottest = ThermalState.hotter(hottest, Machine.thermalState)
        return (result, Double(elapsed))
    }
}
