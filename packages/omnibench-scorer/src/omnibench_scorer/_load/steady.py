"""The steady part of a run under load."""

import bisect
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from omnibench_spec import Load, ScoredSample, Timing

FULL_SHARE = 0.9
"""The share of the users that must be in flight for the load to count as reached."""
_FEWEST_AT_A_RATE = 8


class Request(NamedTuple):
    sample: ScoredSample
    timing: Timing


class Steady(NamedTuple):
    """From the end of one request to the end of a later one. `requests` ended in that time, the first apart."""

    start_s: float
    end_s: float
    requests: Sequence[Request]

    def rate(self, amount: Callable[[ScoredSample], float | None]) -> float | None:
        """The amount a second, of the requests that succeeded. None unless each of them has one."""
        amounts = [amount(sample) for sample, _ in self.requests if sample.text is not None]
        return None if None in amounts else math.fsum(filter(None, amounts)) / (self.end_s - self.start_s)

    def in_flight(self, everyone: Sequence[Request]) -> float:
        overlaps = (min(t.end_s, self.end_s) - max(t.start_s, self.start_s) for _, t in everyone)
        return math.fsum(max(seconds, 0) for seconds in overlaps) / (self.end_s - self.start_s)


def steady_part(requests: Sequence[Request], load: Load) -> Steady | None:
    """None if the run was too short to have one."""
    by_end = sorted(requests, key=lambda request: request.timing.end_s)
    ends = [request.timing.end_s for request in by_end]
    if load.concurrency:
        places = _between_ramps_of_users(requests, ends, load.concurrency)
    else:
        places = _between_ramps_at_a_rate(requests, ends)
    if places is None or ends[places[1]] <= ends[places[0]]:
        return None
    return Steady(ends[places[0]], ends[places[1]], by_end[places[0] + 1 : places[1] + 1])


def _between_ramps_of_users(
    requests: Sequence[Request], ends: list[float], users: int
) -> tuple[int, int] | None:
    """Leaves out each user's first and last request. It spans whole rounds, since a batch may end all at once."""
    starts = sorted(request.timing.start_s for request in requests)
    full = (at for n, at in enumerate(starts, 1) if n - bisect.bisect_left(ends, at) >= FULL_SHARE * users)
    first = max(users - 1, bisect.bisect_left(ends, next(full, 0.0)))
    rounds = (len(ends) - users - 1 - first) // users
    return (first, first + rounds * users) if rounds >= 2 and 2 * first < len(ends) else None


def _between_ramps_at_a_rate(requests: Sequence[Request], ends: list[float]) -> tuple[int, int] | None:
    """From when the first requests have had time to end, until the last one is due."""
    by_due = sorted((timing for _, timing in requests), key=lambda timing: timing.due_s)
    ramp_s = early_latency_s(by_due)
    first = bisect.bisect_left(ends, by_due[0].due_s + ramp_s)
    last = bisect.bisect_right(ends, by_due[-1].due_s) - 1
    return (
        (first, last)
        if last - first >= _FEWEST_AT_A_RATE and ends[last] - ends[first] >= 2 * ramp_s
        else None
    )


def early_latency_s(by_due: Sequence[Timing], share: float = 0.5) -> float:
    """The latency that this `share` of the first tenth of the requests stayed under."""
    latencies = sorted(timing.end_s - timing.due_s for timing in by_due[: max(len(by_due) // 10, 1)])
    return latencies[int(share * len(latencies))]
