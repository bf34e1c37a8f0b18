"""`standard` outside English, as a whole. Its single rules are in data/normalizer_languages.txt."""

import random
import subprocess
import sys

import msgspec
import pytest
from unicode_rbnf import RbnfEngine

from omnibench_scorer import align, alignments, confusions, sample_causes, score_pairs
from omnibench_scorer._normalizers import make_normalizer
from omnibench_scorer._normalizers._world._usage import _table
from omnibench_spec import Pair

LANGUAGES = [name for name in RbnfEngine.get_supported_languages() if not name.startswith("en")]


def counts(ref, hyp, language, **options):
    accuracy = score_pairs([(ref, hyp)], language=language, **options).accuracy
    return accuracy.wer.errors, accuracy.wer.total, accuracy.cer.errors


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_number_in_words_matches_its_digits_and_no_others(language):
    generator, engine = random.Random(language), RbnfEngine.for_language(language)
    numbers = [*range(21), *(generator.randrange(20, 10 ** generator.randint(2, 6)) for _ in range(60))]
    said = [engine.format_number(number).text for number in numbers]

    def errors(pairs):
        result = score_pairs([(f"xx {ref} yy", f"xx {hyp} yy") for ref, hyp in pairs], language=language)
        return [sample.edits.rate for sample in result.samples]

    assert not any(errors(zip(said, numbers, strict=True)))
    assert not any(errors(zip(numbers, said, strict=True)))
    assert all(errors(zip(said, [number + 1 for number in numbers], strict=True)))
    assert all(errors(zip(said[1:], [number * 10 for number in numbers[1:]], strict=True)))


@pytest.mark.parametrize(
    ("language", "ref", "hyp", "expected"),
    [
        ("es", "tiene treinta y cinco años", "tiene 35 años", (0, 5, 0)),
        ("es", "tiene treinta y cinco años", "tiene 36 años", (3, 5, 15)),
        ("es", "tiene treinta y cinco años", "tiene treinta y seis años", (1, 5, 5)),
        ("es", "tiene 35 años", "tiene treinta y cinco anos", (1, 3, 1)),
        ("fr", "dix pour cent", "10 pour sans", (1, 3, 3)),
        ("zh", "我们一起走", "我們一齊走", (1, 5, 1)),
        ("de", "am 3. Mai", "am 4 Mai", (1, 3, 1)),
    ],
)
def test_the_total_is_the_references_own_and_a_reading_costs_no_character(language, ref, hyp, expected):
    assert counts(ref, hyp, language) == expected


@pytest.mark.parametrize("filler", ["", "y luego"])
def test_a_long_row_of_numbers(filler):
    say = RbnfEngine.for_language("es").format_number
    ref = f" {filler} ".join(say(number).text for number in range(500))
    hyp = f" {filler} ".join(f"{number}," for number in range(500))
    assert counts(ref, hyp, "es")[0] == counts(hyp, ref, "es")[0] == 0


@pytest.mark.parametrize(
    ("language", "ref", "hyp", "numbers"),
    [
        ("de", "es kamen dreihundertzwanzig Gäste", "es kamen dreihundertdreißig Leute", 1),
        ("de", "da ist ein Hund", "da ist kein Hund", 0),
        ("it", "tu sei qui", "tu sai qui", 0),
        ("pl", "to jest ten dom", "to jest tam dom", 0),
        ("zh", "我们来了十四个人", "我们来了十五个人", 1),
        ("zh", "我们一起走", "我们以起走", 0),
    ],
)
def test_errors_in_numbers_are_told_in_the_rows_language(language, ref, hyp, numbers):
    pairs = [Pair(id="a", ref=ref, hyp=hyp, language=language)]
    result = score_pairs(pairs, language="en")
    assert result.accuracy.causes.numbers == numbers
    steps = alignments(result, pairs, ["a"])["a"]
    assert sample_causes(result.samples[0], result.scoring, steps) == ["numbers"] * numbers


