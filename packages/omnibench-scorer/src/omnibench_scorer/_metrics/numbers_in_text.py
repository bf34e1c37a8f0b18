"""The numbers that a model wrote, and the one among them that is its answer."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import cache

from .answer_markup import LABEL, last_boxed, sentence_around, without_latex
from .spelled_numbers import last_spelled_number

_DECIMAL_COMMA_LANGUAGES = frozenset(
    [
        "af",
        "az",
        "be",
        "bg",
        "bs",
        "ca",
        "cs",
        "da",
        "de",
        "el",
        "es",
        "et",
        "fi",
        "fr",
        "gl",
        "hr",
        "hu",
        "hy",
        "id",
        "is",
        "it",
        "ka",
        "kk",
        "lt",
        "lv",
        "mk",
        "nb",
        "nl",
        "nn",
        "no",
        "pl",
        "pt",
        "ro",
        "ru",
        "sk",
        "sl",
        "sq",
        "sr",
        "sv",
        "tr",
        "uk",
        "uz",
        "vi",
    ]
)
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "万": 10**4, "亿": 10**8}
_VULGAR = "¼-¾⅐-⅞"
_MOST_DIGITS = 100


@cache
def _number(decimal_comma: bool) -> re.Pattern[str]:
    """One number. With `rest`, it is only the start of a range, a sum, a date or the like, and has no value."""
    groups, point = ("[.' ]", ",") if decimal_comma else ("[,' ]", r"\.")
    return re.compile(
        rf"""(?x)
        (?P<hedge> (?: \bbetween\ | [√^_] \(? ) [$€£¥]? )?
        (?P<minus> (?<![0-9A-Za-z)%-]) - [$€£¥]? | \b(?:minus|negative)\ (?<!\d\ minus\ ) | [负負] )?
        (?<! [A-Za-z\d] )
        (?:
            (?: (?P<mixed> \d{{1,3}} ) \ )? (?P<over> \d++ ) / (?P<under> \d++ ) (?! [.,]\d )
          | (?P<before> \d* ) \ ? (?P<vulgar> [{_VULGAR}] )
          | (?P<whole> [1-9]\d{{0,2}} (?P<mark>{groups}) (?:\d{{2,3}}(?P=mark))*\d{{3}} (?!\d) (?= {point}\d | (?![.,]\d) )
              | \d++ | (?<![.\w]) (?=\.\d) )
            (?: [.,] (?P<decimals> \d++ ) )?
            (?: (?: [eE] | \ ?[x×*]\ ?10\^ ) (?P<exponent> [-+]?\d\d? ) (?!\d) | :00 (?![\d:]) )?
        )
        (?P<rest>
            (?: %? (?: [-+*×÷/:^~.,√] | \ ?–\ ? | \ or\ (?!\d+/) | (?(hedge) \ and\ | (?!) ) ) [$€£¥]? \d++ )++
          | \ ?π
        )?
        (?: \ ? (?P<scale> {"|".join(_SCALES)} ) (?![a-z]) )?
        """
    )


def _numbers(text: str, language: str) -> Iterator[re.Match[str]]:
    return _number(language.partition("-")[0] in _DECIMAL_COMMA_LANGUAGES).finditer(text)


def _value(number: re.Match[str]) -> Fraction | None:
    if number["rest"] or len(number[0]) > _MOST_DIGITS or (number["hedge"] or "b")[0] != "b":
        return None
    if number["over"]:
        if not int(number["under"]):
            return None
        value = int(number["mixed"] or 0) + Fraction(int(number["over"]), int(number["under"]))
    elif number["vulgar"]:
        value = int(number["before"] or 0) + Fraction(
            unicodedata.numeric(number["vulgar"])
        ).limit_denominator(10)
    else:
        whole = "".join(filter(str.isdecimal, number["whole"]))
        value = Fraction(Decimal(f"0{whole}.{number['decimals'] or 0}e{number['exponent'] or 0}"))
    value *= _SCALES.get(number["scale"], 1)
    return -value if number["minus"] else value


def values_in(text: str, language: str) -> set[Fraction]:
    """The value of every number in `text`."""
    return {value for value in map(_value, _numbers(without_latex(text), language)) if value is not None}


def final_number(output: str, language: str) -> Fraction | None:
    """The number that `output` marks as its answer, or else its last one. None if that is no single number."""
    text = _without_numbering(without_latex(last_boxed(output) or output))
    numbers = list(_numbers(text, language))
    if not numbers:
        return last_spelled_number(text)
    start, end = sentence_around(text, numbers[-1].start())
    for number in reversed(numbers):
        if _is_stated(text, number, in_last_sentence=number.start() >= start):
            return _value(number)
    last = [number for number in numbers if number.start() >= start]
    bold = [
        found
        for span in re.finditer(r"\*\*.+?\*\*", text[start:end])
        if len(found := list(_numbers(span[0], language))) == 1
    ]
    if len(bold) == 1:
        return _value(bold[0][0])
    outside = list(_numbers(re.sub(r"[(（\[][^()（）\[\]]*+[)）\]]", " ", text[start:end]), language))
    return _value((outside or last)[-1])


_AFTER_LABEL = re.compile(
    rf"(?:{LABEL}|^####)[\s*_:：$€£¥\"'`]*+(?:about |approximately )?[$€£¥]?\Z", re.IGNORECASE | re.MULTILINE
)
_UNIT_TO_LINE_END = re.compile(r"[^\d\n.。:：]{0,30}+[.。]?[\s*$]*?$", re.MULTILINE)
_GOES_ON = re.compile(
    r"[^\d\n]{0,30}?(?:[-+*×÷/x]\s*+[$(]?\d|=)|[^\n]{0,200}?\b(?:but|actually|wait)\b[^\n]{0,200}?\d"
)


def _is_stated(text: str, number: re.Match[str], *, in_last_sentence: bool) -> bool:
    """Whether it follows "Answer:" or the like, and neither opens a sum nor a line of working."""
    label = _AFTER_LABEL.search(text, max(number.start() - 60, 0), number.start())
    if not label or _GOES_ON.match(text, number.end()):
        return False
    if label[0].startswith("####"):  # or else it is a heading
        return not text[number.end() : number.end() + 80].partition("\n")[0].strip(" *")
    return in_last_sentence or bool(_UNIT_TO_LINE_END.match(text, number.end()))


def _without_numbering(text: str) -> str:
    item = r"(?m)^[ #*]*+(?:Step )?{}[.):]\**+ (?=\S)"
    return re.sub(item.format(r"\d\d?"), "", text) if re.search(item.format(1), text) else text
