extension Manifest {
    /// The samples of one shard. Prefix groups, or else single samples, are dealt out in turn.
    public func samples(in shard: Shard?) throws -> [Input] {
        guard let shard else { return samples }
        try shard.check()
        var turn = -1
        var current: ExactString?
        return samples.filter { sample in
            let group = sample.prefixGroup.map(ExactString.init)
            if group == nil || group != current { turn += 1 }
            current = group
            return turn % shard.count == shard.index - 1
        }
    }
}

extension Shard {
    func check() throws {
        guard 1 <= index, index <= count else {
            throw InputError("There is no shard \(index)/\(count). Give K/N with K from 1 to N.")
        }
    }
}
