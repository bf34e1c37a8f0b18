import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st
from rapidfuzz.distance import Levenshtein

from omnibench_scorer import score_pairs
from omnibench_scorer._normalizers import NORMALIZERS, _memo, exact_words, make_normalizer
from omnibench_spec import InputError

# (errors, total) of `none` words, `none` characters and `whisper` words, by jiwer and whisper-normalizer.
FIGURES = {
    "librispeech_test_clean.rnnt_baseline": ((1921, 52576), (3731, 281530), (1876, 53027)),
    "librispeech_test_clean.rnnt_biased": ((1480, 52576), (2956, 281530), (1446, 53027)),
    "voxpopuli150.whisper-base.en": ((633, 3226), (1947, 18547), (408, 3243)),
    "voxpopuli150.whisper-small.en": ((596, 3226), (1859, 18547), (370, 3243)),
    "earnings21_eval10.google": ((32043, 96681), (79280, 557511), (14180, 95853)),
    "earnings21_eval10.microsoft": ((34740, 96681), (86798, 557511), (12816, 95853)),
    "th_commonvoice7.google": ((963, 2502), (5312, 72200), (4023, 56416)),
    "th_commonvoice7.wav2vec2": ((824, 2502), (2031, 72200), (1436, 56416)),
}
EVERY_PATH = [(name, language) for name in ("standard", "whisper") for language in ("en", "de", "zh")]
EVERY_PATH += [("words", "en"), ("none", "en")]


@pytest.fixture(scope="module")
def normalizers():
    return [make_normalizer(name, language) for name, language in EVERY_PATH]


def totals(file, name, *, characters=False):
    if not (folder := os.environ.get("OMNIBENCH_TEST_DATA")):
        pytest.skip("OMNIBENCH_TEST_DATA is not set")
    normalizer = make_normalizer(name, "th" if file.startswith("th_") else "en")
    errors = total = 0
    for line in Path(folder, "transcripts", f"{file}.jsonl").read_bytes().splitlines():
        row = json.loads(line)
        ref, hyp = normalizer.words(row["ref"]), normalizer.words(row["hyp"])
        hyp = normalizer.respace(ref, hyp)
        if characters:
            ref, hyp = normalizer.characters(ref), normalizer.characters(hyp)
        errors += Levenshtein.distance(ref, hyp, score_hint=64)
        total += len(ref)
    return errors, total


@pytest.mark.parametrize("file", FIGURES)
def test_reference_figures(file):
    assert (totals(file, "none"), totals(file, "none", characters=True), totals(file, "whisper")) == FIGURES[
        file
    ]


@pytest.mark.parametrize("file", [file for file in FIGURES if not file.startswith("th_")])
def test_standard_stays_close_to_whisper_in_english(file):
    (errors, total), (whisper_errors, whisper_total) = totals(file, "standard"), FIGURES[file][2]
    assert errors <= 1.01 * whisper_errors
    assert total == pytest.approx(whisper_total, rel=0.03)


def test_standard_gives_the_published_thai_character_errors():
    assert totals("th_commonvoice7.wav2vec2", "standard", characters=True) == (2031, 72200)


def test_ids_are_versioned():
    assert [make_normalizer(name, "en").id for name in NORMALIZERS] == [
        "standard.v2",
        "whisper.v1",
        "leaderboard.v1",
        "words.v1",
        "none.v1",
    ]


def test_an_unknown_name_is_refused_with_the_choices():
    with pytest.raises(InputError, match=r"'basic'.*standard, whisper, leaderboard, words, none"):
        make_normalizer("basic", "en")


@pytest.mark.parametrize(
    ("tags", "text", "characters"),
    [
        ("en EN en-US en_us eng", "Two", "2"),
        ("tr TR-tr tur", "ILIK", "ılık"),
        ("zh zh-Hans cmn zho yue", "a b", "ab"),
    ],
)
def test_language_tags(tags, text, characters):
    for tag in tags.split():
        normalizer = make_normalizer("standard", tag)
        assert normalizer.characters(normalizer.words(text)) == characters


