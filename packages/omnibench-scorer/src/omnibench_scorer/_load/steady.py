"""The steady part of a run under load, and whether its queue was still growing."""

import bisect
import itertools
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from omnibench_spec import Load, ScoredSample, Timing

from .._metrics.cache import ttft_s
from .._statistics import median, paired_score

FULL_SHARE = 0.9
"""The share of the users that must be in flight for the load to count as reached."""
_FEWEST_AT_A_RATE = 8
_GROWTH_SHARE = 0.01
_GROWTH_SCORE = 2.0
_DOUBTFUL_DRIFTS = 0.4
_QUICKEST = 4  # by chance, so many early requests beat every late one once in 16 times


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
    ramp_s = _early_latency_s(by_due)
    first = bisect.bisect_left(ends, by_due[0].due_s + ramp_s)
    last = bisect.bisect_right(ends, by_due[-1].due_s) - 1
    return (
        (first, last)
        if last - first >= _FEWEST_AT_A_RATE and ends[last] - ends[first] >= 2 * ramp_s
        else None
    )


def _early_latency_s(by_due: Sequence[Timing]) -> float:
    return median([timing.end_s - timing.due_s for timing in by_due[: max(len(by_due) // 10, 1)]]) or 0


class Growth(NamedTuple):
    seconds: float
    is_certain: bool


def queue_growth(requests: Sequence[Request], rate: float) -> Growth | None:
    """By how much the wait grew over half of a run at a rate. None unless it may have grown beyond chance.

    The schedule's second half repeats its first. So each request of the last quarter is set against the one
    that met the same traffic half a run before, and a server that keeps up gives both the same wait.

    Requests differ in length, though, and a few long ones delay all that follow. So the growth is also held
    to the drift of a random walk, whose steps are the changes from one pair to the next.
    """
    by_due = sorted(requests, key=lambda request: request.timing.due_s)
    half = (len(by_due) + 1) // 2
    pairs = list(zip(by_due, by_due[half:], strict=False))[half // 2 :]
    # A latency includes the request's own length, which delays the others less when many are served at once.
    at_once = max(rate * _early_latency_s([timing for _, timing in by_due]), 1)
    found = []
    for figure, sharing in ((ttft_s, 1.0), (lambda sample: sample.latency_s, at_once)):
        times = [(figure(early.sample), figure(late.sample)) for early, late in pairs]
        known = [(early, late) for early, late in times if early is not None and late is not None]
        growths = [late - early for early, late in known]
        if not growths:
            continue
        growth_s, span_s = median(growths) or 0, pairs[0][1].timing.due_s - pairs[0][0].timing.due_s
        score = paired_score(growths, [None] * len(growths)) or 0
        drift_s = math.sqrt(math.fsum((b - a) ** 2 for a, b in itertools.pairwise(growths)) / sharing)
        has_drifted = growth_s > _DOUBTFUL_DRIFTS * drift_s and score > _GROWTH_SCORE
        if growth_s > _GROWTH_SHARE * span_s and (has_drifted or _none_is_quick(known)):
            found.append(Growth(growth_s, is_certain=has_drifted and growth_s > drift_s))
    return max(found, key=lambda growth: growth.is_certain, default=None)


def _none_is_quick(pairs: Sequence[tuple[float, float]]) -> bool:
    """Whether even the quickest late request waited. That shows a standing queue where uneven lengths hide the rest."""
    return min(late for _, late in pairs) > sorted(early for early, _ in pairs)[:_QUICKEST][-1]
