"""The gaps between chunks, pooled over all samples."""

import bisect
import itertools
import math
from collections import defaultdict
from collections.abc import Sequence

from omnibench_spec import GapPercentiles, Gaps, InputError


def gap_percentiles(streams: Sequence[Gaps]) -> GapPercentiles | None:
    """Each is the length of a gap that occurred: one between two ranks could lie far from any."""
    pooled: defaultdict[int, int] = defaultdict(int)
    for gaps in streams:
        if len(gaps.lengths_us) != len(gaps.counts):
            raise InputError("A sample's gaps do not have one count for each length. Make the run again.")
        for length, count in zip(gaps.lengths_us, gaps.counts, strict=True):
            pooled[length] += count
    if not pooled:
        return None
    lengths, longest = sorted(pooled), max(gaps.max_s for gaps in streams)
    reached = list(itertools.accumulate(pooled[length] for length in lengths))

    def at(percent: int) -> float:
        rank = math.ceil(percent * reached[-1] / 100)
        return min(lengths[bisect.bisect_left(reached, rank)] / 1e6, longest)

    return GapPercentiles(p50=at(50), p90=at(90), p99=at(99), max=longest)
