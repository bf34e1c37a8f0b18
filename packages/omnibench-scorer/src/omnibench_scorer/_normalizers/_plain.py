"""The normalizers that know no language."""

import unicodedata
from collections.abc import Sequence

from ._memo import Memo
from ._unicode import normalize, split_unspaced


class NoneNormalizer:
    """Split on white space."""

    id = "none.v1"
    joins = None

    def words(self, text: str) -> list[str]:
        return text.split()

    def characters(self, words: Sequence[str]) -> str:
        return " ".join(words)


class WordsNormalizer:
    """Lower case, split on whatever is not a letter, mark or digit."""

    id = "words.v1"
    joins = None

    def __init__(self) -> None:
        self._kept = Memo(_keep_or_blank)

    def words(self, text: str) -> list[str]:
        return text.lower().translate(self._kept).split()

    def characters(self, words: Sequence[str]) -> str:
        return " ".join(words)


def _keep_or_blank(code: int) -> int:
    return code if unicodedata.category(chr(code))[0] in "LMN" else ord(" ")


def exact_words(text: str) -> list[str]:
    """The words of a text in NFC, case and punctuation kept; in unspaced scripts, its characters."""
    return split_unspaced(normalize("NFC", text))
