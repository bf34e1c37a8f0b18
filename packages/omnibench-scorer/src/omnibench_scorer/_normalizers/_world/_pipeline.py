"""The rules in order.

1. Tags are dropped, Chinese is simplified, and each written number is put in spoken order.
2. Each token is folded, respelled and split into words, and then remembered.

No word is read as a number here. `ReadingRule` holds words against digits once it has both texts.
"""

import re
from collections.abc import Sequence
from functools import reduce
from operator import iadd

from .._folding import CONTEXTUAL, LETTER, MINUS, PAD, PAUSE, SELF_FOLDING, Folder, compose
from .._languages import UNSPACED_LANGUAGES
from .._memo import Memo
from .._standard import STANDARD_ID
from .._tags import drop_tags
from .._tokenized import Tokenized
from .._unicode import join_spaced
from ._cldr import language_of, locale_of
from ._marked import Dotted, Paused, Suffixed
from ._reading_rule import ReadingRule
from ._short_forms import scale_words
from ._usage import rewriter, usage_of
from ._written_numbers import NumberFormat

_WORD = (
    rf"{LETTER}+(?:'{LETTER}+)*|(?:{MINUS})?[0-9]+(?:[.,:/][0-9]+)*|(?<![^ 0-9])\*(?![^ 0-9])|[#$%&+<=>@^]"
)
# Two letters are more often an abbreviation, which is also written with a space: `z.B.`, `z. B.`.
_DOTTED_ACRONYM = rf"(?<!{LETTER}){LETTER}(?:\.{LETTER}(?!{LETTER})){{2,}}"
_SUFFIX = rf"[-.:']?{PAD}?{LETTER}"


class WorldNormalizer:
    """Ignores differences of writing, never of meaning."""

    id = STANDARD_ID

    def __init__(self, tag: str) -> None:
        language, locale = language_of(tag), locale_of(tag)
        self._usage = usage = usage_of(language)
        self._fold, self._respell = Folder(language).fold, rewriter(usage.spellings)
        self._format = NumberFormat(locale, scale_words(locale), usage.percent_first)
        self._unspaced = language in UNSPACED_LANGUAGES
        self._simplify = None
        if language in ("zh", "yue"):
            from ._chinese import simplifier

            self._simplify = simplifier()
        self._find_words = re.compile(_WORD).finditer
        self._needs_splitting = re.compile(f"[0-9{CONTEXTUAL}]").search
        self._has_number = re.compile(r"[\d%％]" if usage.percent_first else r"\d").search
        self._is_plain = re.compile(f"[ {SELF_FOLDING}]*+").fullmatch
        self._part_phrases = re.compile(f"([^{SELF_FOLDING}]+)").split
        self._token = Memo(self._read_token).__getitem__
        self._is_punctuation = Memo[str, bool](lambda token: bool(self._fold(token).strip(" "))).__getitem__
        self._paused = Memo[str, Paused](Paused).__getitem__
        self.joins = ReadingRule(language, locale, usage, self.words)

    def words(self, text: str) -> list[str]:
        words = self._read(text)
        return list(words) if isinstance(words, str) else words

    def words_of_each(self, texts: Tokenized) -> list[Sequence[str]]:
        return list(map(self._read, texts.texts))

    def characters(self, words: Sequence[str]) -> str:
        if isinstance(words, str):
            return words
        return "".join(words) if self._unspaced else join_spaced(words)

    def _read(self, text: str) -> list[str] | str:
        """Where each character is a word, a string is the quickest sequence of words."""
        if self._simplify:
            text = self._simplify(text)
        if self._unspaced and self._is_plain(text):
            return compose(text).replace(" ", "")
        text = drop_tags(text)
        if self._has_number(text):
            text = self._format.in_spoken_order(text)
        if not self._unspaced:
            return reduce(iadd, map(self._token, text.split()), [])
        # A phrase would not be seen again, but what stands between phrases will.
        parts = self._part_phrases(compose(text))
        words = list(parts[0])
        for index in range(1, len(parts), 2):
            if between := self._token(parts[index]):
                words += between
            elif words and self._is_punctuation(parts[index]) and not words[-1].isascii():
                words[-1] = self._paused(words[-1])
            words += parts[index + 1]
        return words

    def _read_token(self, token: str) -> tuple[str, ...]:
        folded = self._respell(self._fold(token))
        words = self._split(folded) if self._needs_splitting(folded) else folded.split()
        if words and folded.endswith((",", ".", PAUSE)) and type(words[-1]) is str:
            words[-1] = Paused(words[-1])
        return tuple(words)

    def _split(self, folded: str) -> list[str]:
        if folded.count(".") > 1:
            folded = re.sub(_DOTTED_ACRONYM, lambda found: found[0].replace(".", ""), folded)
        words: list[str] = []
        for found in self._find_words(folded):
            word = found[0]
            if word.isdigit():
                words.append(self._with_mark(word, folded[found.end() : found.end() + 3]))
            elif "," in word or "." in word:
                may_be_time = self._format.may_be_time(word)
                words += [Dotted(word)] if may_be_time else self._format.plain(word).split()
            else:
                words.append(word)
        return words

    def _with_mark(self, digits: str, following: str) -> str:
        if self._usage.dotted_ordinals and following.startswith("."):
            return Dotted(digits)
        return Suffixed(digits) if re.match(_SUFFIX, following) else digits