def test_words_and_none():
    assert make_normalizer("words", "en").words("Don't_stop: दिल 3.5") == [
        "don",
        "t",
        "stop",
        "दिल",
        "3",
        "5",
    ]
    none = make_normalizer("none", "en")
    assert none.words(" Don't\tstop. ") == ["Don't", "stop."]
    assert none.characters(["Don't", "stop."]) == "Don't stop."


def test_exact_words_keep_case_and_punctuation():
    assert exact_words("Cafe\u0301, OK?\n你好。WiFi") == ["Café,", "OK?", "你", "好", "。", "WiFi"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(text=st.text(st.characters(exclude_categories=())))
def test_any_text_gives_words_without_white_space(normalizers, text):
    for normalizer in normalizers:
        words = normalizer.words(text)
        assert " ".join(words).split() == words
        assert "".join(normalizer.characters(words).split()) == "".join(words)


def test_no_mixture_of_what_the_rules_look_at_raises(normalizers):
    pieces = (
        "a i o b and one two twenty hundred thousand million millions first second twenties half point oh double "
        "zero dollars cents pounds p per may o'clock negative st dr mm e mail No. Gen. it's 'd n't 's um "
        "0 1 5 05 20 100 1000 2020 th s m $ € % ° # ^ - - / / : : . . , , * ' [ ] < > ½ ² ⁄ ٣ 中 \u0301"
    )
    generator = random.Random(3)
    for _ in range(10_000):
        chosen = generator.choices(pieces.split(), k=generator.randint(1, 8))
        text = "".join(piece + generator.choice(["", " "]) for piece in chosen)
        for normalizer in normalizers[:3]:
            assert all(normalizer.words(text)), text


@pytest.mark.parametrize("unit", ["7", "one ", "oh ", "b ", "um ", "[", "(", "1,", "n't", "\u0301\u0323"])
def test_one_thing_repeated(normalizers, unit):
    for normalizer in normalizers:
        text = f"fox {unit * 20_000} ran"
        assert "".join(normalizer.words(text)).endswith("ran")


@pytest.mark.parametrize(("name", "language"), EVERY_PATH)
@pytest.mark.parametrize("unit", ["fox ", "7", "a", "(", "\u0301"], ids=ascii)
def test_one_thing_repeated_100_000_times_is_scored(name, language, unit):
    text = unit * 100_000
    result = score_pairs([(f"{text} we ran", f"{text} we sat")], language=language, normalizer=name)
    spelled_out = (name, language) == ("whisper", "zh")
    assert result.accuracy.wer.errors == (2 if spelled_out else 1)


def test_a_full_cache_starts_afresh(monkeypatch):
    monkeypatch.setattr(_memo, "MAX_ENTRIES", 10)
    memo = _memo.Memo(str.upper)
    assert [memo[f"a{number}"] for number in range(25)] == [f"A{number}" for number in range(25)]
    assert memo["a" * 1000] == "A" * 1000
    assert len(memo) == 5


def test_standard_imports_nothing_slow():
    script = (
        "import sys; from omnibench_scorer._normalizers import make_normalizer;"
        "make_normalizer('standard', 'en').words('It’s $5 (net).'); print(*sys.modules)"
    )
    modules = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    assert not {"regex", "whisper_normalizer.english"} & set(modules.split())


def test_goldens_freeze_every_id(tmp_path):
    goldens = Path(__file__).parents[3] / "fixtures" / "normalizers"
    if not goldens.is_dir():
        pytest.skip("the goldens are not part of this package")
    subprocess.run([sys.executable, goldens / "generate.py", tmp_path], check=True)
    made, frozen = (
        {f.name: f.read_bytes() for f in folder.glob("*.jsonl")} for folder in (tmp_path, goldens)
    )
    assert made == frozen
