"""The Open ASR Leaderboard's scoring of English: Whisper's normalizer with its changes, and compound merging.

The rules for one token are whisper-normalizer's, and each distinct token is worked on once. Only the stretches
that could hold a number go through the library's slow reader of numbers.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from omnibench_spec import InputError

from ._joins import AnyJoins
from ._languages import primary_language
from ._memo import Memo
from ._whisper import NEAR_NUMBERS, in_pieces, paper_normalizer, with_apostrophes_joined, without_brackets

_FILLERS = "hmm mm mhm mmm uh um ah aha ahh ahm eh ehehe em hm huh hum mhum uhm umm uhuh"
_TAKE_IS = "it he she what that who here there how when where why this"
_CLOSED_UP = (
    "how ever, wi fi, hi fi, lo fi, sci fi, e mail, e book, e commerce, x ray, t shirt, a m, p m, al right"
)
_COMPOUNDS = {phrase: phrase.replace(" ", "") for phrase in _CLOSED_UP.split(", ")} | {
    "all right": "alright",
    "et cetera": "etc",
    "o k": "okay",
}
# The first three are the leaderboard's own. The others mend the library's table.
_SPELLINGS = {
    "ok": "okay",
    "kay": "okay",
    "etcetera": "etc",
    "archaeology": "archeology",
    "pummelled": "pummeled",
    "pummelling": "pummeling",
    "snowploughs": "snowplows",
}
_FILLER = rf"\b(?:{_FILLERS.replace(' ', '|')})\b"
_IS_RULE = (rf"\b({_TAKE_IS.replace(' ', '|')})'s\b", r"\1 is")
_COMPOUND = rf"\b(?:{'|'.join(_COMPOUNDS)})\b"
_COMPOUND_ENDS = frozenset(phrase.split()[1] for phrase in _COMPOUNDS)

# The library reads 's and 'd by these words, so they stay with the token before them.
_TOKEN_GAP = " (?!been|gone|got|done)"

# In a string with a letter for each word: n is a number or a sign, l links such words or is one letter, w is the rest.
_STRETCH = re.compile("l*n[nl]*|ll+")
_ORDINARY_WORD = "xx"


class LeaderboardNormalizer:
    """It leaves out the leaderboard's table of people's names."""

    id = "leaderboard.v1"
    characters = staticmethod(" ".join)

    def __init__(self, language: str) -> None:
        from whisper_normalizer.basic import remove_symbols_and_diacritics

        if primary_language(language) != "en":
            raise InputError(
                f"--normalizer leaderboard is for English, and some text is in {language!r}. Use standard or whisper."
            )
        self.joins = AnyJoins()
        library = paper_normalizer()
        rules = [
            (_FILLER, ""),
            *(_IS_RULE if rule[0] == r"'s\b" else rule for rule in library.replacers.items()),
        ]
        self._rules = [(re.compile(pattern), replacement) for pattern, replacement in rules]
        self._rule_words = set(
            re.findall("[a-z]+", " ".join(pattern for pattern, _ in rules).replace(r"\b", " "))
        )
        self._without_symbols = remove_symbols_and_diacritics
        self._numbers = library.standardize_numbers
        self._spellings: dict[str, str] = library.standardize_spellings.mapping | _SPELLINGS
        self._token = Memo(self._read_token).__getitem__
        self._kind = Memo(self._kind_of).__getitem__
        self._stretch = Memo(self._read_stretch).__getitem__

    def words(self, text: str) -> list[str]:
        text = without_brackets(text)
        tokens = re.split(_TOKEN_GAP, with_apostrophes_joined(text, _FILLER)) if "'" in text else text.split()
        words = " ".join(map(self._token, tokens)).split()
        if not _COMPOUND_ENDS.isdisjoint(words):
            words = re.sub(_COMPOUND, lambda found: _COMPOUNDS[found[0]], " ".join(words)).split()
        spelled = list(map(self._spellings.get, words, words))
        read, done = [], 0
        for stretch in _STRETCH.finditer("".join(map(self._kind, words))):
            start, end = stretch.span()
            # Some rules differ at the ends of a text, so a stretch keeps a sign of each neighbour.
            before, after = [_ORDINARY_WORD] * (start > 0), [_ORDINARY_WORD] * (end < len(words))
            read += spelled[done:start] + self._stretch(" ".join(before + words[start:end] + after))
            done = end
        return read + spelled[done:]

    def _read_token(self, token: str) -> str:
        """All that comes before numbers are read: fillers, contractions, titles and symbols."""
        word = token.rstrip(",?!;:").removesuffix(".")
        if word.isascii() and word.isalpha() and word not in self._rule_words:
            return word
        for rule, replacement in self._rules:
            token = rule.sub(replacement, token)
        token = re.sub(r"\.(\D|$)", r" \1", re.sub(r"(\d),(\d)", r"\1\2", token), flags=re.ASCII)
        return str(self._without_symbols(token, keep=".%$¢€£"))

    def _kind_of(self, word: str) -> str:
        if word == "half" or not word.isalpha() or (word in self._numbers.words and word != "and"):
            return "n"
        return "l" if len(word) == 1 or word == "and" or word in NEAR_NUMBERS else "w"

    def _read_stretch(self, stretch: str) -> list[str]:
        words = " ".join(map(self._numbers, in_pieces(stretch))).split()
        text = " ".join(_with_letters_joined(map(self._spellings.get, words, words)))
        words = re.sub("([^0-9])%", r"\1 ", re.sub("[.$¢€£]([^0-9])", r" \1", text)).split()
        opens, closes = stretch.startswith(f"{_ORDINARY_WORD} "), stretch.endswith(f" {_ORDINARY_WORD}")
        return words[opens : len(words) - closes]


def _with_letters_joined(words: Iterable[str]) -> Iterator[str]:
    """`b b c` as `bbc`. Two letters stay apart if one is the word `a` or `i`."""
    for are_letters, group in groupby(words, lambda word: len(word) == 1 and word.isalnum()):
        run = list(group)
        if are_letters and (len(run) > 2 or not ("a" in run or "i" in run)):
            yield "".join(run)
        else:
            yield from run
