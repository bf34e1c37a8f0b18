import pytest
from msgspec.structs import replace

from omnibench_scorer import InputError, diff, reverse_diff, score, score_pairs

REF = " ".join(["word"] * 20)


def system(size, changes=(), **options):
    """A result with `size` right outputs, but for `changes`, which maps a place to its errors or to None."""
    errors = dict.fromkeys(range(size), 0) | dict(changes)
    pairs = [(REF, None if n is None else REF.replace("word", "bird", n)) for n in errors.values()]
    return score_pairs(pairs, **{"language": "en"} | options)


def test_a_run_against_itself_is_identical():
    result = system(5, {0: 3})
    report = diff(result, result)
    assert (report.verdict, report.passed, report.outputs.distance, report.divergences) == (
        "identical",
        True,
        0,
        [],
    )


def test_outputs_are_compared_after_the_normalizer():
    sides = (score_pairs([("we left", hyp)], language="en") for hyp in ("We left.", "we  left"))
    assert diff(*sides).verdict == "identical"


@pytest.mark.parametrize(
    ("size", "changes", "verdict"),
    [
        (1000, {0: 1}, "within_margin"),
        (1000, dict.fromkeys(range(200), 1), "regressed"),
        (10, {0: 1}, "inconclusive"),
        (1, {0: 1}, "inconclusive"),
    ],
)
def test_verdicts(size, changes, verdict):
    report = diff(system(size), system(size, changes))
    assert (report.verdict, report.passed) == (verdict, verdict == "within_margin")
    assert report.wer_delta.value == report.outputs.distance == len(changes) / (20 * size)


def test_an_inconclusive_verdict_names_a_number_of_samples_that_settles_it():
    def report(size):
        return diff(
            system(size, {n: 2 for n in range(size) if n % 4 == 0}),
            system(size, {n: 2 for n in range(size) if n % 4 == 1}),
        )

    small = report(20)
    assert (small.verdict, small.outputs.better, small.outputs.worse) == ("inconclusive", 5, 5)
    assert f"{small.wer_delta.samples_needed:,} samples" in small.reason
    assert report(small.wer_delta.samples_needed).verdict == "within_margin"
    assert report(small.wer_delta.samples_needed // 2).verdict == "inconclusive"


def test_five_new_failures_in_2620_do_not_pass():
    report = diff(system(2620), system(2620, dict.fromkeys(range(5))))
    assert (report.verdict, report.passed, report.gates[0].value) == ("within_margin", False, 5)


def test_a_failed_sample_matches_nothing():
    result = system(3, {1: None})
    report = diff(result, result)
    assert (report.outputs.identical, report.outputs.level, report.gates[0].passed) == (2, 1, True)


def test_a_baseline_that_only_failed_passes_nothing():
    result = system(100, dict.fromkeys(range(100)))
    with pytest.raises(InputError, match="nothing to compare"):
        diff(result, result)


def test_results_that_cannot_be_compared_are_refused():
    for message, other in {
        "datasets": system(4),
        "normalizers": system(3, normalizer="none"),
        "languages": system(3, language="de"),
        "references or terms": system(3, terms=["word"]),
        "unfinished": replace(system(3), complete=False),
    }.items():
        with pytest.raises(InputError, match=message):
            diff(system(3), other)
    with pytest.raises(InputError, match="--margin"):
        diff(system(3), system(3), margin=float("nan"))


@pytest.fixture
def generated(scripted):
    return lambda *rows: score(*scripted(rows, "answer", "textgen"))


def test_generated_text_is_nfc_exact_and_gated_by_distance(generated):
    old = generated({"text": "caf\u00e9", "phase": "cold"}, {"text": "it is yes", "phase": "cold"})
    new = generated({"text": "cafe\u0301", "phase": "cold"}, {"text": "it is Yes", "phase": "warm"})
    report = diff(old, new)
    (divergence,) = report.divergences
    assert (report.verdict, report.passed, report.wer_delta, report.outputs.distance) == (
        "diverged",
        False,
        None,
        0.25,
    )
    assert (divergence.position, divergence.baseline_phase, divergence.candidate_phase) == (6, "cold", "warm")
    assert [diff(old, new, max_distance=limit).passed for limit in (0.2, 0.25)] == [False, True]


def test_every_speed_figure_is_gated_and_a_null_one_fails(generated):
    def run(warm_s):
        return generated({"phase": "cold", "ttft_s": 10.0}, {"phase": "warm", "ttft_s": warm_s})

    def failing(report):
        return [gate.name.removeprefix("max_slowdown.") for gate in report.gates if not gate.passed]

    assert failing(diff(run(0.1), run(0.2), max_slowdown=1.1)) == ["warm_ttft"]
    assert failing(diff(run(0.1), run(None), max_slowdown=1.1)) == ["warm_ttft"]
    assert failing(diff(system(3), system(3), max_slowdown=1.1)) == ["latency"]


def test_speed_is_compared_over_samples_that_both_finished(scripted):
    old = score(*scripted([{"latency_s": 1}, {"latency_s": 3}, {"latency_s": 2}, {"latency_s": 90}]))
    new = score(
        *scripted([{"latency_s": 2}, {"latency_s": 7}, {"latency_s": 3}, {"text": None}], soc="Other")
    )
    report = diff(old, new)
    (latency,) = report.speed
    assert (latency.samples, latency.slowdown) == (3, 2)
    assert latency.ci95 is None
    assert [difference.path for difference in report.identity_differences] == ["hardware.soc"]


@pytest.mark.parametrize(
    "outputs", [("a b, c", "a b, c"), ("a b, c", "a b c"), ("a b, c", "a x, c"), ("a", None)]
)
def test_a_diff_in_reverse_gives_the_verdict_of_the_other_order(outputs):
    old, new = (
        score_pairs([("a b, c", text if n % 2 else "a b, c") for n in range(60)], language="en")
        for text in outputs
    )
    for one, other in ((old, new), (new, old)):
        quick, whole = reverse_diff(diff(one, other), one, other), diff(other, one)
        assert quick == replace(
            whole, divergences=[], outputs=replace(whole.outputs, distance=quick.outputs.distance)
        )
