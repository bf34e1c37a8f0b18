"""Texts as short strings, which compare far more quickly than lists of words."""

import itertools
import re

from rapidfuzz.distance import Levenshtein, MatchingBlock

from ..._normalizers import Memo, Tokenized, is_unspaced
from .tokens import MARKS, MAYBE_PERIOD, splitter_for, without_false_marks

# A text is coded with three characters for each word or mark, so that a slice gives each view of it:
#            exact           masked          cased
#   a word   its folded id   its folded id   its id as written
#   a mark   its own id      ANY_MARK        ANY_MARK
WIDTH = 3
ANY_MARK = "*"
GAP = " "
"""It is in no code, so it can part one from the next."""
_MARK_CODES = {mark: chr(n) + 2 * ANY_MARK for n, mark in enumerate(MARKS + MAYBE_PERIOD)}
_TWO_MARKS = re.compile(r"(?s)\*\*.\*\*")
_FIRST_WORD_ID = ord(ANY_MARK) + 1
_PERIOD, _MAYBE = _MARK_CODES["."][0], _MARK_CODES[MAYBE_PERIOD][0]
# Beyond this many words the ids start afresh, so that the longest pair still finds a character for each of its own.
_MOST_WORDS = 200_000
_LONG_TEXT, _RUN_AT_A_CUT = 1000, 8


class Coder:
    """Codes texts. Two codes can be compared only if `forget_if_full` was not called between them."""

    def __init__(self, language: str) -> None:
        self._splitter = splitter_for(language)
        self._tokens = Memo(self._code_token)
        self._token = self._tokens.__getitem__
        self._characters: Memo[int, str] = Memo(lambda point: self._code_alone(chr(point)))
        self._folded: dict[str, str] = {}
        self._written: dict[tuple[object, ...], str] = {}

    def code(self, texts: Tokenized) -> list[str]:
        tokens = texts.tokens
        if without_false_marks(together := " ".join(texts.untagged)) != together:
            mended = zip(texts.untagged, map(without_false_marks, texts.untagged), tokens, strict=True)
            tokens = [own if new == old else new.split() for old, new, own in mended]
        return list(map("".join, map(map, itertools.repeat(self._token), tokens)))

    def forget_if_full(self) -> None:
        if len(self._written) > _MOST_WORDS:
            for table in (self._tokens, self._characters, self._folded, self._written):
                table.clear()

    def _code_token(self, token: str) -> str:
        if token.isascii() and token.isalpha():
            return self._code_word(token)
        if token.isascii() and token[:-1].isalpha() and self._splitter.ends_in_mark(token):
            return self._token(token[:-1]) + _MARK_CODES[token[-1]]
        if (
            len(token) > 1 and not token.isascii()
        ):  # a phrase of Chinese is never seen again, but its characters are
            code = token.translate(self._characters)
            if GAP not in code and not _TWO_MARKS.search(code):
                return code
        if (parts := self._splitter.parts(token)) != [token]:
            return "".join(map(self._token, parts))
        pieces = self._splitter.words_and_marks(token)
        return "".join([_MARK_CODES.get(piece) or self._code_word(piece) for piece in pieces])

    def _code_alone(self, character: str) -> str:
        """The code of a mark, a sign or an unspaced letter. `GAP` for what may be part of a longer word."""
        parts = self._splitter.parts(character)
        stands_alone = all(part in MARKS or is_unspaced(part[0]) for part in parts)
        return self._token(character) if stands_alone else GAP

    def _code_word(self, word: str) -> str:
        folded = word.upper().casefold()  # by way of capitals, so that Turkish ı and I are one letter
        capitals = () if word.islower() else [place for place, each in enumerate(word) if each.isupper()]
        own = self._folded.setdefault(folded, chr(_FIRST_WORD_ID + len(self._folded)))
        return 2 * own + self._written.setdefault((own, *capitals), chr(_FIRST_WORD_ID + len(self._written)))


def is_long(code: str) -> bool:
    return len(code) > WIDTH * _LONG_TEXT


def in_stretches(ours: str, theirs: str) -> tuple[list[str], list[str]]:
    """A long pair, cut amid runs that both sides share, which keeps the time linear. A short one stays whole."""
    cuts = [(0, 0)]
    if is_long(ours):
        for block in _shared_runs(ours[::WIDTH], theirs[::WIDTH]):
            middle = block.size // 2
            if block.size >= _RUN_AT_A_CUT and ours[WIDTH * (block.a + middle - 1)] != _MAYBE:
                cuts.append((WIDTH * (block.a + middle), WIDTH * (block.b + middle)))
    spans = list(itertools.pairwise([*cuts, (len(ours), len(theirs))]))
    return [ours[a[0] : b[0]] for a, b in spans], [theirs[a[1] : b[1]] for a, b in spans]


def _shared_runs(ours: str, theirs: str) -> list[MatchingBlock]:
    return Levenshtein.editops(ours, theirs, score_hint=len(ours) // 6).as_matching_blocks()


def settle_periods(ours: list[str], theirs: list[str]) -> None:
    """Make each period of an abbreviation a mark or nothing, in these pairs of codes."""
    for place in {place for side in (ours, theirs) for place, code in enumerate(side) if _MAYBE in code}:
        ours[place], theirs[place] = _with_periods_settled(ours[place], theirs[place])


def _with_periods_settled(ours: str, theirs: str) -> tuple[str, str]:
    """An abbreviation's period ends a sentence at the end of a text, or where the other side has a sure one."""
    sides = [list(code[:-WIDTH] + code[-WIDTH:].replace(_MAYBE, _PERIOD)) for code in (ours, theirs)]
    exact = ["".join(side[::WIDTH]) for side in sides]
    for block in _shared_runs(exact[0].replace(_MAYBE, _PERIOD), exact[1].replace(_MAYBE, _PERIOD)):
        for step in range(block.size):
            if exact[0][block.a + step] != exact[1][block.b + step]:
                sides[0][WIDTH * (block.a + step)] = sides[1][WIDTH * (block.b + step)] = _PERIOD
    ours, theirs = ("".join(side).replace(_MARK_CODES[MAYBE_PERIOD], "") for side in sides)
    return ours, theirs
