"""Punctuation and casing: how the words are written, as WER is about which they are.

Both come from lengths of longest common subsequences, so no alignment has to be walked. Take that of two texts'
words alone. What it gains when the marks are put back is the marks that both have in the same place. What it loses
when case counts is the right words that are in the wrong case.
"""

import functools
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct
from rapidfuzz.distance import LCSseq, Levenshtein

from omnibench_spec import ErrorCounts, ErrorRate, Punctuation

from .._normalizers import Memo, drop_tags, primary_language
from .._statistics import ratio
from .written import MARKS, MAYBE_PERIOD, TokenSplitter, without_false_marks

# A text is coded with three characters for each word or mark, so that a slice gives each view of it:
#            exact           masked          cased
#   a word   its folded id   its folded id   its id as written
#   a mark   its own id      _ANY_MARK       _ANY_MARK
_WIDTH = 3
_ANY_MARK = "\0"
_MARK_CODES = {mark: chr(n) + 2 * _ANY_MARK for n, mark in enumerate(MARKS + MAYBE_PERIOD, 1)}
_PERIOD, _MAYBE = _MARK_CODES["."][0], _MARK_CODES[MAYBE_PERIOD][0]
# Beyond this many words the ids start afresh, so that the longest pair still finds a character for each of its own.
_MOST_WORDS = 200_000
_LONG_TEXT = 1000

# Prose has a mark and a capital in about every ten words. A stray one does not make references punctuated.
_LEAST_MARKS, _LEAST_CAPITALIZED, _LEAST_IN_LOWER_CASE = 0.01, 0.01, 0.2
_TEXTS_TO_JUDGE_BY, _CHARACTERS_TO_JUDGE_BY = 300, 2000


class Style(NamedTuple):
    """What the references of one language have, and outputs can therefore be held to."""

    punctuated: bool = False
    cased: bool = False


class WritingCounts(Struct, kw_only=True):
    """Columns with a count for each pair. Those of a figure that the references' style rules out are empty."""

    mark_errors: list[int] = []
    marks: list[int] = []
    case_errors: list[int] = []
    right_words: list[int] = []
    substitutions: int = 0
    insertions: int = 0


