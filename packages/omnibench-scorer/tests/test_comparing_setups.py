"""The statistics and the pick of set-ups that took turns, on times that the test makes up."""

import math
import random

import pytest

from omnibench_scorer import SetupRuns, Turn, compare, score, unsettled
from omnibench_scorer._statistics import student_t
from omnibench_spec import Limits

WORDS = "we should move all of these small services over before the long weekend starts"


def limits(max_slowdown=None):
    return Limits(margin=None, max_distance=None, max_slowdown=max_slowdown, ignore=[])


@pytest.fixture
def setup(scripted):
    def make(label, latencies, wrong=0):
        rows = [
            {"ref": WORDS, "text": WORDS[3 * (n < wrong) :], "latency_s": t} for n, t in enumerate(latencies)
        ]
        return SetupRuns(label=label, folder=label, results={0: score(*scripted(rows), normalizer="none")})

    return make


def turns(setups, rounds=6):
    ids = [sample.id for sample in setups[0].results[0].samples]
    return [
        Turn(repeat=0, round=n % rounds, ran={s.folder: [name] for s in setups}) for n, name in enumerate(ids)
    ]


def compared(*setups, rounds=6, max_slowdown=None):
    return compare(setups, turns(setups, rounds), limits=limits(max_slowdown))


def test_the_ratio_is_of_total_times_and_its_interval_comes_from_the_rounds(setup):
    speed = compared(setup("a", [1, 1, 1]), setup("b", [2, 3, 4])).setups[1].speed
    logs = [math.log(ratio) for ratio in (3.5, 3, 2.5)]
    error = math.sqrt(sum((each - sum(logs) / 3) ** 2 for each in logs) * 2 / 3)
    assert (speed.ratio, speed.rounds) == (3, 3)
    assert speed.ci95 == pytest.approx([3 / math.exp(4.302653 * error), 3 * math.exp(4.302653 * error)])


@pytest.mark.parametrize(("freedom", "printed"), [(1, 63.657), (3, 5.841), (5, 4.032), (11, 3.106)])
def test_students_t_for_repeated_looks_matches_the_tables(freedom, printed):
    assert student_t(freedom, 0.005) == pytest.approx(printed, rel=0.01)


def test_the_pick_is_the_fastest_that_is_as_good_as_the_most_accurate(setup):
    result = compared(
        setup("baseline", [4] * 600, wrong=300),
        setup("best", [3] * 600),
        setup("as good", [2] * 600, wrong=2),
        setup("worse", [1] * 600, wrong=200),
    )
    assert (result.baseline, result.most_accurate, result.pick) == ("baseline", "best", "as good")
    assert [row.pareto for row in result.setups] == [False, True, True, True]
    assert [row.speed_verdict for row in result.setups] == ["level", *["faster"] * 3]
    assert result.setups[3].passed and result.setups[3].against_best.verdict == "regressed"


def test_a_faster_set_up_that_is_only_inconclusive_is_not_picked(setup):
    result = compared(setup("best", [2] * 12), setup("quick", [1] * 12, wrong=1))
    assert result.pick == "best" and result.setups[1].against_best.samples_needed > 12


def test_samples_that_were_not_run_in_one_turn_give_no_speed(setup):
    setups = [setup("a", [1] * 6), setup("b", [9] + [2] * 5)]
    later = Turn(repeat=0, round=0, ran={"b": ["s0000"]})
    assert compare(setups, [*turns(setups), later], limits=limits()).setups[1].speed.ratio == 2


def test_one_round_gives_no_verdict(setup):
    result = compared(setup("a", [1] * 6), setup("b", [2] * 6), rounds=1)
    assert (result.setups[1].speed.ratio, result.setups[1].speed_verdict) == (2, None)
    assert [finding.code for finding in result.findings] == ["too_few_rounds"]


@pytest.mark.parametrize(
    ("latencies", "passed", "open_"),
    [([1.0] * 6, True, []), ([1.3] * 6, False, []), ([0.8, 1.3] * 3, True, ["b"])],
)
def test_a_gate_asks_for_more_rounds_while_the_interval_straddles_it(setup, latencies, passed, open_):
    result = compared(setup("a", [1] * 6), setup("b", latencies), max_slowdown=1.1)
    assert (result.passed, unsettled(result, least_rounds=2)) == (passed, open_)


def test_identical_set_ups_are_level_on_a_drifting_machine(setup):
    rng, verdicts = random.Random(14), []
    for _ in range(200):
        speeds = [rng.uniform(1, 5) * (1 + 0.2 * math.sin(n / 10)) for n in range(24)]
        sides = []
        for label in "ab":
            starts = [rng.gauss(1, 0.02) for _ in range(6)]
            sides.append(setup(label, [t * starts[n % 6] * rng.gauss(1, 0.05) for n, t in enumerate(speeds)]))
        verdicts.append(compared(*sides).setups[1].speed_verdict)
    assert verdicts.count("level") / len(verdicts) >= 0.92


def test_of_two_with_the_same_words_the_one_without_punctuation_is_not_picked(scripted):
    def make(label, text, latency_s):
        rows = [{"ref": "Yes, we did.", "text": text, "latency_s": latency_s}] * 12
        return SetupRuns(label=label, folder=label, results={0: score(*scripted(rows))})

    found = compared(make("bare", "Yes we did", 1), make("full", "Yes, we did.", 2))
    assert found.most_accurate == found.pick == "full"
