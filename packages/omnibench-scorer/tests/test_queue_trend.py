"""Verdicts at a rate, on simulated queues whose capacity is known. One request is due each second."""

import functools
import heapq
import random
from collections import Counter
from types import SimpleNamespace

import pytest

from omnibench_scorer._load.queue import queue_trend
from omnibench_scorer._load.steady import Request
from omnibench_spec import Timing


@functools.cache
def schedule(count):
    seeded, half = random.Random(count), count // 2
    first = sorted(seeded.random() * half for _ in range(half))
    return [*first, *(due_s + half for due_s in first)]


def look(slots, busy, count, seed, *, lengths_known=False):
    seeded, free_at, requests = random.Random(seed * count), [0.0] * slots, []
    for due_s in schedule(count):
        length = seeded.lognormvariate(-0.15, 0.55)  # the mean is 1
        end_s = max(due_s, heapq.heappop(free_at)) + slots * busy * length
        heapq.heappush(free_at, end_s)
        sample = SimpleNamespace(
            latency_s=end_s - due_s, backend_native=None, duration_s=length if lengths_known else None
        )
        requests.append(
            Request(sample, Timing(due_s=due_s, start_s=due_s, end_s=end_s, lag_s=0, resumed=False))
        )
    trend = queue_trend(requests, 1)
    return "sustained" if trend is None else "growing" if trend.is_growth else "undecided"


def outcomes(slots, busy):
    """Of 40 levels, each of which runs longer while it is undecided."""

    def settled(seed):
        looks = (look(slots, busy, count, seed) for count in (300, 600, 1200, 2400))
        return next((found for found in looks if found != "undecided"), "undecided")

    return Counter(map(settled, range(40)))


@pytest.mark.parametrize("slots", [1, 4, 32])
def test_a_rate_5_percent_over_capacity_is_not_called_sustained(slots):
    assert outcomes(slots, 1.05)["sustained"] <= 2


@pytest.mark.parametrize("slots", [1, 4, 32])
def test_a_rate_at_85_percent_of_capacity_is_sustained(slots):
    assert outcomes(slots, 0.85)["sustained"] >= 38


@pytest.mark.parametrize("slots", [1, 4, 32])
def test_a_rate_25_percent_over_capacity_fails(slots):
    assert outcomes(slots, 1.25) == {"growing": 40}


def test_clips_of_different_lengths_leave_no_doubt_of_an_idle_server():
    assert {look(32, 0.3, 300, seed, lengths_known=True) for seed in range(20)} == {"sustained"}
