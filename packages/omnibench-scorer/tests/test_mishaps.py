"""Runaways, truncation, words in silence, and errors by cause."""

import math

import pytest
from hypothesis import given, settings, strategies as st
from msgspec.structs import asdict

from omnibench_scorer import score_pairs
from omnibench_scorer._statistics import binomial_interval

LONG = " ".join(["the quick brown fox jumps over dogs"] * 3)


def scored(*pairs, **options):
    return score_pairs(pairs, language="en", **options)


def findings(result):
    return {finding.code: len(finding.sample_ids) for finding in result.findings}


def test_a_runaway_is_counted_whole_and_capped_beside_that():
    result = scored(("good day", "good day " + "x " * 200), *[("good day", "good day")] * 9)
    wer, runaway = result.accuracy.wer, result.accuracy.runaway
    assert (wer.rate, wer.ci95, wer.capped_rate) == (10, None, 12 / 20)
    assert wer.capped_ci95[0] < 0.6 < wer.capped_ci95[1]
    assert (runaway.samples, runaway.share) == (1, 0.1) and findings(result) == {"runaway_output": 1}
    assert runaway.ci95 == pytest.approx([0.002529, 0.445016], abs=1e-6)


def test_at_the_cap_nothing_has_run_away():
    wer = scored(("good day", "good day " + "x " * 12), ("good day", "good day")).accuracy.wer
    assert wer.rate == wer.capped_rate == 3 and wer.ci95 == wer.capped_ci95


def test_a_loop_without_spaces_is_found_too():
    assert findings(scored(("so funny", "so funny " + "ha" * 200))) == {"runaway_output": 1}


@pytest.mark.parametrize(("words", "kept", "truncated"), [(19, 9, 1), (20, 10, 0), (10, 1, 0), (10, None, 0)])
def test_truncated_is_ten_words_and_over_half(words, kept, truncated):
    result = scored(("word " * words, None if kept is None else "word " * kept))
    assert result.accuracy.truncated.samples == findings(result).get("truncated_output", 0) == truncated


def test_silence_is_counted_among_the_silent_samples_alone():
    result = scored(("", "Thank you."), ("um", "[music]"), ("", ""), ("hello", "hello there"))
    silence = result.accuracy.silence
    assert (silence.samples, silence.total) == (1, 3) and findings(result) == {"words_in_silence": 1}
    assert scored(("hello", "hello")).accuracy.silence is None


def test_each_error_goes_to_its_first_cause():
    result = scored(
        ("one fine day", None),
        ("", "x " * 40),
        (LONG, "the quick"),
        ("", "thank you"),
        ("take 20 tablets now", "take thirty tablets now"),
        (
            "we moved the Bank of Leeds to Kubernetes out of town",
            "we moved the Bank of Leeds to cooper netties out a town",
        ),
        terms=["Kubernetes", "Bank of Leeds"],
    )
    assert asdict(result.accuracy.causes) == {
        **{"failed": 3, "runaway": 40, "truncated": 19, "silence": 2},
        **{"numbers": 1, "terms": 2, "other": 1},
    }


TEXTS = st.lists(
    st.sampled_from(["a", "Redis", "five", "20", "cash", "flow", "cashflow", "um"]), max_size=30
).map(" ".join)


@settings(derandomize=True, database=None, max_examples=200, deadline=None)
@given(st.lists(st.tuples(TEXTS, st.none() | TEXTS), min_size=1, max_size=4))
def test_causes_sum_to_the_errors(pairs):
    accuracy = scored(*pairs, terms=["Redis", "cash flow"]).accuracy
    causes = asdict(accuracy.causes).values()
    assert sum(causes) == accuracy.wer.errors and min(causes) >= 0


@pytest.mark.parametrize(("count", "total"), [(1, 2), (3, 40), (39, 40), (300, 1000)])
def test_each_end_of_a_shares_interval_leaves_a_chance_of_one_in_forty(count, total):
    def chance(counts, p):
        return sum(math.comb(total, k) * p**k * (1 - p) ** (total - k) for k in counts)

    low, high = binomial_interval(count, total)
    assert [chance(range(count, total + 1), low), chance(range(count + 1), high)] == pytest.approx(
        [0.025] * 2, abs=1e-6
    )
