"""The normalizers by name."""

from collections.abc import Callable, Mapping
from typing import Protocol

from omnibench_spec import InputError

from ._english import EnglishNormalizer
from ._languages import primary_language
from ._plain import NoneNormalizer, WordsNormalizer
from ._standard import StandardNormalizer
from ._whisper import BasicWhisperNormalizer, EnglishWhisperNormalizer


class Normalizer(Protocol):
    """Turns a text into what is compared. It owns its caches: make one per scoring call and thread."""

    @property
    def id(self) -> str:
        """The name and version. Any change of output is a new version."""

    def words(self, text: str) -> list[str]:
        """The words that WER is taken over, in a new list. No text raises."""

    def characters(self, words: list[str]) -> str:
        """The string that CER is taken over, from the result of `words`."""


NORMALIZERS: Mapping[str, Callable[[str], Normalizer]] = {
    "standard": lambda language: EnglishNormalizer() if language == "en" else StandardNormalizer(language),
    "whisper": lambda language: (
        EnglishWhisperNormalizer() if language == "en" else BasicWhisperNormalizer(language)
    ),
    "words": lambda language: WordsNormalizer(),
    "none": lambda language: NoneNormalizer(),
}


def make_normalizer(name: str, language: str) -> Normalizer:
    """The normalizer `name` for a BCP 47 tag in any case, such as `en`, `en_US` or `zh-Hans`."""
    if name not in NORMALIZERS:
        raise InputError(f"There is no normalizer {name!r}. Choose one of: {', '.join(NORMALIZERS)}.")
    return NORMALIZERS[name](primary_language(language))
