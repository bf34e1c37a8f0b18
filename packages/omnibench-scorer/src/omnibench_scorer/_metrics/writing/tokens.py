"""Reading a text as it was written: its words with their case, and its punctuation marks.

No normalizer is involved, so punctuation and casing are the same under all of them.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import lru_cache

from ..._normalizers import APOSTROPHES, Memo, is_invisible, is_unspaced, primary_language

MARKS = ".,?!:;…¿¡、"
MAYBE_PERIOD = "·"
"""The period of an abbreviation or an ordinal, which may also end a sentence."""

# A mark with spaces around it is never part of a word or number. Compatibility forms, such as ？, need no entry.
_CHARACTERS = {
    **dict.fromkeys("。।॥۔։።။។", " . "),
    **dict.fromkeys("，、፣၊", " , "),
    **dict.fromkeys("؟፧\u037e", "?"),
    **dict.fromkeys("…⋯", "…"),
    **dict.fromkeys(APOSTROPHES + "'", "'"),
    **{"،": ",", "؛": ";", "٫": ".", "٬": ","},
}
_CHARACTERS_BY_LANGUAGE = {
    **{
        language: {"、": " 、 "} for language in ("zh", "yue")
    },  # it parts the items of a list, and is no comma
    **{
        language: {"|": " . "} for language in ("hi", "mr", "ne", "bn", "pa", "or", "as")
    },  # typed for the danda
    "el": {";": "?"},
}

# In lower case and without accents. Besides these, a single letter and a word such as `U.S` or `Ph.D` are abbreviations.
_ABBREVIATIONS = {
    "": "dr prof mr mrs ms st jr sr etc vs inc ltd corp nr",
    "en": "co bros mt ft ave blvd rd approx dept gen gov sen rep capt lt col sgt rev hon pres messrs esq fig vol "
    "oz lb lbs jan feb apr aug sep sept oct nov dec",
    "de": "bzw usw ca evtl ggf inkl vgl sog hr fr str mio mrd abs bspw chr jh tel",
    "es": "sra srta sres dra ud uds vd vds pag num aprox av avda ee uu ej lic ing",
    "fr": "mm mme mlle av apr env ex cf bd",
    "it": "sig dott ecc avv ing pag",
    "pt": "sra dra av pag ex",
    "nl": "dhr mevr bijv enz ca blz",
    "pl": "np itd itp tzw tzn ul godz tys",
    "ru": "гг ул др пр им тыс млн млрд руб стр см",
    "hi": "डॉ परो",
}
_ORDINALS_WITH_A_PERIOD = "bs cs da de et fi fo hr hu is lv no pl sk sl sr tr"
_WORDS_OF_ONE_LETTER = {"en": "I"}

_LETTER = f"[^'{MARKS}]"
# What is not a mark although it looks like one: 3.5, 1,000, 3:30, it's, EU:n, example.com, .5 and .NET.
_WORD = rf"(?:^\.)?{_LETTER}+(?:(?:['.:]|(?<=[0-9]),(?=[0-9])){_LETTER}+)*"
_PIECE = rf"({_WORD})|(\.\.+|…+|([{MARKS}])\3*)"
_MISSING_SPACE = r"(?<=[a-z]{2}[.:])(?=[A-Z][a-z])"
_DOTTED = r"[^.0-9]{1,2}(?:\.[^.0-9]{1,2})+"
_ORDINAL = r"[0-9]{1,3}(?:\.[0-9]{1,2})?"
_NUMBER_SIGN = re.compile(r"\.(?<=\b[Nn][Oo]\.)(?= ?[0-9])")


class TokenSplitter:
    """Splits what stands between two spaces into words and marks, in one language."""

    def __init__(self, language: str) -> None:
        self._exceptions = _CHARACTERS | _CHARACTERS_BY_LANGUAGE.get(language, {})
        self._characters: Memo[int, str] = Memo(lambda code: self._plain_character(chr(code)))
        self._abbreviations = {*_ABBREVIATIONS[""].split(), *_ABBREVIATIONS.get(language, "").split()}
        self._dots_ordinals = language in _ORDINALS_WITH_A_PERIOD.split()
        self._short_words = _WORDS_OF_ONE_LETTER.get(language, "")
        self._pieces: Callable[[str], list[tuple[str, str, str]]] = re.compile(_PIECE).findall

    def parts(self, token: str) -> list[str]:
        """The token without accents, cut at hyphens, quotes and signs, and around each unspaced character."""
        return token.translate(self._characters).split()

    def words_and_marks(self, part: str) -> Iterator[str]:
        """Those of one of the `parts`. Each mark is one of `MARKS`, or `MAYBE_PERIOD`."""
        for stretch in re.split(_MISSING_SPACE, part):
            pieces = self._pieces(stretch)
            for place, (word, marks, repeated) in enumerate(pieces):
                if word:
                    yield word if word[-1].isdigit() else word.replace(".", "")
                elif marks != "." or not (place and self._keeps_a_period(pieces[place - 1][0])):
                    yield repeated or "…"
                elif place == len(pieces) - 1:
                    yield MAYBE_PERIOD

    def ends_in_mark(self, token: str) -> bool:
        """Whether a word and one more character are that word and a comma or a period."""
        return token[-1] == "," or (token[-1] == "." and not self._keeps_a_period(token[:-1]))

    def _keeps_a_period(self, word: str) -> bool:
        if word[:1].isdigit():
            return self._dots_ordinals and bool(re.fullmatch(_ORDINAL, word))
        if len(word) == 1:
            return word not in self._short_words and (
                word.lower() != word.upper() or "\u0621" <= word <= "\u064a"
            )
        return word.lower() in self._abbreviations or ("." in word and bool(re.fullmatch(_DOTTED, word)))

    def _plain_character(self, character: str) -> str:
        if character in self._exceptions:
            return self._exceptions[character]
        if character in MARKS:
            return character
        if is_invisible(character) or unicodedata.combining(character):
            return ""
        if character.isdecimal():
            return str(unicodedata.decimal(character))
        if (plain := unicodedata.normalize("NFKD", character)) != character:
            return "".join(map(self._plain_character, plain))
        if unicodedata.category(character)[0] not in "LMN":
            return " "
        return f" {character} " if is_unspaced(character) else character


@lru_cache(maxsize=16)
def splitter_for(language: str) -> TokenSplitter:
    """It remembers only single characters, so all calls can share it."""
    return TokenSplitter(primary_language(language))


def without_false_marks(text: str) -> str:
    """Mends the two cases that one token cannot show: `No. 5`, and an ellipsis with spaces in it."""
    return _NUMBER_SIGN.sub(" ", text.replace(". . .", "…"))
