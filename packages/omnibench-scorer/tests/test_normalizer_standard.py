import json
import random
import re
from pathlib import Path

import pytest

from omnibench_scorer import score_pairs
from omnibench_scorer._normalizers import make_normalizer
from omnibench_scorer._normalizers._folding import SELF_FOLDING, Folder

DATA = Path(__file__).parent / "data"
CASES = [json.loads(line) for line in (DATA / "normalizer_cases.jsonl").read_bytes().splitlines()]
SECTIONS = (DATA / "normalizer_writings.txt").read_text(encoding="utf-8").split("\n## ")[1:]

SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"


@pytest.fixture(scope="module")
def english():
    return make_normalizer("standard", "en").words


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
    words = make_normalizer("standard", case["language"]).words
    assert (words(case["ref"]) == words(case["hyp"])) == case["same"]


@pytest.mark.parametrize("section", SECTIONS, ids=lambda section: section.partition("\n")[0])
def test_writings(section):
    heading, *lines = section.strip().split("\n")
    words = make_normalizer("standard", heading.split()[0]).words
    for line in lines:
        line = re.sub(r"\\u(....)", lambda escape: chr(int(escape[1], 16)), line)
        texts = re.split(" == | =/= ", line)
        results = [" ".join(words(text)) for text in texts]
        assert len(texts) > 1
        assert len(set(results)) == (1 if " == " in line else len(texts)), (line, results)


def test_cardinals(english):
    generator = random.Random(1)
    sparse = ("".join(generator.choices("0001259", k=generator.randint(4, 12))) for _ in range(2000))
    for number in [*range(2, 1200), *(int(digits) + 2 for digits in sparse)]:
        with_commas = re.sub(r"(illion|thousand) +(?=\S+ (hundred|thousand|\w+illion))", r"\1, ", say(number))
        for text in (say(number), say(number, "and"), with_commas, f"{number:,}"):
            assert english(text) == [str(number)], text


def test_years_times_and_prices(english):
    for low in range(1, 100):
        for century in (17, 19, 20):
            assert english(f"in {say_pair(century, low)}") == ["in", f"{century}{low:02}"]
        assert english(f"{say(low)} dollars and {say(low)} cents") == english(f"${low}.{low:02}")
    for hour in range(1, 24):
        for minute in range(1, 60):
            assert english(say_pair(hour, minute)) == english(f"{hour}:{minute:02}")


def test_digit_strings(english):
    generator = random.Random(2)
    for _ in range(1000):
        digits = "".join(generator.choices("00123456789", k=generator.randint(3, 11)))
        spoken = " ".join(say(int(digit)) for digit in digits)
        assert english(spoken) == [digits]
        assert english(spoken.replace("zero", "oh")) == [digits] or digits == "000"


@pytest.mark.parametrize(
    ("ref", "hyp", "errors", "total"),
    [
        ("call 555-0142", "call five five five oh one four three", 1, 2),
        ("pick 5, 12, 19, 23", "pick 5, 12, 90, 23", 1, 2),
        ("in 2018, 2019, 2020", "in 2008, 2019, 2021", 2, 4),
        ("in 2019, 25 came", "in 2019 about 25 came", 1, 4),
        ("go", "go" + " two" * 400, 10, 1),
    ],
)
def test_errors_among_numbers_in_a_row(ref, hyp, errors, total):
    wer = score_pairs([(ref, hyp)], language="en").accuracy.wer
    assert (wer.errors, wer.total) == (errors, total)


def test_characters_that_skip_folding_would_not_be_changed_by_it():
    characters = re.findall(f"[{SELF_FOLDING}]", "".join(map(chr, range(0x10000))))
    assert Folder("zh").fold(" ".join(characters)).split() == characters


def test_the_words_that_are_compared(english):
    assert english("Mr. Lee's forty-two seats cost $5.") == [
        "mister",
        "lee's",
        "42",
        "seats",
        "cost",
        "5",
        "dollars",
    ]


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
