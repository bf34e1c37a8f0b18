"""Splitting a dataset among machines."""

import itertools

from omnibench_spec import Input, Manifest, Shard


def shard_samples(manifest: Manifest, shard: Shard | None) -> list[Input]:
    """The samples of one shard. Prefix groups, or else single samples, are dealt out in turn."""
    if shard is None:
        return manifest.samples
    runs = itertools.groupby(
        manifest.samples, lambda sample: getattr(sample, "prefix_group", None) or (sample.id,)
    )
    return [sample for _, run in itertools.islice(runs, shard.index - 1, None, shard.count) for sample in run]
