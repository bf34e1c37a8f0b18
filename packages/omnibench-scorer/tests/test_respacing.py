import functools
import random

import pytest
from hypothesis import given, settings, strategies as st
from rapidfuzz.distance import Levenshtein

from omnibench_scorer import align, score_pairs
from omnibench_scorer._metrics.edits import count_edits, word_edits
from omnibench_scorer._normalizers import make_normalizer

ENGLISH = make_normalizer("standard", "en")


def errors(ref, hyp, normalizer=ENGLISH):
    (edits,) = count_edits([ref], [hyp], normalizer)
    return word_edits(edits)


def fewest_errors(expected, found):
    """Edit distance in which any run of words may match the word that it spells, tried exhaustively."""

    @functools.cache
    def cost(i, j):
        if not i or not j:
            return i + j
        options = [cost(i - 1, j) + 1, cost(i, j - 1) + 1, cost(i - 1, j - 1) + 1]
        options += [cost(i - 1, k) for k in range(j) if "".join(found[k:j]) == expected[i - 1]]
        options += [cost(k, j - 1) for k in range(i) if "".join(expected[k:i]) == found[j - 1]]
        return min(options)

    return cost(len(expected), len(found))


def with_mistakes(generator, compounds):
    """Two texts with the same compounds, each spaced at random, and some words dropped or added."""
    sides = [], []
    for parts in compounds:
        for side in sides:
            if generator.random() < 0.15:
                side.append(f"noise{generator.choice('qrst')}")
            if generator.random() < 0.85:
                side += parts if generator.random() < 0.5 else ["".join(parts)]
    return sides


def distinct_compounds(generator, count):
    names = [f"{first}{second}{third}" for first in "bcdfghjk" for second in "lmnpqrst" for third in "vwxz"]
    return [
        [name + end for end in "abc"[: generator.randint(1, 3)]] for name in generator.sample(names, count)
    ]


@pytest.mark.parametrize(("compounds", "trials"), [(8, 1000), (70, 20)])
def test_errors_agree_with_an_exhaustive_search(compounds, trials):
    generator = random.Random(1)
    differences = []
    for _ in range(trials):
        expected, found = with_mistakes(generator, distinct_compounds(generator, compounds))
        differences.append(len(ENGLISH.align(expected, found)[1]) - fewest_errors(expected, found))
    assert set(differences) == {0}


def test_a_joined_word_is_not_then_counted_as_one_wrong_word():
    pair = "bbc rose fast", "we saw b b c"
    assert errors(*pair) == 4
    assert sum(step.kind != "equal" for step in align(*pair, language="en")) == 4


WORDS = st.lists(st.sampled_from(["b", "c", "bb", "bc", "cb", "bbc", "x"]), max_size=30)


@settings(derandomize=True, database=None, max_examples=500, deadline=None)
@given(WORDS, WORDS, st.sampled_from([1, 1, 1, 20]))
def test_respacing_moves_only_spaces_and_never_adds_an_error(expected, found, repeats):
    expected, found = expected * repeats, found * repeats
    before = list(expected), list(found)
    respaced = ENGLISH.respace(expected, found)
    assert (expected, found) == before
    assert "".join(respaced) == "".join(found)
    counted = len(ENGLISH.align(expected, found)[1])
    assert counted <= Levenshtein.distance(expected, found)
    assert repeats > 1 or counted >= fewest_errors(expected, found)


@pytest.mark.parametrize("name", ["none", "words", "whisper"])
def test_other_normalizers_forgive_no_spacing(name):
    assert errors("the cash flow", "the cashflow", make_normalizer(name, "en")) == 2


def test_a_join_costs_no_word_and_no_character():
    for ref, hyp, total in [("our cash flow", "our cashflow", 3), ("our cashflow", "our cash flow", 2)]:
        accuracy = score_pairs([(ref, hyp)], language="en").accuracy
        assert (accuracy.wer.errors, accuracy.wer.total, accuracy.cer.errors) == (0, total, 0)


def test_a_join_is_found_among_errors():
    assert errors("we saw cash flow rise fast", "he sore the cashflow rose") == 5
    assert errors("we saw cash flow rise", "we saw " + "x " * 3000 + "cashflow rise") == 3000
    assert errors("we went into it and in to it", "we want in to it and into it") == 5


@pytest.mark.parametrize(
    ("ref", "hyp"),
    [("cashflow ", "cash flow "), ("555 ", "five five five "), ("1 ", "one "), ("bb ", "b b ")],
)
def test_a_long_text_of_nothing_but_joins(ref, hyp):
    assert errors(ref * 5000, hyp * 5000) == errors(hyp * 5000, ref * 5000) == 0


@pytest.mark.parametrize(("ref", "hyp"), [("5 ", "7 "), ("five ", "cash "), ("bb ", "x ")])
def test_two_long_loops_with_nothing_in_common(ref, hyp):
    assert errors(ref * 20_000, hyp * 20_000) == 20_000


@pytest.mark.parametrize(
    "unit",
    ["b", "a", "five", "7", "oh", "hundred", "million", "dollars", "$", "per cent", "o clock", "'s", "n't"],
)
def test_a_loop_costs_an_error_a_word(unit):
    assert errors("we left", "we left" + f" {unit}" * 200) == 200 * len(unit.split())


@pytest.mark.parametrize(
    ("ref", "loop"),
    [
        ("it rose", "point" + " five" * 200),
        ("it rose 2", "point" + " five" * 200),
        ("it took two", "and a half " * 70),
        ("it cost $5", "dollars " * 200),
        ("it cost five", "hundred " * 200),
        ("dial five", "oh " * 200),
        ("on the BBC", "b b c " * 70),
        ("call 5555", "five " * 200),
        ("at ten", "o'clock " * 200),
    ],
    ids=range(9),
)
def test_a_loop_that_goes_on_from_the_last_word(ref, loop):
    assert errors(ref, f"{ref} {loop}") >= len(loop.split()) - 2


def test_a_loop_of_decimals_costs_an_error_a_number():
    assert errors("it rose", "it rose" + " point five" * 100) == 100


def test_a_loop_of_thousands_groups_is_not_one_number():
    assert errors("es sind", "es sind" + " 100" * 200, make_normalizer("standard", "de")) == 200


# No two words of one kind form a number together.
KINDS = [
    "a b c d i k o s u x",
    "0 1 5 12 20 100 1984 3:30 2.5",
    "zero oh one two five nine eleven nineteen",
    "ten twenty fifty ninety",
    "first second third twelfth",
    "mg kg percent dollars euros cents degrees miles per",
    "cash flow cashflow the to day today no not in an",
    "a b o 7 250 one five twelve oh mg per cent minus may flow",
]
PERFECT = [
    ("we saw the cash flow", "we saw the cashflow"),
    ("it is on the BBC", "it is on the b b c"),
    ("it was 1984", "it was nineteen eighty four"),
    ("call five five five", "call 555"),
    ("take twenty", "take 20"),
    ("it costs $5", "it costs five dollars"),
    ("plan a", "plan A"),
    ("", ""),
]


def test_appended_words_cost_an_error_each():
    generator = random.Random(2)
    for _ in range(3000):
        ref, hyp = generator.choice(PERFECT)
        hyp = generator.choice([ref, hyp])
        pool = generator.choice([*KINDS, *hyp.split()[-1:]]).split()
        appended = generator.choices(pool, k=generator.choice([1, 2, 3, 5, 8, 40, 200]))
        assert errors(ref, " ".join([hyp, *appended])) >= len(appended) - 2, (ref, hyp, appended)
