"""The gates on quality figures other than WER."""

import random

import pytest

from omnibench_scorer import InputError, Pair, diff, score, score_pairs
from omnibench_spec import Segment

SENTENCE = "we should move all of these small services over before the long weekend starts"


def spoken(outputs, references, **options):
    return score_pairs(zip(references, outputs, strict=True), language="en", **options)


def failing(report):
    return [gate.name for gate in report.gates if not gate.passed]


def outcomes(report):
    return {change.figure: change.outcome for change in report.quality}


def two_turns(text, words):
    turns = text.split()[:words], text.split()[words:]
    return [Segment(text=" ".join(turn), speaker=who) for who, turn in zip("ab", turns, strict=True)]


@pytest.fixture
def answering(scripted):
    def run(right):
        rows = [{"text": f"the answer to this long question is {'yes' if ok else 'no'}"} for ok in right]
        return score(*scripted(rows, "answer", "textgen"))

    return run


def test_a_figure_that_fell_on_too_few_samples_is_inconclusive():
    references = [SENTENCE] * 2000 + [""] * 3
    report = diff(spoken(references, references), spoken([SENTENCE] * 2000 + ["you"] * 3, references))
    assert (report.verdict, report.passed, failing(report)) == ("inconclusive", False, [])
    assert "words in silence (0.0% to 100.0%)" in report.reason


def test_truncation_fails_even_within_a_wide_margin_unless_ignored():
    references = [SENTENCE] * 500
    old, new = spoken(references, references), spoken(["we"] * 12 + references[12:], references)
    assert failing(diff(old, new, margin=10)) == ["truncated"]
    report = diff(old, new, margin=10, ignore=["truncated"])
    assert report.passed and outcomes(report)["truncated"] == "worse" and report.causes_delta.truncated == 156
    with pytest.raises(InputError, match="no gate 'truncation'"):
        diff(old, new, ignore=["truncation"])


def test_invented_terms_fail_the_terms_gate():
    references = [f"{SENTENCE} to Redis"] * 100 + [f"{SENTENCE} to others"] * 900
    old = spoken([text.replace("others", "otters") for text in references], references, terms=["Redis"])
    new = spoken([text.replace("others", "Redis") for text in references], references, terms=["Redis"])
    assert failing(diff(old, new)) == ["terms.precision"] and diff(old, new, ignore=["terms"]).passed


def test_loops_without_spaces_fail_the_runaway_gate():
    references = [SENTENCE] * 1000
    new = spoken([SENTENCE + "s" * 400] * 20 + references[20:], references)
    assert failing(diff(spoken(references, references), new)) == ["runaway.within_words"]


def test_a_set_that_is_all_silence_compares():
    quiet, noisy, other = (spoken(outputs, [""] * 40) for outputs in ([""] * 40, ["you"] * 40, ["so"] * 40))
    assert [diff(*pair).verdict for pair in ((quiet, quiet), (quiet, noisy), (noisy, other))] == [
        "identical",
        "regressed",
        "within_margin",
    ]
    assert diff(noisy, quiet).better and diff(noisy, quiet).wer_delta.value is None


def test_fewer_errors_beyond_chance_is_called_better():
    references = [SENTENCE] * 100
    worse, right = spoken([SENTENCE[3:]] * 100, references), spoken(references, references)
    report = diff(worse, right)
    assert (report.better, report.verdict) == (True, "within_margin") and "better" in report.reason
    assert not diff(right, right).better


def test_divergences_come_worst_first():
    references = [SENTENCE] * 4
    old = spoken([SENTENCE, "we", SENTENCE, SENTENCE], references)
    new = spoken([SENTENCE[3:], SENTENCE, SENTENCE + " x" * 50, None], references)
    assert [divergence.added_errors for divergence in diff(old, new).divergences] == [50, 14, 1, -13]


def test_outputs_that_differ_only_in_spacing_are_identical():
    old, new = (spoken([output], ["our cash flow"]) for output in ("our cash flow", "Our cashflow."))
    assert diff(old, new).verdict == "identical"


def test_lost_answers_regress_whatever_the_distance(answering):
    report = diff(answering([True] * 24), answering([False] * 24), max_distance=1)
    assert (report.verdict, report.passed, report.answers_delta.value) == ("regressed", False, -1)
    assert "right answers (100.0% to 0.0%)" in report.reason


def test_max_distance_passes_no_net_loss_of_answers(answering):
    old = answering([True] * 99 + [False])
    assert failing(diff(old, answering([False] + [True] * 98 + [False]), max_distance=1)) == ["answers_lost"]
    assert diff(old, answering([False] + [True] * 99), max_distance=1).passed


@pytest.mark.parametrize(
    ("lost", "margin", "verdict"),
    [(2, 1, "within_margin"), (20, 5, "within_margin"), (20, 1, "regressed"), (2, 0.1, "inconclusive")],
)
def test_with_a_margin_answers_decide(answering, lost, margin, verdict):
    report = diff(answering([True] * 1000), answering([False] * lost + [True] * (1000 - lost)), margin=margin)
    assert (report.verdict, report.passed) == (verdict, verdict == "within_margin")


@pytest.mark.parametrize(("size", "speakers"), [(30, 0), (200, 0), (200, 12)])
def test_equally_good_systems_are_seldom_called_worse(size, speakers):
    """Each system has a knack of its own with each speaker, and makes every kind of mistake."""
    rng = random.Random(size + speakers)

    def system():
        knack, pairs = [rng.uniform(0.2, 1.8) if speakers else 1 for _ in range(speakers or 1)], []
        for place in range(size):
            who = place % len(knack)
            reference = "" if place % 5 == 0 else f"{SENTENCE}, Redis and Kafka. Yes?"
            output = reference or "you" * (rng.random() < 0.3 * knack[who])
            for term in ("Redis", "Kafka"):
                output = output.replace(term, "other" if rng.random() < 0.2 * knack[who] else term)
            for right, wrong in (
                (",", ""),
                (".", ","),
                ("Yes", "yes"),
                ("small", "Small"),
                ("over", "over,"),
            ):
                output = output.replace(right, wrong if rng.random() < 0.2 * knack[who] else right)
            mishap = rng.choices(
                [output, "we", output + " x" * 40, output + " Redis"], [17 / knack[who], 1, 1, 1]
            )[0]
            segments = {
                "ref_segments": two_turns(reference, 6),
                "hyp_segments": two_turns(mishap, 6 + rng.choices([0, 2, -5], [4 / knack[who], 1, 1])[0]),
            }
            pairs.append(Pair(id=f"{place:03}", ref=reference, hyp=mishap, speaker=str(who), **segments))
        return score_pairs(pairs, language="en", normalizer="none", terms=["Redis", "Kafka"])

    systems = [system() for _ in range(60)]
    reports = [diff(*rng.sample(systems, 2)) for _ in range(400)]
    assert {"punctuation", "casing", "speaker_attributed"} < outcomes(reports[0]).keys()
    assert sum("worse" in outcomes(report).values() for report in reports) / len(reports) <= 0.05
