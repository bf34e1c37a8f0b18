"""The Whisper paper's normalizer: whisper-normalizer's results, in linear time and without its crashes.

The library does all the normalizing. It is handed small pieces that it would treat alike in any text, so
that each distinct piece is worked on once.
"""

import re
from collections.abc import Sequence
from typing import Any

from ._languages import UNSPACED_LANGUAGES, word_set
from ._memo import Memo
from ._unicode import break_mark_runs

_SPLIT_INTO_CHARACTERS = word_set("zh ja th lo my yue")

# The library has these, and the paper's code does not.
_ADDED_RULES = (r"\bkinda\b", r"\bsorta\b", r"\bdunno\b", r"\bcause\b")

# The library reads these beside a number, and lists them nowhere.
NEAR_NUMBERS = word_set("a half st nd rd th s")

# Around a token that is not an ordinary word. A text's own, being white space, become tabs.
_OPEN, _CLOSE = "\x1c", "\x1d"
_ORDINARY_WORD = "x"

# Short enough that no number in it passes the 4,300 digits at which Python refuses to convert one.
_MAX_PIECE_CHARS = 1000


class _Whisper:
    id = "whisper.v1"
    joins = None
    _space = " "

    def characters(self, words: Sequence[str]) -> str:
        return self._space.join(words)


class BasicWhisperNormalizer(_Whisper):
    """For every language but English."""

    def __init__(self, language: str) -> None:
        from whisper_normalizer.basic import BasicTextNormalizer

        if language in UNSPACED_LANGUAGES:
            # Only here does CER differ from v1's, so results in other languages keep their id and still compare.
            self.id, self._space = "whisper.v2", ""
        self._token: Memo[str, str] = Memo(
            BasicTextNormalizer(split_letters=language in _SPLIT_INTO_CHARACTERS)
        )

    def words(self, text: str) -> list[str]:
        tokens = break_mark_runs(without_brackets(text)).split()
        return " ".join(map(self._token.__getitem__, tokens)).split()


class EnglishWhisperNormalizer(_Whisper):
    """No rule of the library reaches across an ordinary word, so it sees only the stretches between them."""

    def __init__(self) -> None:
        self._library = paper_normalizer()
        rules = " ".join([self._library.ignore_patterns, *self._library.replacers]).replace(r"\b", " ")
        self._not_ordinary = {
            *re.findall("[a-z]+", rules),
            *self._library.standardize_numbers.words,
            *NEAR_NUMBERS,
        }
        self._token = Memo(self._mark_token).__getitem__
        self._stretch = Memo(self._normalize_stretch).__getitem__

    def words(self, text: str) -> list[str]:
        text = without_brackets(text)
        if "'" in text:
            text = with_apostrophes_joined(text, self._library.ignore_patterns)
        marked = "".join(map(self._token, text.split(" ")))
        parts = marked.replace(_CLOSE + _OPEN, " ").replace(_CLOSE, _OPEN).split(_OPEN)
        for index in range(1, len(parts), 2):
            # Some rules differ at the ends of a text, so a stretch keeps a sign of each neighbour.
            parts[index] = self._stretch(
                _OPEN * bool(parts[index - 1]) + parts[index] + _CLOSE * bool(parts[index + 1])
            )
        return " ".join(parts).split()

    def _mark_token(self, token: str) -> str:
        word = token[:-1] if token.endswith((".", ",", "?", "!", ";", ":")) else token
        if word.isascii() and word.isalpha() and word not in self._not_ordinary:
            return f"{self._library.standardize_spellings(word)} "
        return _OPEN + token + _CLOSE

    def _normalize_stretch(self, stretch: str) -> str:
        text = stretch.replace(_OPEN, f"{_ORDINARY_WORD} ").replace(_CLOSE, f" {_ORDINARY_WORD}")
        words = " ".join(map(self._library, in_pieces(text))).split()
        return " ".join(words[stretch.startswith(_OPEN) : len(words) - stretch.endswith(_CLOSE)])


def paper_normalizer() -> Any:
    """The library's normalizer of English, with only the paper's rules."""
    from whisper_normalizer.english import EnglishTextNormalizer

    library = EnglishTextNormalizer()
    for rule in _ADDED_RULES:
        library.replacers.pop(rule, None)
    return library


def with_apostrophes_joined(text: str, fillers: str) -> str:
    """The library joins an apostrophe to the word before it, across fillers too."""
    return re.sub(r"(?<!\s)\s+'", "'", re.sub(fillers, "", text))


def in_pieces(text: str) -> list[str]:
    """The text, cut at spaces into pieces that the library can take."""
    return re.findall(rf"(?s).{{1,{_MAX_PIECE_CHARS}}}(?: |\Z)|.{{{_MAX_PIECE_CHARS}}}", text)


def without_brackets(text: str) -> str:
    """The text in lower case, less what the library would drop for being in brackets.

    The library's own search is quadratic in brackets that never close. Those become `{`, which it treats
    alike from then on.
    """
    text = text.lower().replace(_OPEN, "\t").replace(_CLOSE, "\t")
    if "[" in text or "<" in text or "(" in text:
        end = max(text.rfind("]"), text.rfind(">")) + 1
        text = re.sub(r"[\[<][^\]>]*.", "", text[:end]) + text[end:]
        end = text.rfind(")") + 1
        text = re.sub(r"\([^)]+\)", "", text[:end]) + text[end:]
        text = re.sub(r"[\[<(]", "{", text)
    return text
