import itertools

import pytest
from hypothesis import given, seed, settings, strategies as st

from omnibench_scorer import InputError, Pair, alignments, confusions, reference_set, rescore, score_pairs


def pairs(ref, hyp, markup="nist"):
    return [Pair(id="a", ref=ref, hyp=hyp, markup=markup)]


@pytest.mark.parametrize(
    ("ref", "hyp", "errors", "total"),
    [
        ("it is { alright / all right } now", "it is all right now", 0, 5),
        ("it is { alright / all right } now", "it is alright now", 0, 4),
        ("a { b / c / @ } d", "a d", 0, 2),
        ("a { b / c } d", "a x d", 1, 3),
        ("a (b) c", "a c", 0, 3),
        ("a (b) c", "a b c", 0, 3),
        ("a (b) c", "a x c", 1, 3),
        ("a { (b) c / d } e", "a c e", 0, 4),
        ("a (b) { c / d e }", None, 2, 3),
        ("(a)", "", 0, 1),
    ],
)
def test_nists_rules(ref, hyp, errors, total):
    wer = score_pairs(pairs(ref, hyp), language="en", normalizer="none").accuracy.wer
    assert (wer.errors, wer.total) == (errors, total)


def test_ways_are_compared_after_the_normalizer():
    result = score_pairs(pairs("Take { Twenty-one / a dozen } (Please)", "take 21"), language="en")
    assert (result.accuracy.wer.errors, result.accuracy.wer.total) == (0, 3)


def test_the_digest_covers_the_markup_and_nothing_of_the_hypothesis():
    one, other = (score_pairs(pairs("{ a / b } c", hyp), language="en") for hyp in ("a c", "b x"))
    assert one.scoring == other.scoring
    assert one.scoring.references_sha256 != reference_set(pairs("{ a / b } c", "", None)).sha256
    assert rescore(other, pairs("{ a / b } c", None)) == other


def test_alignments_show_the_reading_that_was_scored():
    given_pairs = pairs("{ red / blue } (big) cat", "blue hat")
    result = score_pairs(given_pairs, language="en")
    assert [word.ref for word in alignments(result, given_pairs, ["a"])["a"]] == ["blue", "cat"]
    assert [(each.ref, each.hyp) for each in confusions(result, given_pairs)] == [("cat", "hat")]


def test_broken_markup_is_refused():
    with pytest.raises(InputError, match="not closed"):
        score_pairs(pairs("{ a / b", "a"), language="en")


WAYS = st.lists(st.sampled_from("abc"), max_size=2).map(" ".join)


@seed(16)
@settings(deadline=None, database=None)
@given(st.lists(st.lists(WAYS, min_size=1, max_size=2), min_size=1, max_size=6))
def test_every_reading_of_a_reference_is_without_error(choices):
    ref = " ".join(f"{{ {' / '.join(way or '@' for way in ways)} }}" for ways in choices)
    readings = enumerate(map(" ".join, itertools.product(*choices)))
    every = [Pair(id=str(number), ref=ref, hyp=hyp, markup="nist") for number, hyp in readings]
    assert score_pairs(every, language="en", normalizer="none").accuracy.wer.errors == 0


@pytest.mark.parametrize("step", [1, 7])
def test_a_long_recording_is_without_error_too(step):
    ref = " ".join(
        f"w{n} {{ a{n} b{n} / c{n} / @ }} (d{n})" if n % step == 0 else f"w{n}" for n in range(2000)
    )
    said = (["a{0} b{0}", "c{0} d{0}", ""][n % 3] if n % step == 0 else "" for n in range(2000))
    hyp = " ".join(f"w{n} {words.format(n)}" for n, words in enumerate(said))
    assert score_pairs(pairs(ref, hyp), language="en", normalizer="none").accuracy.wer.errors == 0


def test_a_failure_is_found_although_most_of_its_words_were_optional():
    result = score_pairs(pairs("(a) (b) (c) d", None), language="en", normalizer="none")
    assert [finding.code for finding in result.findings] == ["failed_samples"]
    assert (result.counts.error, result.accuracy.causes.failed) == (1, 1)
