"""Punctuation and casing."""

import random

import pytest
from msgspec.structs import astuple

from omnibench_scorer import Pair, diff, score, score_pairs
from omnibench_scorer._metrics.writing import codes

SENTENCE = "Well, Anna moved the small services to Oslo. Did you know?"


def accuracy(reference, output, language="en"):
    return score_pairs([(reference, output)], language=language).accuracy


def spoken(outputs, references=None):
    return score_pairs(zip(references or [SENTENCE] * len(outputs), outputs, strict=True), language="en")


def bare(text):
    return "".join(each for each in text if each not in ",.?")


@pytest.mark.parametrize(
    ("language", "reference", "output", "counts"),
    [
        ("en", "Yes, I know. Do you?", "Yes I know, do you?", (1, 1, 1, 0)),
        ("en", "Well, we left.", "Well we, left.", (1, 0, 1, 1)),
        ("en", "It costs 3.5 dollars.", "It costs three point five dollars.", (1, 0, 0, 0)),
        ("en", "Pay $1,200.50 or .5% by 3:30.", "Pay twelve hundred or half by three thirty.", (1, 0, 0, 0)),
        ("en", "In 2019, 2020 and 2021.", "In 2019 2020 and 2021", (0, 0, 2, 0)),
        (
            "en",
            "Dr. J. Lee of the U.S. Army has a Ph.D. too.",
            "Doctor J Lee of the US Army has a PhD too.",
            (1, 0, 0, 0),
        ),
        ("en", "We went to the U.S. Then home.", "We went to the US. Then home.", (2, 0, 0, 0)),
        ("en", "We went to the US. Then home.", "We went to the U.S. Then home.", (2, 0, 0, 0)),
        ("en", "Pens, etc., at 5 p.m.", "Pens, et cetera, at 5 PM.", (3, 0, 0, 0)),
        ("en", "No. It is No. 5.", "No it is number five.", (1, 0, 1, 0)),
        ("en", "So do I. Go.", "So do I go.", (1, 0, 1, 0)),
        ("en", "It's the dogs' well-known “bowl”.", "Its the dogs well known bowl.", (1, 0, 0, 0)),
        ("en", "See example.com on .NET today.", "See example dot com on dot net today.", (1, 0, 0, 0)),
        ("en", "We left. Then, rain.", "We left.Then,rain.", (3, 0, 0, 0)),
        ("en", "Wait... no!!! So . . . yes", "Wait… no! So... yes", (3, 0, 0, 0)),
        ("en", "Yes [laughs, coughs] we did.", "<|0.00|> Yes we did .", (1, 0, 0, 0)),
        ("en", "Yes, we did.", None, (0, 0, 2, 0)),
        (
            "de",
            "Am 3. Oktober z. B. kostet es 1.000,50 Euro.",
            "Am dritten Oktober zum Beispiel kostet es viel.",
            (1, 0, 0, 0),
        ),
        ("de", "Es war 1990. Dann nicht.", "Es war 1990 dann nicht.", (1, 0, 1, 0)),
        ("fr", "Oui\u202f! L’eau est là\xa0?", "Oui! L'eau est là?", (2, 0, 0, 0)),
        ("es", "¿Vienes, Sra. Ruiz? ¡Sí!", "Vienes, señora Ruiz? ¡Sí!", (4, 0, 1, 0)),
        ("zh", "你好，世界。好吗？", "你好,世界.好吗?", (3, 0, 0, 0)),
        ("zh", "苹果、梨，共3.5元。", "苹果，梨共，三点五元。", (1, 1, 1, 1)),
        ("zh", "好……“是”！！", "好...是!", (2, 0, 0, 0)),
        ("zh", "有3，4个。", "有3 4个。", (1, 0, 1, 0)),
        ("ja", "はい、「そう」です。本当？", "はい，そうです。本当。", (2, 1, 0, 0)),
        ("ar", "نَعَمْ، السعر ٣٫٥؛ لماذا؟", "نعم, السعر 3.5 لماذا?", (2, 0, 1, 0)),
        ("hi", "डॉ. राम आए। क्यों, कब?", "डॉक्टर राम आए | क्यों कब?", (2, 0, 1, 0)),
        ("ko", "네. 알아요.", "네 알아요.", (1, 0, 1, 0)),
        ("el", "Ναι, γιατί;", "Ναι, γιατί?", (2, 0, 0, 0)),
    ],
)
def test_marks_are_correct_substituted_deleted_or_inserted(language, reference, output, counts):
    rate, *found = astuple(accuracy(reference, output, language).punctuation)
    assert tuple(found) == counts and rate == sum(counts[1:]) / sum(counts)


