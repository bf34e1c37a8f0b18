from operator import attrgetter

import pytest

from omnibench_scorer import Pair, score_pairs
from omnibench_scorer._normalizers import NORMALIZERS

three_counts = attrgetter("total", "survived", "invented")


def counts(terms, ref, hyp, name="standard", language="en", equivalents=()):
    """Total, survived and invented."""
    result = score_pairs(
        [(ref, hyp)], language=language, normalizer=name, terms=terms, equivalents=equivalents
    )
    (sample,) = result.samples
    return three_counts(sample.terms) if sample.terms else (0, 0, 0)


@pytest.mark.parametrize(
    ("term", "ref", "hyp", "expected"),
    [
        ("5 mg", "take 5 mg", "take five milligrams", (1, 1, 0)),
        ("5 mg", "take five milligrams", "take 5 mg", (1, 1, 0)),
        ("5 mg", "5 mg then five milligrams", "5mg then 5 mg", (2, 2, 0)),
        ("5 mg", "5 mg then 5 mg", "5 mg then more", (2, 1, 0)),
        ("5 mg", "take 5 mg", "take twenty five milligrams", (1, 0, 0)),
        ("5 mg", "take 9 mg", "take five milligrams", (0, 0, 1)),
        ("120 mg", "take 120 mg", "take one twenty milligrams", (1, 1, 0)),
        ("120 mg", "take 120 mg", "take one 20 mg", (1, 0, 0)),
        ("cash flow", "our cash flow", "our cashflow", (1, 1, 0)),
        ("cashflow", "our cash flow", "our cashflow", (1, 1, 0)),
        ("cash", "our cash flow", "our cashflow", (1, 1, 0)),
        ("cash", "our cashflow", "our cash flow", (0, 0, 0)),
        ("5", "dial 555", "dial five five five", (0, 0, 0)),
        ("BBC", "the b b c", "the BBC", (1, 1, 0)),
        ("BI", "maybe I will", "may b i will", (0, 0, 0)),
        ("atypical", "atypical case", "a typical case", (1, 0, 0)),
        (".NET", "use .NET for net sales", "use net for net sales", (1, 0, 0)),
        ("C++", "use C++", "use c plus plus", (1, 1, 0)),
        ("Redis", "use Redis", None, (1, 0, 0)),
    ],
)
def test_a_term_is_matched_raw_or_normalized(term, ref, hyp, expected):
    assert counts([term], ref, hyp) == expected


def test_a_normalizer_that_drops_signs_does_not_confuse_names():
    assert counts(["C++", "C#"], "use C++", "use C#", "words") == (1, 0, 1)


@pytest.mark.parametrize("name", NORMALIZERS)
def test_a_possessive_or_a_lost_sign_invents_no_term(name):
    assert counts(["Redis", "AS&I"], "the reddish log, has he said", "the Redis's log, as I said", name) == (
        0,
        0,
        0,
    )


def test_a_term_does_not_end_before_a_tone_mark():
    assert counts(["ไม"], "ไม", "ไม่", language="th") == (1, 0, 0)


@pytest.mark.parametrize("terms", [["5 mg", "five milligrams"], ["cashflow", "cash flow"]])
def test_two_writings_of_a_term_count_once(terms):
    assert counts(terms, f"the {terms[0]}", f"the {terms[1]}") == (1, 1, 0)


@pytest.mark.parametrize("name", NORMALIZERS)
def test_equivalents_are_one_term(name):
    groups = [["Kubernetes", "K8s"], ["Fed", "Fed board"]]
    for terms in (["Kubernetes"], ["K8s", "Kubernetes"]):
        assert counts(terms, "use Kubernetes or K8s", "use k8s, or k8s.", name, "en", groups) == (2, 2, 0)
    assert counts(["Fed board"], "the Fed board met", "the Fed met", name, "en", groups) == (1, 1, 0)


def test_each_sample_has_counts_and_they_sum_to_the_pooled_ones():
    pairs = [
        Pair(id="a", ref="use Redis and Redis", hyp="use Redis"),
        Pair(id="b", ref="no terms", hyp="no Redis"),
        Pair(id="c", ref="nginx", hyp="nginx", terms=["nginx"]),
    ]
    result = score_pairs(pairs, language="en", terms=["Redis"])
    assert [three_counts(sample.terms) for sample in result.samples] == [(2, 1, 0), (0, 0, 1), (1, 1, 0)]
    terms = result.accuracy.terms
    assert (terms.total, terms.survived, terms.invented) == (3, 2, 1)
