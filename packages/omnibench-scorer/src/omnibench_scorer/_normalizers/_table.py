"""The normalizers by name."""

from collections.abc import Callable, Mapping, Sequence

from omnibench_spec import InputError

from ._english import EnglishNormalizer
from ._languages import primary_language
from ._leaderboard import LeaderboardNormalizer
from ._normalizer import Normalizer, TextRules
from ._plain import NoneNormalizer, WordsNormalizer
from ._whisper import BasicWhisperNormalizer, EnglishWhisperNormalizer


def _standard(tag: str) -> TextRules:
    if primary_language(tag) == "en":
        return EnglishNormalizer()
    from ._world import WorldNormalizer  # English needs none of its libraries

    return WorldNormalizer(tag)


def _whisper(tag: str) -> TextRules:
    language = primary_language(tag)
    return EnglishWhisperNormalizer() if language == "en" else BasicWhisperNormalizer(language)


NORMALIZERS: Mapping[str, Callable[[str], TextRules]] = {
    "standard": _standard,
    "whisper": _whisper,
    "leaderboard": LeaderboardNormalizer,
    "words": lambda language: WordsNormalizer(),
    "none": lambda language: NoneNormalizer(),
}


def make_normalizer(name: str, language: str, equivalents: Sequence[Sequence[str]] = ()) -> Normalizer:
    """The normalizer `name` for a BCP 47 tag in any case, such as `en`, `en_US` or `zh-Hans`.

    Each group in `equivalents` lists writings that count as equal, such as `["New York City", "NYC"]`.
    """
    if name not in NORMALIZERS:
        raise InputError(f"There is no normalizer {name!r}. Choose one of: {', '.join(NORMALIZERS)}.")
    return Normalizer(NORMALIZERS[name], language, equivalents)