def spread(places: Sequence[int]) -> Sequence[int]:
    """A few hundred of the places, which are enough to judge a style by."""
    return places[:: len(places) // _TEXTS_TO_JUDGE_BY + 1]


def style_of(references: Iterable[str], language: str) -> Style:
    text = " ".join(drop_tags(each[:_CHARACTERS_TO_JUDGE_BY]) for each in references)
    splitter = TokenSplitter(primary_language(language))
    parts = splitter.parts(without_false_marks(text))
    words = [part for part in parts if part.strip(MARKS)]
    marks = sum(
        each in MARKS for part in parts if not part.isalpha() for each in splitter.words_and_marks(part)
    )
    capitalized, in_lower_case = (
        sum(word != fold(word) for word in words) for fold in (str.lower, str.upper)
    )
    return Style(
        punctuated=marks > _LEAST_MARKS * len(words),
        cased=capitalized > _LEAST_CAPITALIZED * len(words)
        and in_lower_case > _LEAST_IN_LOWER_CASE * len(words),
    )


class _Coder:
    """Codes texts. Two codes can be compared only if `forget_if_full` was not called between them."""

    def __init__(self, language: str) -> None:
        self._splitter = TokenSplitter(primary_language(language))
        self._tokens = Memo(self._code_token)
        self._token = self._tokens.__getitem__
        self._folded: dict[str, str] = {}
        self._written: dict[tuple[object, ...], str] = {}

    def code(self, text: str) -> str:
        return "".join(map(self._token, text.split()))

    def forget_if_full(self) -> None:
        if len(self._written) > _MOST_WORDS:
            for table in (self._tokens, self._folded, self._written):
                table.clear()

    def _code_token(self, token: str) -> str:
        if token.isascii() and token.isalpha():
            return self._code_word(token)
        if (parts := self._splitter.parts(token)) != [token]:
            return "".join(map(self._token, parts))
        if token[:-1].isalpha() and token[-1] == ",":
            return self._token(token[:-1]) + _MARK_CODES[","]
        pieces = self._splitter.words_and_marks(token)
        return "".join([_MARK_CODES.get(piece) or self._code_word(piece) for piece in pieces])

    def _code_word(self, word: str) -> str:
        folded = word.upper().casefold()  # by way of capitals, so that Turkish ı and I are one letter
        capitals = () if word.islower() else [place for place, each in enumerate(word) if each.isupper()]
        first = len(_MARK_CODES) + 1
        own = self._folded.setdefault(folded, chr(first + len(self._folded)))
        return 2 * own + self._written.setdefault((own, *capitals), chr(first + len(self._written)))


def count_writing(
    references: Sequence[str], outputs: Sequence[str | None], language: str, style: Style
) -> WritingCounts:
    """The counts of each pair. An output of None has lost every mark."""
    counts = WritingCounts()
    if not any(style):
        return counts
    coder, (punctuated, cased) = _Coder(language), style
    for reference, output in zip(_spoken(references), _spoken(outputs), strict=True):
        coder.forget_if_full()
        ours = coder.code(reference)
        theirs = ours if output == reference else coder.code(output)
        if _MAYBE in ours or _MAYBE in theirs:
            ours, theirs = _with_periods_settled(ours, theirs)
        common = LCSseq.similarity if len(ours) < _WIDTH * _LONG_TEXT else _common_in_a_band
        our_masked, their_masked = ours[1::_WIDTH], theirs[1::_WIDTH]
        our_words, their_words = our_masked.replace(_ANY_MARK, ""), their_masked.replace(_ANY_MARK, "")
        right = len(our_words) if our_words == their_words else common(our_words, their_words)
        if punctuated:
            expected, found = len(our_masked) - len(our_words), len(their_masked) - len(their_words)
            placed = correct = 0
            if ours == theirs:
                placed = correct = expected
            elif expected and found and (placed := common(our_masked, their_masked) - right):
                correct = common(ours[::_WIDTH], theirs[::_WIDTH]) - right
            marks = expected + found - placed
            counts.marks.append(marks)
            counts.mark_errors.append(marks - correct)
            counts.substitutions += placed - correct
            counts.insertions += found - placed
        if cased:
            counts.right_words.append(right)
            ours, theirs = ours[2::_WIDTH].replace(_ANY_MARK, ""), theirs[2::_WIDTH].replace(_ANY_MARK, "")
            counts.case_errors.append(0 if ours == theirs else right - common(ours, theirs))
    return counts


def _spoken(texts: Sequence[str | None]) -> Iterator[str]:
    return (without_false_marks(drop_tags(text)) if text else "" for text in texts)


def _common_in_a_band(ours: str, theirs: str) -> int:
    """As `LCSseq.similarity`, in time that grows with the differences. The edit distance gives it a floor."""
    floor = max(len(ours), len(theirs)) - Levenshtein.distance(ours, theirs, score_hint=len(ours) // 16)
    return LCSseq.similarity(ours, theirs, score_cutoff=floor)


def _with_periods_settled(ours: str, theirs: str) -> tuple[str, str]:
    """An abbreviation's period ends a sentence at the end of a text, or where the other side has a sure one."""
    sides = [list(code[:-_WIDTH] + code[-_WIDTH:].replace(_MAYBE, _PERIOD)) for code in (ours, theirs)]
    marked = ["".join(side[::_WIDTH]) for side in sides]
    hopeful = [text.replace(_MAYBE, _PERIOD) for text in marked]
    for block in Levenshtein.editops(*hopeful, score_hint=_LONG_TEXT).as_matching_blocks():
        for step in range(block.size):
            if marked[0][block.a + step] != marked[1][block.b + step]:
                sides[0][_WIDTH * (block.a + step)] = sides[1][_WIDTH * (block.b + step)] = _PERIOD
    ours, theirs = ("".join(side).replace(_MARK_CODES[MAYBE_PERIOD], "") for side in sides)
    return ours, theirs


def per_sample(errors: Sequence[int], totals: Sequence[int], samples: int) -> Iterator[ErrorCounts | None]:
    """Two of the columns as records, of which equal ones are made once."""
    record = functools.cache(lambda errors, total: ErrorCounts(errors=errors, total=total))
    return map(record, errors, totals) if totals else itertools.repeat(None, samples)


def punctuation_block(parts: Sequence[WritingCounts]) -> Punctuation | None:
    if not any(part.marks for part in parts):
        return None
    errors, total = sum(sum(part.mark_errors) for part in parts), sum(sum(part.marks) for part in parts)
    substitutions, insertions = sum(p.substitutions for p in parts), sum(p.insertions for p in parts)
    return Punctuation(
        rate=ratio(errors, total),
        correct=total - errors,
        substitutions=substitutions,
        deletions=errors - substitutions - insertions,
        insertions=insertions,
    )


def casing_block(parts: Sequence[WritingCounts]) -> ErrorRate | None:
    if not any(part.right_words for part in parts):
        return None
    errors, total = sum(sum(part.case_errors) for part in parts), sum(sum(part.right_words) for part in parts)
    return ErrorRate(rate=ratio(errors, total), errors=errors, total=total)
