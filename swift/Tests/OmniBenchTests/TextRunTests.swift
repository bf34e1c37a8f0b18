import OmniBench
import Testing

/// Logs each prompt, and a bar for each reset.
actor LoggingGenerator: Generator {
    private let failing: Set<String>
    private var entries: [String] = []
    var log: String { entries.joined(separator: " ") }

    init(failing: Set<String> = []) {
        self.failing = failing
    }

    func generate(_ prompt: String, task: BenchmarkTask) throws -> Generation {
        entries.append(prompt)
        if failing.contains(prompt) { throw Broken() }
        return Generation(text: prompt)
    }

    func resetCache() {
        entries.append("|")
    }
}

struct TextRunTests {
    func phases(_ box: Sandbox) throws -> String {
        try box.artifact.records.map { outcome in
            guard case .sample(let record) = outcome else { return "!" }
            return record.phase.map { $0 == .cold ? "c" : "w" } ?? "-"
        }.joined()
    }

    @Test func theCacheIsResetAtGroupBoundariesAndAfterAFailedColdSample() async throws {
        let (box, host) = (try Sandbox(mode: .sharedPrefixColdWarm), LoggingGenerator(failing: ["b0", "c1"]))
        try await box.run(host, RunOptions(warmup: 3))
        #expect(await host.log == "| a0 a1 a2 | b0 | b1 b2 | c0 c1 c2")
        #expect(try phases(box) == "cww!cwc!w")
    }

    @Test func allColdResetsBeforeEverySample() async throws {
        let (box, host) = (
            try Sandbox(prompts: ["a0", "a1"], mode: .sharedPrefixColdWarm), LoggingGenerator()
        )
        try await box.run(host, RunOptions(allCold: true))
        #expect(await host.log == "| a0 | a1")
        #expect(try phases(box) == "cc")
    }

    @Test func resumingInsideAGroupFillsTheCacheAgain() async throws {
        let box = try Sandbox(mode: .sharedPrefixColdWarm)
        try await box.run(LoggingGenerator(), stopAt: "a0")
        let host = LoggingGenerator()
        try await box.run(host, RunOptions(resume: true))
        #expect(await host.log.hasPrefix("| a0 a1 a2 | b0"))
        #expect(try phases(box) == "cwwcwwcww")
    }

    @Test func theOrdinaryModeWarmsUpOutsideTheDatasetThenResets() async throws {
        let (box, host) = (try Sandbox(prompts: ["a0", "b0"], mode: .ordinary), LoggingGenerator())
        try await box.run(host)
        #expect(await host.log == "Warm-up: name three colours of the rainbow. | a0 b0")
        #expect(try phases(box) == "--")
    }

    @Test func aPromptPastTheContextHasAKindOfItsOwn() async throws {
        struct Short: Generator {
            func generate(_ prompt: String, task: BenchmarkTask) throws -> Generation { throw PastContext() }
            func resetCache() {}
        }
        let box = try Sandbox(prompts: ["a0"], mode: .ordinary)
        try await box.run(Short())
        guard case .error(let record) = try box.artifact.records[0] else { throw Broken() }
        #expect(record.kind == .pastContext)
    }

    @Test func aHostThatCannotChatIsRefusedBeforeTheFirstSample() async throws {
        let (box, host) = (try Sandbox(chat: [["role": "user", "content": "Why?"]]), LoggingGenerator())
        let refusal = await #expect(throws: InputError.self) { try await box.run(host) }
        #expect("\(refusal!)".contains("ChatGenerator"))
        #expect(await host.log == "")
    }

    @Test(arguments: [(Shard(1, of: 2), "a0a1a2c0c1c2"), (Shard(2, of: 2), "b0b1b2"), (Shard(4, of: 4), "")])
    func shardsNeverSplitAGroup(shard: Shard, ids: String) async throws {
        let box = try Sandbox(mode: .sharedPrefixColdWarm)
        #expect(try await box.run(LoggingGenerator(), RunOptions(shard: shard)).status == .complete)
        #expect(try box.artifact.records.map(\.id).joined() == ids)
    }
}
