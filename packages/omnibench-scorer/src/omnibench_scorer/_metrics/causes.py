"""Word errors by cause. Each error counts once, under the first cause that applies."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from omnibench_spec import Causes, Edits, ScoredSample

from .edits import Operations, word_edits
from .mishaps import ran_away, spoke_in_silence, was_cut_short

_NOWHERE: Collection[int] = ()


def cause_of_all(edits: Edits) -> str | None:
    """The mishap that explains all of an output's errors, if it had one."""
    if edits.rate is not None and edits.rate <= 0.5:
        return None
    return (
        "runaway"
        if ran_away(edits)
        else "truncated"
        if was_cut_short(edits)
        else "silence"
        if spoke_in_silence(edits)
        else None
    )


class Blamed(NamedTuple):
    """The errors in numbers, and the other errors in terms."""

    numbers: int = 0
    terms: int = 0


class Blame:
    """Counts the errors in numbers and in terms, from the alignments that counting edits has at hand.

    `places_of_terms` says which of the latest pair's words belong to a term, if it got a term wrong.
    """

    def __init__(
        self,
        is_number: Callable[[str], bool],
        places_of_terms: Callable[[Sequence[str]], Collection[int]] | None = None,
    ) -> None:
        self.numbers = self.terms = 0
        self._is_number = is_number
        self._places_of_terms = places_of_terms

    def add(
        self, edits: Edits, expected: Sequence[str], found: Sequence[str], operations: Operations
    ) -> None:
        """Take the errors of a finished sample."""
        if cause_of_all(edits):
            return
        ours = theirs = _NOWHERE
        if self._places_of_terms:
            ours, theirs = self._places_of_terms(expected), self._places_of_terms(found)
        is_number = self._is_number
        for kind, at, found_at in operations:
            if (kind != "insert" and is_number(expected[at])) or (
                kind != "delete" and is_number(found[found_at])
            ):
                self.numbers += 1
            elif ours or theirs:
                # A term that came out as two words is one substitution and an insertion beside it.
                self.terms += (
                    at in ours
                    or (kind == "insert" and at - 1 in ours)
                    or (kind != "delete" and found_at in theirs)
                )


def causes_block(suspects: Sequence[ScoredSample], blamed: Blamed, errors: int) -> Causes:
    """`errors` are all the word errors. Only the `suspects` among the samples can have failed or had a mishap."""
    whole = Counter[str]()
    for sample in suspects:
        if sample.edits and (cause := "failed" if sample.text is None else cause_of_all(sample.edits)):
            whole[cause] += word_edits(sample.edits)
    return Causes(
        failed=whole["failed"],
        runaway=whole["runaway"],
        truncated=whole["truncated"],
        silence=whole["silence"],
        numbers=blamed.numbers,
        terms=blamed.terms,
        other=errors - whole.total() - sum(blamed),
    )
