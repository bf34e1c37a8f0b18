"""The first rules of `standard`: one form and one case for each character, in every language."""

import re
import unicodedata

from ._memo import Memo
from ._unicode import is_invisible, is_unspaced, normalize

# Folded text holds letters, marks, ASCII digits and white space, and besides those only:
CONTEXTUAL = "'.,:/*-"  # punctuation that may be part of a word or number
PAUSE = "\n"  # any other punctuation
PAD = "\t"  # on each side of a symbol, which is thereby a word

LETTER = r"[^\x00-`{-\x7f]"
MINUS = r"(?:(?<![^ \n])|(?<=[=<>+×÷]\t))-(?=\.?[0-9]|\t[$€£¥₹])"

# The common letters and marks of unspaced scripts. Once composed, each folds to itself as a word.
SELF_FOLDING = (
    "\u0e01-\u0e3a\u0e40-\u0e4e"  # Thai
    "\u0e81-\u0ece\u1000-\u103f\u1780-\u17d3"  # Lao, Myanmar, Khmer
    "\u3041-\u3096\u30a1-\u30fa\u30fc\u4e00-\u9fff"  # kana, Han
)

APOSTROPHES = "’‘‛ʼ´`′＇"

_SPOKEN_SIGNS = "%‰&@#°^§№"
_VOICING_MARKS = "\u3099\u309a"

_CHARACTERS = {
    **dict.fromkeys(APOSTROPHES, "'"),
    **dict.fromkeys("‐‑‒–−", "-"),
    # Compatibility forms that would turn into letters, or into the comma and point of a number.
    **dict.fromkeys("™℠…，、|~～", PAUSE),
    **{raised: f"{PAD}^{PAD}{digit} " for digit, raised in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    "⁄": "/",
    "٫": ".",
    "٬": ",",
    "٪": f"{PAD}%{PAD}",
    "׳": "'",
    "İ": "i",
    # Thai and Lao sara am is one letter, though Unicode can take it apart.
    "\u0e33": " \u0e33 ",
    "\u0eb3": " \u0eb3 ",
    # Malayalam chillus and Bengali khanda ta were spelled with a joiner before they had code points.
    **{chillu: f"{consonant}\u0d4d" for chillu, consonant in zip("ൺൻർൽൾൿ", "ണനരലളക", strict=True)},
    "ৎ": "ত\u09cd",
}

# Folded, these symbols would be those of other units: `mW` would be `MW`, and `Mb` would be `MB`.
_CASED_UNITS = {
    "mW": "milliwatt",
    "mWh": "milliwatt hour",
    "mV": "millivolt",
    "mJ": "millijoule",
    "mHz": "millihertz",
    "mPa": "millipascal",
    "mΩ": "milliohm",
    "Mb": "megabit",
    "Gb": "gigabit",
    "MBps": "megabytes per second",
    "GBps": "gigabytes per second",
}
_CASED_UNIT = re.compile("|".join(sorted(_CASED_UNITS, key=len, reverse=True)))
CASED_UNITS = frozenset(map(str.lower, _CASED_UNITS))

_DOTLESS_I = {"I": "ı"}
_PERSIAN_LETTERS = {"ي": "ی", "ى": "ی", "ك": "ک"}
_CHARACTERS_BY_LANGUAGE = {
    "tr": _DOTLESS_I,
    "az": _DOTLESS_I,
    "fa": _PERSIAN_LETTERS,
    "ur": _PERSIAN_LETTERS,
    "ro": {"ş": "ș", "ţ": "ț"},
    "fr": {"œ": "oe", "æ": "ae"},
    "en": {"œ": "oe", "æ": "ae"},
}

# Thai and Lao that is typed in two strokes and looks like one letter.
_TWO_STROKES = (("เเ", "แ"), ("ເເ", "ແ"), ("\u0e4d\u0e32", "\u0e33"), ("\u0ecd\u0eb2", "\u0eb3"))
_TONE_INSIDE_SARA_AM = "\u0e4d([\u0e48-\u0e4b])\u0e32"


def compose(text: str) -> str:
    """The text in NFC, with one character for each letter that was typed in two strokes."""
    if "เเ" in text or "ເ" in text or "\u0e4d" in text or "\u0ecd" in text:
        for strokes, letter in _TWO_STROKES:
            text = text.replace(strokes, letter)
        text = re.sub(_TONE_INSIDE_SARA_AM, "\\1\u0e33", text)
    return normalize("NFC", text)


def _unit_name(symbol: re.Match[str]) -> str:
    text, (start, end) = symbol.string, symbol.span()
    before, after = text[start - 1 : start], text[end : end + 1]
    if (before.isalpha() and not is_unspaced(before)) or (after.isalnum() and after < "\u0e00"):
        return symbol[0]
    return _CASED_UNITS[symbol[0]]


class Folder:
    """Folds text for one language."""

    def __init__(self, language: str) -> None:
        self._exceptions = _CHARACTERS | _CHARACTERS_BY_LANGUAGE.get(language, {})
        self._characters: Memo[int, str] = Memo(lambda code: self._fold_character(chr(code)))

    def fold(self, text: str) -> str:
        """The text composed and case-folded, with spaces around each character of an unspaced script."""
        if ">>" in text:
            text = re.sub(">>+", PAUSE, text)  # captions mark a new speaker so
        text = text.replace("!=", "≠")
        if not text.islower():
            text = _CASED_UNIT.sub(_unit_name, text)
        if text.isascii():
            return text.translate(self._characters)
        text = compose(text).translate(self._characters)
        text = text.replace(
            "եւ", "եվ"
        )  # the ligature և comes apart as the first, and in capitals as the second
        text = text.replace("i\u0307", "i")  # what İ becomes in software that knows no Turkish
        for mark in _VOICING_MARKS:
            text = text.replace(f"  {mark}", mark)
        return normalize("NFC", text)

    def _fold_character(self, character: str) -> str:
        if character in self._exceptions:
            return self._exceptions[character]
        if is_invisible(character):
            return ""
        if character.isspace():
            return " "
        if character.isdecimal():
            return str(unicodedata.decimal(character))
        category = unicodedata.category(character)
        plain = unicodedata.normalize("NFKC", character.casefold())
        if plain != character and category != "Sk":
            folded = "".join(map(self._fold_character, plain))
            return f" {folded} " if "⁄" in plain else folded  # 1½ is not 11/2
        if character in CONTEXTUAL:
            return character
        if category in ("Sm", "Sc") or character in _SPOKEN_SIGNS:
            return f"{PAD}{character}{PAD}"
        if category[0] in "PS" or category == "Cc":
            return PAUSE
        return f" {character} " if is_unspaced(character) else character
