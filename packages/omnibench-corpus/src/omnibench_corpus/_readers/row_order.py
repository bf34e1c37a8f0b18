"""Whether two files without ids, which pair up by position, are in the same order."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

_ROWS_TO_TRY, _MOST_SOUGHT = 200, 12
# In characters: how much of a text is looked at, and the stretches by which it is sought among the references.
_OPENING, _STRETCH = 100, 8
_UNLIKE, _ALIKE = 0.3, 0.7


def misplaced_row(refs: Sequence[str], hyps: Sequence[str | None]) -> tuple[int, int] | None:
    """The place of a hypothesis and that of the other reference which it fits, if the order is plainly wrong.

    A bad output fits no reference, and a misplaced one fits another. Files in order cost only a few hundred looks.
    """

    def misfits(row: int) -> bool:
        ref, hyp = _opening(refs[row]), _opening(hyps[row])
        return max(len(ref), len(hyp)) >= _STRETCH and _likeness(ref, hyp) < _UNLIKE

    tried = range(0, len(refs) - 1, len(refs) // _ROWS_TO_TRY + 1)
    rows = sorted({each for row in tried if misfits(row) and misfits(row + 1) for each in (row, row + 1)})
    sought = [(row, hyp) for row in rows if len(hyp := _opening(hyps[row])) >= _STRETCH][:_MOST_SOUGHT]
    if len(sought) < 2:
        return None
    openings = list(map(_opening, refs))
    whole, ends = "".join(openings), list(accumulate(map(len, openings)))
    found = {}
    for row, hyp in sought:
        places = (whole.find(hyp[at : at + _STRETCH]) for at in range(0, len(hyp) - _STRETCH + 1, _STRETCH))
        for other in (bisect_right(ends, place) for place in places if place >= 0):
            if _likeness(openings[other], hyp) > _ALIKE and misfits(other):
                found[other] = row
                break
    return (
        min((row, other) for other, row in found.items()) if len(found) >= max(2, len(sought) / 3) else None
    )


def _opening(text: str | None) -> str:
    return (text or "")[:_OPENING].casefold().replace(" ", "")


def _likeness(one: str, other: str) -> float:
    """From 0 to 1, by the triples of letters that both have, so that it suits any script."""
    ours, theirs = (set(zip(text, text[1:], text[2:], strict=False)) for text in (one, other))
    return 2 * len(ours & theirs) / max(len(ours) + len(theirs), 1)