@pytest.mark.parametrize("term", ["5 mg", "fünf Milligramm"])
@pytest.mark.parametrize("ref", ["nimm 5 mg", "nimm fünf Milligramm"])
@pytest.mark.parametrize(("hyp", "survived"), [("nimm 5mg", 1), ("nimm fünf Milligramm", 1), ("nimm 5 g", 0)])
def test_a_term_survives_in_words_or_digits(term, ref, hyp, survived):
    terms = score_pairs([(ref, hyp)], language="de", terms=[term]).accuracy.terms
    assert (terms.total, terms.survived, terms.invented) == (1, survived, 0)


@pytest.mark.parametrize(
    ("language", "term", "hyp", "survived"),
    [
        ("fr", "5 mg", "prenez cinq milligrammes", 1),
        ("fr", "5 mg", "prenez vingt-cinq milligrammes", 0),
        ("fr", "5 mg", "à vingt, cinq milligrammes", 1),
        ("es", "5 mg", "treinta y cinco miligramos", 0),
        ("es", "5 mg", "ciento cinco miligramos", 0),
        ("es", "sala 30", "sala treinta y cinco", 0),
        ("zh", "5毫克", "服用五毫克", 1),
        ("zh", "5毫克", "服用十五毫克", 0),
    ],
)
def test_a_term_does_not_survive_inside_a_longer_number(language, term, hyp, survived):
    terms = score_pairs([(term, hyp)], language=language, terms=[term]).accuracy.terms
    assert (terms.total, terms.survived) == (1, survived)


def test_terms_and_equivalents_hold_in_either_chinese_script():
    result = score_pairs(
        [("這個軟體很好", "这个软件很好")], language="zh", terms=["软体"], equivalents=[["軟體", "軟件"]]
    )
    assert (result.accuracy.wer.errors, result.accuracy.terms.survived) == (0, 1)


def test_each_row_has_its_regions_number_format():
    pairs = [Pair(id=tag, ref="3.125 kilos", hyp="3125 kilos", language=tag) for tag in ("es-ES", "es_MX")]
    assert [sample.edits.rate for sample in score_pairs(pairs, language="es").samples] == [0, 0.5]


def test_alignments_show_what_was_counted_as_plain_text():
    pairs = [("Ja, am 3. Mai kamen 20", "Nein, am 4. Mai kamen zwanzig")]
    steps = align(*pairs[0], language="de")
    assert [(step.ref, step.hyp) for step in steps if step.kind != "equal"] == [("ja", "nein"), ("3", "4")]
    assert msgspec.json.encode([steps, confusions(score_pairs(pairs, language="de"), pairs)])


@pytest.mark.parametrize(
    "language", [*_table(), "und", "de-XX", "zh-Hant-HK", "sr-Latn-RS", "es-x-mx", "qaa-1"]
)
def test_no_mixture_of_numbers_and_signs_raises(language):
    pieces = [
        "0",
        "1",
        "05",
        "20",
        "1000",
        "3.5",
        "14:30",
        "٣",
        "۵",
        "²",
        "½",
        "-",
        ".",
        ",",
        ":",
        "'",
        "٫",
        "٬",
        "%",
        "$",
        "€",
        "R$",
        "°",
        "km",
        "h",
        "m",
        "e",
        "万",
        "点",
        "一",
        "mil",
        "eins",
        "\x00",
    ]
    pieces += ["9" * 15, "9" * 40, " ", " ", " "]
    generator = random.Random(4)
    texts = ["".join(generator.choices(pieces, k=generator.randint(1, 8))) for _ in range(400)]
    normalizer = make_normalizer("standard", language)
    result = score_pairs(zip(texts, reversed(texts), strict=True), language=language, terms=["20 km"])
    assert result.accuracy.wer.total == sum(len(normalizer.words(text)) for text in texts)


@pytest.mark.parametrize(
    ("language", "loaded"),
    [("en-GB", set()), ("de", {"babel", "unicode_rbnf"}), ("zh", {"babel", "unicode_rbnf", "opencc"})],
)
def test_a_library_is_loaded_only_for_a_language_that_needs_it(language, loaded):
    script = (
        "import sys, omnibench_scorer as scorer; scorer.check_normalizer('standard');"
        f"scorer.score_pairs([('It costs $5.', 'it costs six')], language={language!r}, terms=['5 km']);"
        "print(*sys.modules)"
    )
    modules = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    assert {"babel", "unicode_rbnf", "opencc"}.intersection(modules.split()) == loaded
