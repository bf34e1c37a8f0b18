"""Whether --max-slowdown catches freezes and spares identical systems, over simulated runs."""

import random

import pytest

import omnibench_spec as spec
from omnibench_scorer import SetupRuns, Turn, compare, diff, score

TRIALS = 300
# The longest gap of one request
MACHINES = {
    "quiet": lambda dice: dice.uniform(0.02, 0.06),
    "with hiccups": lambda dice: 0.02 + (dice.expovariate(1 / 0.08) if dice.random() < 0.1 else 0),
    "under load": lambda dice: dice.lognormvariate(-2.3, 0.5),
}


def fails_by_diff(baseline, candidate):
    return any(
        gate.name == "max_slowdown.gap" and not gate.passed
        for gate in diff(baseline, candidate, max_slowdown=1.2).gates
    )


def fails_by_compare(baseline, candidate):
    setups = [SetupRuns(label=n, folder=n, results={0: r}) for n, r in (("a", baseline), ("b", candidate))]
    turns = [
        Turn(repeat=0, round=n % 6, ran={"a": [s.id], "b": [s.id]}) for n, s in enumerate(baseline.samples)
    ]
    limits = spec.Limits(margin=None, max_distance=None, max_slowdown=1.2, ignore=[])
    return "Its gap" in compare(setups, turns, limits=limits).setups[1].reason


@pytest.fixture
def run(scripted):
    def make(longest_gaps):
        gaps = [spec.Gaps(total_s=9, max_s=gap, lengths_us=[20_000], counts=[400]) for gap in longest_gaps]
        return score(*scripted([{"gaps": each} for each in gaps], "none", "textgen"))

    return make


@pytest.mark.parametrize("fails", [fails_by_diff, fails_by_compare])
@pytest.mark.parametrize("machine", MACHINES)
def test_a_freeze_fails_and_chance_does_not(run, machine, fails):
    dice = random.Random(0)

    def draw(freeze_s=0.0):
        return run([max(MACHINES[machine](dice), freeze_s) for _ in range(16)])

    assert sum(fails(draw(), draw()) for _ in range(TRIALS)) <= 0.03 * TRIALS
    assert sum(fails(draw(), draw(0.36)) for _ in range(TRIALS)) >= 0.98 * TRIALS


def test_one_request_in_ten_that_freezes_fails(run):
    assert fails_by_diff(run([0.03] * 20), run([0.03] * 18 + [0.36] * 2))


def test_a_baseline_from_before_gaps_were_recorded_still_passes(scripted, run):
    baseline = score(*scripted([{}] * 3, "none", "textgen"))
    assert diff(baseline, run([0.03] * 3), max_slowdown=1.2).passed
