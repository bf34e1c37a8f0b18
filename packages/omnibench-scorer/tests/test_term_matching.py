import json
import os
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st

from omnibench_scorer._metrics.term_matching import TermMatcher


@pytest.mark.parametrize(
    ("term", "text", "times"),
    [
        ("cat", "Cat, CAT! concatenate cats", 2),
        ("cat", "“cat” (cat) 'cat' **cat** _cat_ ...cat… cat—cat", 8),
        ("aunt", "my aunt's hat", 0),
        ("aunt's", "my AUNT’S hat, my aunts", 1),
        ("aunts", "my aunts' hats", 0),
        ("mornin", "this mornin' and", 0),
        ("cabin", "'the old man's cabin', ‘a cabin’ and 他说'cabin'", 3),
        ("LANDS' END", "at Lands’ End.", 1),
        ("C++", "C, C#, c++. (C++) C++17", 3),
        ("C#", "C, C#, c++", 1),
        ("C", "C, C#, c++", 1),
        ("a", "a+b", 1),
        ("Node.js", "Use node.js. Not node js or nodejs", 1),
        ("node", "node.js", 0),
        (".NET", "the net, (.net) and .NET. Not ASP.NET", 2),
        ("net", ".NET and...net", 1),
        ("U.S.", "the U.S. and us", 1),
        ("AT&T", "AT&T's rival at&t, at t", 1),
        ("GOLDMAN SACHS & CO", "Goldman Sachs & Co. or Goldman Sachs Co", 1),
        ("Coca-Cola", "coca cola, Coca‑Cola, cocacola", 2),
        ("New York", "new\tyork, New\nYork, newyork, new Yorker", 2),
        ("5", "5, -5, 5.5, 5,000, 15, 4-5 and $5.", 3),
        ("50%", "50 or 50% or 50 %", 2),
        ("café", "cafe\u0301 CAFÉ cafe", 2),
        ("Straße", "STRASSE", 1),
        ("İzmir", "izmir", 1),
        ("hyphen", "hy\u00adphen", 1),
        ("दिल", "दिल दाल दिल्ली दिल।", 2),
        ("北京", "我在北京，北 京很大", 2),
        ("WiFi", "打开wifi设置", 1),
        ("ガラス", "このカ\u3099ラスとカラス", 1),
        ("กรุงเทพ", "ไปกรุงเทพกัน", 1),
        ("ไม", "ไม่ไม้", 0),
        ("ha ha", "ha ha ha", 2),
    ],
)
def test_a_term_counts_when_whole_and_spelled_right(term, text, times):
    assert TermMatcher([term]).count(text) == ({term: times} if times else {})


def test_the_first_spelling_names_a_term():
    matcher = TermMatcher(["Coca-Cola", "coca cola", "...", ""])
    assert matcher.spelling("coca cola") == "Coca-Cola"
    assert matcher.spelling("...") is None
    assert matcher.count("COCA COLA ...") == {"Coca-Cola": 1}


WORDS = st.sampled_from("abc")


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.lists(WORDS, min_size=1, max_size=4), max_size=8), st.lists(WORDS, max_size=20))
def test_counts_equal_a_sliding_window(terms, words):
    expected = {
        " ".join(term): times
        for term in terms
        if (times := sum(words[start : start + len(term)] == term for start in range(len(words))))
    }
    assert TermMatcher(map(" ".join, terms)).count(" ".join(words)) == expected


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text())
def test_any_term_is_found_in_itself(term):
    matcher = TermMatcher([term])
    assert matcher.count(term) == ({term: 1} if matcher.spelling(term) else {})


def test_long_and_nested_phrases_in_a_long_text():
    nested = ["la " * length for length in range(1, 200)]
    counts = TermMatcher([*nested, "la " * 20_000 + "di"]).count("la " * 100_000)
    assert counts == {term: 100_000 - index for index, term in enumerate(nested)}


@pytest.mark.parametrize(("system", "survived"), [("baseline", 4950), ("biased", 5335)])
def test_published_librispeech_figures(system, survived):
    if not (folder := os.environ.get("OMNIBENCH_TEST_DATA")):
        pytest.skip("OMNIBENCH_TEST_DATA is not set")
    path = Path(folder, "transcripts", f"librispeech_test_clean.rnnt_{system}.jsonl")
    rows = [json.loads(line) for line in path.read_bytes().splitlines()]
    matcher = TermMatcher(term for row in rows for term in row["terms"])
    pairs = []
    for row in rows:
        said, heard = matcher.count(row["ref"]), matcher.count(row["hyp"])
        pairs += [
            (said.get(term, 0), heard.get(term, 0)) for term in set(map(matcher.spelling, row["terms"]))
        ]
    assert (sum(said for said, _ in pairs), sum(map(min, pairs))) == (5761, survived)
