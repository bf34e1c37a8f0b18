"""The numbers that a model wrote, and the one among them that is its answer."""

import re
import unicodedata
from decimal import Decimal
from fractions import Fraction

from .answer_markup import LABEL, last_boxed, sentence_around, without_latex
from .spelled_numbers import last_spelled_number

_DECIMAL_COMMA_LANGUAGES = (
    "af az be bg bs ca cs da de el es et fi fr gl hr hu hy id is it ka kk lt lv mk nb nl nn no pl pt ro ru sk sl "
    "sq sr sv tr uk uz vi"
)
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "万": 10**4, "亿": 10**8}
_MOST_DIGITS = 100

_LIST_ITEM = r"(?m)^[ #*]*+(?:Step )?{}[.):]\**+ (?=\S)"
_AFTER_LABEL = re.compile(rf"(?im)(?:{LABEL}|^####)[\s*_:：$€£¥\"'`]*+(?:about |approximately )?[$€£¥]?\Z")
_UNIT = r"[ *_$%°\"]*+(?:[^\W\d]{1,20}+[ *_/]*+){0,3}"
_CONCLUDES = re.compile(
    rf"(?im){_UNIT}(?:[.。]?[ *$]*+$|,\s*+\"|\.?[ *]*+(?:(?:this|that) is )?(?:because|since|explanation|因为))"
)
_IS_QUALIFIED = re.compile(rf"{_UNIT}(?:, )?(?:for|in|after|as|when|if|out of|not)\b")
_AMOUNT = re.compile(r"[-$€£¥ ]*+\d[^:：]*+")  # unlike a heading, such as "Step 3" or "3. Total:"
_RETRACTION = re.compile(r"(?i)\b(?:wait[,.!]|actually,|correction|mistake)|等等|不对")


# One number. With `operator` or `rest`, it is part of a root, range, sum or date, and has no value.
_NUMBER = re.compile(
    rf"""(?x)
    (?: (?P<between> \bbetween\ [$€£¥]? ) | (?P<operator> [√^] \(? | (?<=[A-Za-zπ)]) / ) )?
    (?P<minus> (?<![0-9A-Za-z)%-]) - [$€£¥]? | \b(?:minus|negative)\ (?<!\d\ minus\ ) | [负負] )?
    (?<! [A-Za-z\d] )
    (?:
        (?: (?P<mixed> \d{{1,3}} ) \ )? (?P<over> \d++ ) / (?P<under> \d++ ) (?! [.,]\d )
      | (?P<before> \d*+ ) \ ? (?P<vulgar> [¼-¾⅐-⅞] )
      | (?P<whole>
            [1-9]\d{{0,2}} (?P<mark> [,.'\ ] ) (?: \d{{2,3}} (?P=mark) ){{0,30}} \d{{3}} (?! (?P=mark)(?<!\ )\d | \d )
          | \d++
          | (?<![.\w]) (?=\.\d)
        )
        (?: [.,] (?P<decimals> \d++ ) )?
        (?: (?: [eE] | \ ?[x×*]\ ?10\^ ) (?P<exponent> [-+]?\d\d? ) (?!\d) | :00 (?![\d:]) )?
    )
    (?P<rest>
        (?: %? (?: [-+*×÷/:^~.,√] | \ ?–\ ? | \ or\ (?!\d+/) | (?(between) \ and\ | (?!) ) ) [$€£¥]? \d++ )++
      | \ ?π
    )?
    (?: \ ? (?P<scale> {"|".join(_SCALES)} ) (?![a-z]) )?
    """
)


def _numbers(text: str) -> list[re.Match[str]]:
    return list(_NUMBER.finditer(text))


def _value(number: re.Match[str], language: str) -> Fraction | None:
    if number["rest"] or number["operator"] or len(number[0]) > _MOST_DIGITS:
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
        value = _decimal(number, language)
    value *= _SCALES.get(number["scale"], 1)
    return -value if number["minus"] else value


def _decimal(number: re.Match[str], language: str) -> Fraction:
    """Only the language tells whether 1,125 is over one or over a thousand."""
    whole, decimals = number["whole"], number["decimals"]
    point = "," if language.partition("-")[0] in _DECIMAL_COMMA_LANGUAGES.split() else "."
    if not decimals and whole.count(point) == 1:
        whole, decimals = whole.split(point)
    digits = "".join(filter(str.isdecimal, whole))
    return Fraction(Decimal(f"0{digits}.{decimals or 0}e{number['exponent'] or 0}"))


def values_in(text: str, language: str) -> set[Fraction]:
    """The value of every number in `text`. The parts of a range or a date count one by one."""
    apart = re.sub(r"(?<=[\d%])(?:[-:~]| ?– ?| or | and )(?=[$€£¥]?\d)", "; ", _plain(text))
    apart = re.sub(r"(?<!\d)(\d++)/(\d++)/(?=\d)", r"\1; \2; ", apart)
    return {value for number in _numbers(apart) if (value := _value(number, language)) is not None}


def final_number(output: str, language: str) -> Fraction | None:
    """The number that `output` marks as its answer, or else its last one. None if that is no single number."""
    text = _plain(last_boxed(output) or output)
    if re.search(_LIST_ITEM.format(1), text):
        text = re.sub(_LIST_ITEM.format(r"\d\d?"), "", text)
    numbers = _numbers(text)
    if not numbers:
        return last_spelled_number(text)
    start, end = sentence_around(text, numbers[-1].start())
    retracted_to = max(
        (found.start() for found in _RETRACTION.finditer(text, 0, numbers[-1].start())), default=0
    )
    stated = [
        n for n in numbers if n.start() >= retracted_to and _is_stated(n, last_sentence=n.start() >= start)
    ]
    bold = _numbers(
        "; ".join(filter(_AMOUNT.fullmatch, text[start:end].rpartition("=")[2].split("**")[1::2]))
    )
    outside_brackets = _numbers(re.sub(r"[(（\[][^()（）\[\]]*+[)）\]]", " ", text[start:end]))
    return _value((stated or (bold if len(bold) == 1 else outside_brackets) or numbers)[-1], language)


def _plain(text: str) -> str:
    """Also without the powers and indices of letters, as in cm^2 and x_1."""
    return re.sub(r"(?<=[A-Za-z])(?: ?\^-?|_)\d", "", without_latex(text))


def _is_stated(number: re.Match[str], *, last_sentence: bool) -> bool:
    """Whether it follows "Answer:" or the like, and does not open the working."""
    text, end = number.string, number.end()
    label = _AFTER_LABEL.search(text, max(number.start() - 60, 0), number.start())
    if not label:
        return False
    if label[0].startswith("####"):  # with more on its line, this is a heading
        return not text[end : end + 80].partition("\n")[0].strip(" *")
    return bool(_CONCLUDES.match(text, end) or (last_sentence and _IS_QUALIFIED.match(text, end)))
