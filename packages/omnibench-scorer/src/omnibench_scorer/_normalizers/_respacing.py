"""Choosing which differences of writing to forgive in a pair, so that the fewest word errors remain."""

import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, count, islice, pairwise
from typing import Any, TypeAlias

from rapidfuzz.distance import Editops, Levenshtein

from ._joins import JoinRule, Match
from ._phrases import PhraseFinder

_Piece: TypeAlias = tuple[Sequence[str], Sequence[str]]

# A longer pair is cut into stretches of about this many words, in the middle of runs of correct words.
_STRETCH_WORDS = 50
_CORRECT_WORDS_AT_A_CUT = 6

# The search takes time in the square of the matches, so a stretch past these limits is cut further.
_MAX_MATCHES = 32
_MAX_STRETCH_EDITS = 500


def word_editops(expected: Sequence[str], found: Sequence[str]) -> Editops:
    """The word edits of a pair. With a hint, a long pair is aligned in a band that widens as needed."""
    return Levenshtein.editops(expected, found, score_hint=len(expected) // 6)


class Respacer:
    """Rewrites an output's words as the reference has them, by a join rule, equivalents, or both."""

    def __init__(self, joins: JoinRule | None, equivalents: PhraseFinder | None = None) -> None:
        self._joins, self._equivalents = joins, equivalents

    def align(self, expected: Sequence[str], found: Sequence[str]) -> tuple[Sequence[str], Editops]:
        """`found`, with the words of `expected` wherever it spells them or has an equivalent, and the errors left.

        Both are results of `words`, and neither is changed. The words are `found` itself unless that saves errors.
        Count these errors: an alignment of the words alone could part a match again, and find too few.
        """
        edits = word_editops(expected, found)
        chosen = self._choose(expected, found, edits)
        return _aligned(_rewritten(expected, found, chosen)) if chosen else (found, edits)

    def respace(self, expected: Sequence[str], found: Sequence[str]) -> list[str]:
        """The words that `align` gives."""
        return list(self.align(expected, found)[0])

    def pieces(self, expected: Sequence[str], found: Sequence[str]) -> list[_Piece]:
        """`expected` and the words that `align` gives, cut around each match. Each piece can be aligned alone."""
        return _rewritten(expected, found, self._choose(expected, found, word_editops(expected, found)))

    def _choose(self, expected: Sequence[str], found: Sequence[str], edits: Editops) -> list[Match]:
        """The matches to use, in order."""
        errors = len(edits)
        # Where words are only missing, or only added, a join would widen that gap.
        if not self._equivalents and (not self._joins or errors == abs(len(expected) - len(found))):
            return []
        if errors > _MAX_MATCHES:
            return _between(_cuts_among_correct_words(edits), expected, found, self._choose_in_stretch)
        return self._choose_in_stretch(expected, found, edits)

    def _choose_in_stretch(
        self, expected: Sequence[str], found: Sequence[str], edits: Editops | None = None
    ) -> list[Match]:
        if edits is None:
            edits = Levenshtein.editops(expected, found)
        if len(edits) <= _MAX_STRETCH_EDITS:
            matches = self._matches(expected, found, edits)
            if len(matches) < _MAX_MATCHES:
                return _best_series(expected, found, matches) if matches else []
        chosen = _between(self._cuts_by_letters(expected, found), expected, found, self._choose_in_piece)
        # Unlike a cut among correct words, a cut by letters may be off the best alignment.
        return chosen if chosen and len(_aligned(_rewritten(expected, found, chosen))[1]) < len(edits) else []

    def _choose_in_piece(self, expected: Sequence[str], found: Sequence[str]) -> list[Match]:
        if min(len(expected), len(found)) > _MAX_STRETCH_EDITS:
            return []  # they are unrelated, or the letters would give a cut
        matches = self._matches(expected, found, Levenshtein.editops(expected, found))
        return _best_series(expected, found, matches) if matches else []

    def _matches(self, expected: Sequence[str], found: Sequence[str], edits: Editops) -> list[Match]:
        matches = self._joins.matches(expected, found, edits, _MAX_MATCHES) if self._joins else []
        if self._equivalents and edits:
            matches += islice(_equivalent(self._equivalents, expected, found), _MAX_MATCHES)
        return matches

    def _cuts_by_letters(self, expected: Sequence[str], found: Sequence[str]) -> Iterator[tuple[int, int]]:
        """The places where both texts are between words, when their letters are aligned."""
        ours, theirs = self._spellings(expected), self._spellings(found)
        our_gaps, their_gaps = _gaps(ours), _gaps(theirs)
        edits = Levenshtein.editops("".join(ours), "".join(theirs), score_hint=_MAX_STRETCH_EDITS)
        for block in edits.as_matching_blocks():
            for step in range(block.size + 1):
                if block.a + step in our_gaps and block.b + step in their_gaps:
                    yield our_gaps[block.a + step], their_gaps[block.b + step]

    def _spellings(self, words: Sequence[str]) -> list[str]:
        """The letters of each word. A member of a group of equivalents is spelled as the group's name."""
        spellings = list(map(self._joins.spelling if self._joins else str, words))
        for each in self._equivalents.find(words) if self._equivalents else ():
            spellings[each.start : each.end] = [each.name] + [""] * (each.end - each.start - 1)
        return spellings


def _gaps(words: Sequence[str]) -> dict[int, int]:
    """For each offset in `"".join(words)` that is between words, how many words come before it."""
    return dict(zip(accumulate(map(len, words), initial=0), count(), strict=False))


def _equivalent(equivalents: PhraseFinder, expected: Sequence[str], found: Sequence[str]) -> Iterator[Match]:
    ours = equivalents.find(expected)
    theirs = equivalents.find(found) if ours else []
    for our in ours:
        for their in theirs:
            if our.name == their.name and expected[our.start : our.end] != found[their.start : their.end]:
                yield Match(our.start, our.end, their.start, their.end)


def _best_series(expected: Sequence[str], found: Sequence[str], matches: list[Match]) -> list[Match]:
    """The series of matches that leaves the fewest errors between them."""
    ending = Match(len(expected), len(expected), len(found), len(found))
    # For each match: where it ends on both sides, the fewest errors up to it, and the series that has them.
    reached: list[tuple[int, int, int, list[Match]]] = [(0, 0, 0, [])]
    for match in [*sorted(set(matches)), ending]:
        start, end, found_start, found_end = match
        fewest, best = sys.maxsize, []
        for last_end, last_found_end, so_far, series in reached:
            if last_end <= start and last_found_end <= found_start:
                errors = so_far + Levenshtein.distance(
                    expected[last_end:start], found[last_found_end:found_start]
                )
                if errors < fewest:  # on a tie the earlier one wins, so a match must save an error
                    fewest, best = errors, series
        reached.append((end, found_end, fewest, [*best, match]))
    return best


def _rewritten(expected: Sequence[str], found: Sequence[str], chosen: list[Match]) -> list[_Piece]:
    pieces: list[_Piece] = []
    done = found_done = 0
    for start, end, found_start, found_end in chosen:
        matched = expected[start:end]
        pieces += (expected[done:start], found[found_done:found_start]), (matched, matched)
        done, found_done = end, found_end
    return [*pieces, (expected[done:], found[found_done:])]


def _aligned(pieces: list[_Piece]) -> tuple[list[str], Editops]:
    """The output's words, and the errors of all the pieces."""
    words: list[str] = []
    errors: list[Any] = []  # rapidfuzz's stubs are wrong about an edit's fields
    done = 0
    for ours, theirs in pieces:
        if ours != theirs:
            for kind, at, found_at in word_editops(ours, theirs).as_list():  # type: ignore[misc]
                errors.append((kind, done + at, len(words) + found_at))
        done += len(ours)
        words += theirs
    return words, Editops(errors, done, len(words))


def _cuts_among_correct_words(edits: Editops) -> Iterator[tuple[int, int]]:
    last_cut = 0
    for block in edits.as_matching_blocks():
        if block.size >= _CORRECT_WORDS_AT_A_CUT and block.a - last_cut >= _STRETCH_WORDS:
            last_cut = block.a + block.size // 2
            yield last_cut, block.b + block.size // 2


def _between(
    cuts: Iterator[tuple[int, int]],
    expected: Sequence[str],
    found: Sequence[str],
    choose: Callable[[Sequence[str], Sequence[str]], list[Match]],
) -> list[Match]:
    """The matches that are chosen between each cut and the next."""
    return [
        Match(
            start + match.start,
            start + match.end,
            found_start + match.found_start,
            found_start + match.found_end,
        )
        for (start, found_start), (end, found_end) in pairwise([(0, 0), *cuts, (len(expected), len(found))])
        for match in choose(expected[start:end], found[found_start:found_end])
    ]
