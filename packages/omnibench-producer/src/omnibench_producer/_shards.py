"""Splitting a dataset among machines."""

import itertools

from omnibench_spec import Input, InputError, Manifest, Shard

from ._header import checked


def shard_samples(manifest: Manifest, shard: Shard | None) -> list[Input]:
    """The samples of one shard. Prefix groups, or else single samples, are dealt out in turn."""
    if shard is None:
        return manifest.samples
    return [sample for unit in sample_units(manifest)[shard.index - 1 :: shard.count] for sample in unit]


def sample_units(manifest: Manifest) -> list[list[Input]]:
    """The smallest parts that a run can be split into: prefix groups, or else single samples."""
    runs = itertools.groupby(
        manifest.samples, lambda sample: getattr(sample, "prefix_group", None) or (sample.id,)
    )
    return [list(run) for _, run in runs]


def checked_shard(shard: tuple[int, int] | None) -> Shard | None:
    if not shard:
        return None
    if not (isinstance(shard, tuple | list) and len(shard) == 2 and 1 <= shard[0] <= shard[1]):
        raise InputError(f"There is no shard {shard!r}. Give (K, N) with K from 1 to N.")
    return checked({"index": shard[0], "count": shard[1]}, Shard, "shard")
