"""The normalizers by name."""

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from threading import get_ident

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


_SHORT_CALL_CHARS, _SHORT_CALLS_KEPT = 4000, 1000
_short_calls = itertools.count()


def make_normalizer(
    name: str, language: str, equivalents: Sequence[Sequence[str]] = (), texts: Iterable[str] | None = None
) -> Normalizer:
    """The normalizer `name` for a BCP 47 tag in any case, such as `en`, `en_US` or `zh-Hans`.

    Each group in `equivalents` lists writings that count as equal, such as `["New York City", "NYC"]`.
    `texts` are those that it will read. Making the rules takes longer than reading a short text, so a thread's
    short calls share theirs. They are made anew now and then, which bounds what their caches hold.
    """
    if name not in NORMALIZERS:
        raise InputError(f"There is no normalizer {name!r}. Choose one of: {', '.join(NORMALIZERS)}.")
    rules_for = NORMALIZERS[name]
    if texts is not None and _are_short(texts):
        rules_for = partial(_shared_rules, name, get_ident(), next(_short_calls) // _SHORT_CALLS_KEPT)
    return Normalizer(rules_for, language, equivalents)


def _are_short(texts: Iterable[str]) -> bool:
    return all(chars <= _SHORT_CALL_CHARS for chars in itertools.accumulate(map(len, texts)))


@lru_cache(maxsize=16)
def _shared_rules(name: str, thread: int, period: int, language: str) -> TextRules:
    return NORMALIZERS[name](language)
