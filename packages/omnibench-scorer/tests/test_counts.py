import functools
import itertools
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import jiwer
import pytest
from hypothesis import given, settings, strategies as st

from omnibench_scorer import InputError, Pair, align, alignments, confusions, score_pairs, terms_in

TEXTS = st.lists(st.sampled_from(["a", "b", "ab", "ba", "é"]), max_size=9).map(" ".join)


def brute_force(left, right):
    @functools.cache
    def cost(i, j):
        if not i or not j:
            return i + j
        return min(cost(i - 1, j) + 1, cost(i, j - 1) + 1, cost(i - 1, j - 1) + (left[i - 1] != right[j - 1]))

    return cost(len(left), len(right))


@settings(derandomize=True, database=None, max_examples=300, deadline=None)
@given(st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=4))
def test_totals_equal_brute_force_and_jiwer_and_the_alignment(pairs):
    accuracy = score_pairs(pairs, language="en", normalizer="none").accuracy
    wer, sides = accuracy.wer, list(map(list, zip(*pairs, strict=True)))
    assert wer.errors == sum(brute_force(ref.split(), hyp.split()) for ref, hyp in pairs)
    assert accuracy.cer.errors == sum(brute_force(ref, hyp) for ref, hyp in pairs)
    for ours, theirs in (
        (wer, jiwer.process_words(*sides)),
        (accuracy.cer, jiwer.process_characters(*sides)),
    ):
        assert ours.errors == theirs.substitutions + theirs.deletions + theirs.insertions
        assert ours.total == theirs.hits + theirs.substitutions + theirs.deletions
    kinds = Counter(word.kind for pair in pairs for word in align(*pair, language="en", normalizer="none"))
    assert (kinds["substitution"], kinds["deletion"], kinds["insertion"]) == (
        wer.substitutions,
        wer.deletions,
        wer.insertions,
    )


def test_counts_are_pooled_and_never_clipped():
    result = score_pairs([("yes", "no no no"), ("", "thanks"), ("we left", None)], language="en")
    assert (result.accuracy.wer.errors, result.accuracy.wer.total, result.accuracy.wer.rate) == (6, 3, 2)
    assert [sample.edits.rate for sample in result.samples] == [3, None, 1]
    assert result.findings[0].code == "failed_samples"


def test_no_reference_words_give_no_rate():
    wer = score_pairs([("", "thanks"), ("", "")], language="en").accuracy.wer
    assert (wer.rate, wer.ci95, wer.errors) == (None, None, 1)


def test_terms_survive_up_to_their_count_and_inventions_cost_precision():
    pairs = [
        Pair(id="a", ref="C++ and c++ on New York", hyp="c++ and C# on new york", terms=["New York"]),
        Pair(id="b", ref="plain words", hyp="New York words"),
    ]
    terms = score_pairs(pairs, language="en", terms=["C++", "C#"]).accuracy.terms
    assert (terms.survived, terms.total, terms.invented, terms.precision) == (2, 3, 2, 0.5)
    assert [(term.term, term.missed, term.total) for term in terms.missed] == [("C++", 1, 2)]


def test_terms_in_a_text_come_once_each_in_its_order():
    found = terms_in(
        "Run nginx, then Visual Studio, then Redis and nginx.", ["Redis", "Visual Studio", "Go", "nginx"]
    )
    assert found == ["nginx", "Visual Studio", "Redis"]


def test_alignments_and_confusions_need_the_references_that_were_scored():
    pairs = [Pair(id="a", ref="the cat sat", hyp="a cat"), Pair(id="b", ref="the end", hyp="a end")]
    result = score_pairs(pairs, language="en")
    assert [(w.ref, w.hyp) for w in alignments(result, pairs, ["a"])["a"]] == [
        ("the", "a"),
        ("cat", "cat"),
        ("sat", None),
    ]
    assert [(c.ref, c.hyp, c.count) for c in confusions(result, pairs)] == [("the", "a", 2), ("sat", None, 1)]
    with pytest.raises(InputError, match="not the references"):
        confusions(result, pairs[:1])


@pytest.mark.parametrize(
    ("pairs", "options", "message"),
    [
        ([], {}, "0 pairs"),
        (["ab"], {}, "neither"),
        ([("a", float("nan"))], {}, "hypotheses"),
        ([("a", "\ud800")], {}, "surrogate"),
        ([("\ud800", "a")], {}, "surrogate"),
        ([("a" * 1_000_001, "a")], {}, "1000000"),
        ([Pair(id="x", ref="a", hyp="a")] * 2, {}, "Repeated: 'x'"),
        ([Pair(id="x", ref="a", hyp="a", terms="word")], {}, "terms"),
        ([Pair(id="/home/ann/a.wav", ref="a", hyp="a")], {}, "absolute path"),
        ([("a", "a")], {"terms": "word"}, "terms"),
        ([("a", "a")], {"language": "English"}, "language tag"),
        ([("a", "a")], {"normalizer": "odd"}, "odd"),
    ],
    ids=range(12),
)
def test_bad_input(pairs, options, message):
    with pytest.raises(InputError, match=message):
        score_pairs(pairs, **{"language": "en"} | options)


def test_order_and_threads_change_nothing():
    pairs = [Pair(id=str(n), ref=f"it's {n} o'clock", hyp=f"it is {n % 7}") for n in range(200)]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda n: score_pairs(pairs[n:] + pairs[:n], language="en"), range(8)))
    assert results == [results[0]] * 8


def test_very_long_texts_are_scored_if_alike_and_refused_if_unrelated():
    def text(letters):
        return " ".join(map("".join, itertools.islice(itertools.product(letters, repeat=6), 100_000)))

    long, other = text("bcdfghj"), text("qrstvwx")
    assert score_pairs([(long, long + " more")], language="en").accuracy.wer.errors == 1
    with pytest.raises(InputError, match="Check that they belong together"):
        score_pairs([(long, other)], language="en")
