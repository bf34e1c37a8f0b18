"""When each call at a rate is due."""

import math
import random
from collections.abc import Sequence

# In a queue with Poisson arrivals and a fixed time for each call (M/D/1), the p99 of the time from arrival to
# end, in those fixed times, by the share of the time that its server is busy. Simulated over a million calls.
_LONG_RUN_P99 = {0.3: 2.9, 0.5: 4.3, 0.7: 7.4, 0.9: 22.2}
_MOST_DRAWS, _MOST_CALLS_DRAWN = 500, 100_000


def poisson_schedule(rate: float, count: int) -> list[float]:
    """Seconds from the start. The same `count` always gives the same pattern.

    Most short draws lack the bursts that make the slowest calls of a long one, and would flatter a server. So of
    many draws, this is the one that gives a simple queue the p99 nearest to that of an endless schedule.
    """
    draws = (_draw(seed, count) for seed in range(min(_MOST_DRAWS, 1 + _MOST_CALLS_DRAWN // count)))
    return [due / rate for due in min(draws, key=_distance_from_long_run)]


def _draw(seed: int, count: int) -> list[float]:
    """One call for each unit of time, exactly.

    The second half repeats the first, so that the scorer can tell a growing queue from a burst.
    """
    seeded, half = random.Random(seed), (count + 1) // 2
    first = sorted(seeded.random() * half for _ in range(half))
    return [*first, *(due + half for due in first)][:count]


def _distance_from_long_run(schedule: Sequence[float]) -> float:
    return sum(math.log(_p99(schedule, busy) / wanted) ** 2 for busy, wanted in _LONG_RUN_P99.items())


def _p99(schedule: Sequence[float], busy: float) -> float:
    free_at, times = 0.0, []
    for due in schedule:
        free_at = max(free_at, due) + busy
        times.append(free_at - due)
    return sorted(times)[-max(len(times) // 100, 1)] / busy
