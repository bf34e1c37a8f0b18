import itertools
import json
import random
import re
from pathlib import Path

import pytest

from omnibench_scorer import score_pairs
from omnibench_scorer._metrics.edits import count_edits, word_edits
from omnibench_scorer._normalizers import is_number_word, make_normalizer
from omnibench_scorer._normalizers._folding import SELF_FOLDING, Folder

DATA = Path(__file__).parent / "data"
CASES = [json.loads(line) for line in (DATA / "normalizer_cases.jsonl").read_bytes().splitlines()]
SECTIONS = [
    section
    for name in ("normalizer_writings.txt", "normalizer_languages.txt")
    for section in (DATA / name).read_text(encoding="utf-8").split("\n## ")[1:]
]

SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"


@pytest.fixture(scope="module")
def english():
    return make_normalizer("standard", "en")


def errors(normalizer, ref, hyp):
    (edits,) = count_edits([ref], [hyp], normalizer)
    return word_edits(edits)


def say(number, conjunction=""):
    """The number in words, by a route that shares nothing with the normalizer."""
    for size, name in ((10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if number >= size:
            count, rest = divmod(number, size)
            tail = f" {conjunction if rest < 100 else ''} {say(rest, conjunction)}" if rest else ""
            return f"{say(count, conjunction)} {name}{tail}"
    if number < 20:
        return SMALL.split()[number]
    return TENS.split()[number // 10 - 2] + (f"-{say(number % 10)}" if number % 10 else "")


def say_pair(high, low):
    return f"{say(high)} {'oh' if low < 10 else ''} {say(low)}"


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_cases(case):
    normalizer = make_normalizer("standard", case["language"])
    assert (errors(normalizer, case["ref"], case["hyp"]) == 0) == case["same"]


@pytest.mark.parametrize("section", SECTIONS, ids=lambda section: section.partition("\n")[0])
def test_writings(section):
    heading, *lines = section.strip().split("\n")
    normalizer = make_normalizer("standard", heading.split()[0])
    for line in lines:
        line = re.sub(r"\\u(....)", lambda escape: chr(int(escape[1], 16)), line)
        texts = re.split(" == | =/= ", line)
        assert len(texts) > 1
        for ref, hyp in itertools.permutations(texts, 2):
            assert (errors(normalizer, ref, hyp) == 0) == (" == " in line), (ref, hyp)


def test_cardinals(english):
    generator = random.Random(1)
    sparse = ("".join(generator.choices("0001259", k=generator.randint(4, 12))) for _ in range(2000))
    for number in [*range(2, 1200), *(int(digits) + 2 for digits in sparse)]:
        with_commas = re.sub(r"(illion|thousand) +(?=\S+ (hundred|thousand|\w+illion))", r"\1, ", say(number))
        for text in (say(number), say(number, "and"), with_commas, f"{number:,}"):
            assert english.respace([str(number)], english.words(text)) == [str(number)], text


def test_years_times_and_prices(english):
    for low in range(1, 100):
        for century in (17, 19, 20):
            assert errors(english, f"in {century}{low:02}", f"in {say_pair(century, low)}") == 0
        assert errors(english, f"{say(low)} dollars and {say(low)} cents", f"${low}.{low:02}") == 0
    for hour in range(1, 24):
        for minute in range(1, 60):
            assert errors(english, say_pair(hour, minute), f"{hour}:{minute:02}") == 0
            assert errors(english, f"{hour}{minute:02}", f"{hour}:{minute:02}") == 1


def test_digit_strings(english):
    generator = random.Random(2)
    for _ in range(1000):
        digits = "".join(generator.choices("00123456789", k=generator.randint(3, 11)))
        spoken = " ".join(say(int(digit)) for digit in digits)
        assert errors(english, digits, spoken) == errors(english, f"0.{digits}", f"point {spoken}") == 0
        assert errors(english, spoken.replace("zero", "oh"), digits) == 0 or digits == "000"


@pytest.mark.parametrize(
    ("ref", "hyp", "wrong", "total"),
    [
        ("call 555-0142", "call five five five oh one four three", 4, 3),
        ("pick 5, 12, 19, 23", "pick 5, 12, 90, 23", 1, 5),
        ("in 2018, 2019, 2020", "in 2008, 2019, 2021", 2, 4),
        ("in 2019, 25 came", "in 2019 about 25 came", 1, 4),
        ("go", "go" + " two" * 400, 400, 1),
        ("in 1984", "in nineteen eighty five", 2, 2),
        ("in nineteen eighty four", "in 1985", 2, 3),
        ("in nineteen eighty four", "in nineteen eighty five", 1, 3),
        ("the BBC", "the b b d", 3, 2),
        ("the b b c", "the b b d", 1, 4),
    ],
)
def test_the_cost_of_one_wrong_piece(ref, hyp, wrong, total):
    wer = score_pairs([(ref, hyp)], language="en").accuracy.wer
    assert (wer.errors, wer.total) == (wrong, total)


def test_characters_that_skip_folding_would_not_be_changed_by_it():
    characters = re.findall(f"[{SELF_FOLDING}]", "".join(map(chr, range(0x10000))))
    assert Folder("zh").fold(" ".join(characters)).split() == characters


def test_the_words_that_are_compared(english):
    assert english.words("Mr. Lee's forty-two seats cost $5.") == [
        "mister",
        "lee's",
        "42",
        "seats",
        "cost",
        "5",
        "dollars",
    ]


def test_numbers_can_be_told_from_other_words(english):
    words = english.words("Someone won one of 555-0142 at 3:30 in nineteen eighty four, or forty-two tenants")
    numbers = ["one", "555-", "0142", "3:30", "nineteen", "eighty-four", "42"]
    assert list(filter(is_number_word, words)) == numbers
    assert {type(word) for word in words} == {str}


@pytest.mark.parametrize(
    ("language", "text", "words", "characters"),
    [
        ("zh", "打开 WiFi 2024。", ["打", "开", "wifi", "2024"], "打开wifi2024"),
        ("th", "น้ำ ดี", ["น", "้", "ำ", "ด", "ี"], "น้ำดี"),
        ("en", "open 微信 now please", ["open", "微", "信", "now", "please"], "open微信now please"),
        ("hi", "यह घर।", ["यह", "घर"], "यह घर"),
        ("ko", "안녕 하세요", ["안녕", "하세요"], "안녕 하세요"),
    ],
)
def test_words_and_characters_by_script(language, text, words, characters):
    normalizer = make_normalizer("standard", language)
    assert normalizer.words(text) == words
    assert normalizer.characters(words) == characters


@pytest.mark.parametrize(
    ("said", "written", "same"),
    [
        ("half a million people", "500,000 people", True),
        ("a half billion dollars", "$500 million", True),
        ("two and a half million", "2.5 million", True),
        ("half a million", "1,000,000", False),
        ("half a day", "half a day", True),
    ],
)
def test_half_of_a_million_is_read(said, written, same):
    assert (score_pairs([(said, written)], language="en").accuracy.wer.errors == 0) == same
