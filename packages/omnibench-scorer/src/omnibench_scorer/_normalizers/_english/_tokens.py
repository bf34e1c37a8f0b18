"""One token, which is what stands between spaces, read as far as it can be without its neighbours."""

import functools
from collections.abc import Mapping

from .._folding import CASED_UNITS, Folder
from ._contractions import expand_contraction
from ._neighbours import RULES_BY_WORD, TITLES_WITH_PERIOD
from ._numbers import PAUSE, is_number
from ._rewrites import load_rewrites, respell_compound
from ._runs import LINKING_WORDS, RUN_WORDS
from ._scanning import scan

_PLAIN_PUNCTUATION = '.,;:!?"'


@functools.cache
def _word_tables() -> tuple[Mapping[str, str], frozenset[str]]:
    """The rewrites, and every word that needs a closer look. They never change, so all calls share them."""
    rewrites = load_rewrites()
    return rewrites, frozenset({*rewrites, *RUN_WORDS, *RULES_BY_WORD, *TITLES_WITH_PERIOD, *CASED_UNITS})


class TokenReader:
    """Folds a token, takes it apart, and rewrites each part."""

    def __init__(self) -> None:
        self._fold = Folder("en").fold
        self._rewrites, self._special = _word_tables()

    def ordinary_word(self, token: str) -> str:
        """The token in lower case and without punctuation, if no rule knows it. Otherwise an empty string."""
        bare = token.strip(_PLAIN_PUNCTUATION).lower()
        if not (bare.isascii() and bare.isalpha()) or bare in self._special:
            return ""
        return respell_compound(bare)

    def read(self, token: str) -> list[str]:
        """The token's words. Punctuation leaves a `PAUSE` only where it could end a number."""
        if word := self.ordinary_word(token):
            return [word]
        bare = token.strip(_PLAIN_PUNCTUATION).lower()
        if bare in TITLES_WITH_PERIOD and token.endswith(".") and token.istitle():
            return [f"{bare}."]
        words: list[str] = []
        for written in scan(self._fold(token)):
            if written != PAUSE:
                words += self._rewrite(written)
            elif words and _may_continue(words[-1]):
                words.append(PAUSE)
        return words

    def _rewrite(self, word: str) -> list[str]:
        parts = [word] if word in self._rewrites else expand_contraction(word)
        return " ".join(map(self._respell, parts)).split()

    def _respell(self, word: str) -> str:
        if word.endswith("'s") and (owner := self._rewrites.get(word[:-2])):
            return owner + "'s"
        return self._rewrites[word] if word in self._rewrites else respell_compound(word)


def _may_continue(word: str) -> bool:
    """Whether a number or an amount might go on after this word."""
    return is_number(word) or (word in RUN_WORDS and word not in LINKING_WORDS and word != PAUSE)
