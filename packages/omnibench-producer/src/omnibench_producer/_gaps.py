"""The gaps between a stream's chunks, counted by length so that a record stays small however long the stream."""

import itertools
from collections import Counter
from collections.abc import Iterable

from omnibench_spec import Gaps
from omnibench_spec.limits import MAX_SECONDS

from ._outputs import InvalidOutput


def gaps_between(arrivals_s: Iterable[float]) -> Gaps | None:
    """From the time at which each chunk or token came, in seconds on one monotonic clock. None if none came."""
    times = list(map(float, arrivals_s))
    if not times:
        return None
    gaps = [after - before for before, after in itertools.pairwise(times)]
    if not all(0 <= gap <= MAX_SECONDS for gap in gaps):
        raise InvalidOutput("The chunks' times do not rise. Use a monotonic clock.")
    counts = Counter(map(_rounded_us, gaps))
    lengths = sorted(counts)
    return Gaps(
        total_s=times[-1] - times[0],
        max_s=max(gaps, default=0.0),
        lengths_us=lengths,
        counts=[counts[length] for length in lengths],
    )


def _rounded_us(seconds: float) -> int:
    """Two significant digits, in integers, so that Swift gives the same."""
    microseconds, unit = int(seconds * 1e6 + 0.5), 1
    while microseconds >= 100 * unit:
        unit *= 10
    return (microseconds + unit // 2) // unit * unit