@pytest.mark.parametrize(
    ("language", "reference", "output", "counts"),
    [
        ("en", "Anna went to Oslo", "anna went to Bergen", (1, 3)),
        ("en", "The iPhone, by NASA.", "the IPhone by Nasa", (3, 4)),
        ("en", "The U.S. café isn’t well-known", "The US cafe isn't well known", (0, 6)),
        ("de", "Die Straße ist lang", "Die Strasse ist Lang", (1, 4)),
        ("tr", "Irmak ile İzmir", "ırmak ile izmir", (2, 3)),
    ],
)
def test_casing_counts_right_words_in_the_wrong_case(language, reference, output, counts):
    assert astuple(accuracy(reference, output, language).casing) == (counts[0] / counts[1], *counts)


@pytest.mark.parametrize(
    "references",
    [
        ["IT'S 3.5 <unk> MR. LEE SAID"],
        ["it's a well-known [NOISE] u.s. firm"],
        ["we moved the small services over"] * 200 + ["One stray line."],
    ],
)
def test_plain_references_give_neither_figure(references):
    result = spoken([SENTENCE] * len(references), references)
    assert result.accuracy.punctuation is result.accuracy.casing is result.samples[0].punctuation is None


def test_each_language_is_judged_by_its_own_references():
    pairs = [
        Pair(id="a", ref="wir gehen", hyp="Wir gehen.", language="de"),
        Pair(id="b", ref="We go.", hyp="We go."),
    ]
    result = score_pairs(pairs, language="en")
    assert result.accuracy.punctuation.rate == result.accuracy.casing.rate == 0
    assert [sample.casing is None for sample in result.samples] == [True, False]


def test_a_run_has_both_figures(scripted):
    found = score(*scripted([{"ref": "Yes, Anna.", "text": "yes, Anna"}])).accuracy
    assert (found.punctuation.rate, found.casing.rate) == (0.5, 0.5)


def test_long_texts_and_a_full_table_of_words_change_no_count(monkeypatch):
    rng = random.Random(1)
    words = [f"{first}{n}x{mark}" for first in "wW" for n in range(50) for mark in ("", "", "", ",", ".")]
    references = [rng.choices(words, k=300) for _ in range(8)]
    outputs = [
        [rng.choice([word] * 5 + [word.lower(), bare(word), "", "so, so"]) for word in text]
        for text in references
    ]
    texts = [list(map(" ".join, side)) for side in (outputs, references)]
    plain = spoken(*texts)
    monkeypatch.setattr(codes, "_LONG_TEXT", 1)
    monkeypatch.setattr(codes, "_MOST_WORDS", 1)
    assert spoken(*texts) == plain and plain.accuracy.punctuation.deletions


@pytest.mark.parametrize(("gate", "spoil"), [("punctuation", bare), ("casing", str.lower)])
def test_losing_all_marks_or_capitals_is_neither_identical_nor_a_pass(gate, spoil):
    old, new = spoken([SENTENCE] * 20), spoken([spoil(SENTENCE)] * 20)
    report = diff(old, new)
    assert (report.verdict, report.outputs.identical) == ("regressed", 0)
    assert [each.name for each in report.gates if not each.passed] == [gate]
    assert diff(old, new, ignore=[gate]).verdict == "within_margin"
    assert diff(new, old).better
    assert diff(spoken([SENTENCE]), spoken([spoil(SENTENCE)])).verdict == "inconclusive"


def test_one_lost_comma_passes():
    report = diff(spoken([SENTENCE] * 20), spoken([SENTENCE.replace(",", "")] + [SENTENCE] * 19))
    assert (report.verdict, report.passed, len(report.divergences)) == ("within_margin", True, 1)


def test_a_diff_says_when_the_references_cannot_judge_punctuation():
    old, new = (spoken([output], ["yes we did"]) for output in ("Yes, we did.", "Yes we did"))
    assert "no punctuated references" in diff(old, new).reason
    assert diff(old, old).reason == "Every output matches."


def test_punctuated_references_are_seen_where_they_take_turns_with_bare_ones():
    pairs = [("so we go", "so we go"), ("So, we go.", "so we go")] * 200
    accuracy = score_pairs(pairs, language="en").accuracy
    assert accuracy.punctuation.deletions == 400 and accuracy.casing.errors == 200
