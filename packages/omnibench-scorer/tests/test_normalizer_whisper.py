import itertools
import random

import pytest
from msgspec.structs import replace
from whisper_normalizer.basic import BasicTextNormalizer
from whisper_normalizer.english import EnglishTextNormalizer

from omnibench_scorer import InputError, check_normalizer, is_outdated, rescore, score_pairs
from omnibench_scorer._normalizers import make_normalizer

# Whatever a rule of the library looks at, and some words that none does.
PIECES = (
    "fox Colour archaeology x The and a half and_a_half one two twenty hundred million first sixes oh o point "
    "double minus plus per cent percent dollars cents pounds 0 1 7 20 1.5 1,000 0.50 ½ ٣ st nd th s um uh mm "
    "mhm won't can't don it's he'd been gone got done 's 't 'am ma n y'all i'ma gonna kinda cause Mr St gen "
    "' ’ . .. , ? - % $ ¢ € [ ] < > ( ) { é ß İ Σ \u0301 \u200d 中 น้ำ ｶﾞ"
)
GAPS = [" "] * 8 + ["", "", "  ", "\n", "\t", "\x1c", "\x1d", "\xa0", ", ", ". "]


def random_texts(count):
    generator = random.Random(7)
    pieces = [piece.replace("_", " ") for piece in PIECES.split()] + ["fox"] * 20
    for _ in range(count):
        chosen = generator.choices(pieces, k=generator.randrange(10))
        text = "".join(piece + generator.choice(GAPS) for piece in chosen)
        yield text.strip() if generator.random() < 0.7 else text


def test_english_equals_the_library_less_its_four_added_rules():
    library = EnglishTextNormalizer()
    for word in ("kinda", "sorta", "dunno", "cause"):
        del library.replacers[rf"\b{word}\b"]
    normalizer = make_normalizer("whisper", "en-GB")
    for text in random_texts(6000):
        assert normalizer.words(text) == library(text).split(), repr(text)


@pytest.mark.parametrize(("language", "split_letters"), [("de", False), ("zh", True), ("th", True)])
def test_other_languages_equal_the_basic_normalizer(language, split_letters):
    library = BasicTextNormalizer(split_letters=split_letters)
    normalizer = make_normalizer("whisper", language)
    for text in random_texts(3000):
        assert normalizer.words(text) == library(text).split(), repr(text)


def test_digits_that_crash_the_library_are_kept():
    assert "".join(make_normalizer("whisper", "en").words("7" * 5000)) == "7" * 5000


@pytest.mark.parametrize(
    ("language", "ref", "hyp", "wrong", "total"),
    [
        ("ja", "今日は晴れです。", "今日 は 雨です", 2, 7),
        ("zh-TW", "打開WiFi", "打开 wifi", 1, 6),
        ("th", "ไปมา", "ไป นา", 1, 4),
        ("km", "កខ គ", "កខង", 1, 3),
        ("ko", "가 나", "가나", 1, 3),
    ],
)
def test_cer_counts_spaces_only_where_the_script_has_them(language, ref, hyp, wrong, total):
    cer = score_pairs([(ref, hyp)], language=language, normalizer="whisper").accuracy.cer
    assert (cer.errors, cer.total) == (wrong, total)


@pytest.mark.parametrize(
    ("language", "today"), [("en", "whisper.v1"), ("de", "whisper.v1"), ("ja", "whisper.v2")]
)
def test_only_results_in_unspaced_scripts_are_outdated(language, today):
    pairs = [("a b", "a c")]
    result = score_pairs(pairs, language=language, normalizer="whisper")
    stored = replace(result, scoring=replace(result.scoring, normalizer="whisper.v1"))
    assert is_outdated(stored) == (today != "whisper.v1")
    assert rescore(stored, pairs).scoring.normalizer == today


def test_leaderboard_equals_whisper_where_none_of_its_changes_applies():
    ours, whisper, compared = make_normalizer("leaderboard", "en"), make_normalizer("whisper", "en"), 0
    for text in random_texts(6000):
        words = whisper.words(text)
        letters = any(len(one) == len(other) == 1 for one, other in itertools.pairwise(words))
        if not (letters or "'s" in text or "archaeology" in text):
            assert ours.words(text) == words, repr(text)
            compared += 1
    assert compared > 3000


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Ah, hm, get 'em, um, huh?", "get"),
        ("It's Anna's, that's been let's", "it is anna s that has been let us"),
        ("All right, O.K., ok, et cetera", "alright okay okay etc"),
        ("Wi-Fi e-mail at 5 a.m.", "wifi email at 5 am"),
        ("the B. B. C. and a b c, am I a u s 5 g", "the bbc and abc am iaus5g"),
        ("a b or i a", "a b or i a"),
        ("archaeology colour", "archeology color"),
    ],
)
def test_the_leaderboards_own_rules(text, words):
    assert make_normalizer("leaderboard", "en").words(text) == words.split()


def test_leaderboard_merges_any_compound_and_keeps_the_references_total():
    pairs = [("a typical white paper", "atypical whitepaper"), ("nowhere 1020", "now here 10 20")]
    wer = score_pairs(pairs, language="en-US", normalizer="leaderboard").accuracy.wer
    assert (wer.errors, wer.total) == (0, 6)


def test_leaderboard_refuses_other_languages_before_a_run(scripted):
    manifest, _, _ = scripted([{}])
    check_normalizer("leaderboard", manifest)
    with pytest.raises(InputError, match="is for English, and some text is in 'de'"):
        check_normalizer(
            "leaderboard", replace(manifest, samples=[replace(manifest.samples[0], language="de")])
        )
