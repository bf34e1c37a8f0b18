"""Which load to try next, and with how many requests."""

import math
from collections.abc import Sequence

from omnibench_spec import Level, Load

FEWEST_REQUESTS = 100
_MOST_USERS = 16_384
_ROUNDS = 8
_FEWEST_AT_A_RATE, _SHORTEST_AT_A_RATE_S = (
    300,
    30,
)  # misses then come in bursts, so it takes more to count them


def next_users(levels: Sequence[Level]) -> Load | None:
    """Doubles the users until a level does not pass, then halves the gap until it is one user, or 5%.

    It steps over one inconclusive level that had no miss, so that a moment's noise does not end the search.
    """
    passed = {level.load.concurrency or 0: level.figures.verdict == "passed" for level in levels}
    for level in [level for level in levels if level.figures.verdict == "inconclusive"][:1]:
        passed[level.load.concurrency or 0] = level.figures.met_share == 1
    high = min((users for users in passed if not passed[users]), default=math.inf)
    low = max((users for users in passed if users < high), default=0)
    users = int(min(max(2 * low, 1), (low + high) / 2))
    return (
        Load(concurrency=users, rate=None) if high - low > max(1, low / 20) and users <= _MOST_USERS else None
    )


def requests_for(load: Load, levels: Sequence[Level]) -> int:
    """Enough for a verdict, and for a steady part that is most of the run."""
    if load.concurrency:
        return max(FEWEST_REQUESTS, _ROUNDS * load.concurrency)
    one_call_s = levels[0].speed.latency_s.p50 if levels and levels[0].speed else 0
    return max(
        _FEWEST_AT_A_RATE, math.ceil((load.rate or 0) * max(_SHORTEST_AT_A_RATE_S, _ROUNDS * one_call_s))
    )
