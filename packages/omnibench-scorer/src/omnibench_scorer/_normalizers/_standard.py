"""The default normalizer."""

from ._languages import UNSPACED_LANGUAGES
from ._plain import WordsNormalizer
from ._unicode import normalize, split_unspaced


class StandardNormalizer:
    id = "standard.v1"

    def __init__(self, language: str) -> None:
        self._separator = "" if language in UNSPACED_LANGUAGES else " "
        self._words = WordsNormalizer()

    def words(self, text: str) -> list[str]:
        return split_unspaced(" ".join(self._words.words(normalize("NFKC", text).casefold())))

    def characters(self, words: list[str]) -> str:
        return self._separator.join(words)
