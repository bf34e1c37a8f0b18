"""The results of a report, each with those of its words that may be shown."""

from collections.abc import Callable, Sequence

import msgspec

from omnibench_scorer import Confusion, ReferenceSet, confusions, word_edits
from omnibench_spec import Result

from ..standings import is_personal

_NO_TEXT = (
    "All spoken and generated words are left out (--no-text), with failure messages and text in settings. "
    "The samples, speakers and tags of one's own data are numbered."
)
_TAKES = (
    "Words from a person's takes are left out, with failure messages and text in settings. "
    "--include-takes shows them."
)
NO_REFERENCES = (
    "Confusions and word-level differences are left out, for want of the references that the result was "
    "scored with. Give them with --dataset, and the same --terms if it had any."
)
_MOST_CONFUSIONS = 12


class Entry(msgspec.Struct, frozen=True, kw_only=True):
    """`number` is the place among the runs given, from 1. `words` says whether any may be shown."""

    number: int
    result: Result
    words: bool
    left_out: str | None
    references: ReferenceSet | None
    confusions: Sequence[Confusion]

    @property
    def can_rank(self) -> bool:
        """An unfinished run has met other samples, and a run in which all failed has no speed."""
        return self.result.complete and self.result.counts.ok > 0


def make_entry(
    number: int,
    result: Result,
    references_of: Callable[[Result], ReferenceSet | None],
    *,
    no_text: bool,
    include_takes: bool,
) -> Entry:
    withheld = _NO_TEXT if no_text else _TAKES if is_personal(result) and not include_takes else None
    references = None if withheld else references_of(result)
    is_flawed = any(s.text is not None and s.edits and word_edits(s.edits) for s in result.samples)
    return Entry(
        number=number,
        result=result,
        words=not withheld,
        left_out=withheld or (NO_REFERENCES if is_flawed and not references else None),
        references=references,
        confusions=confusions(result, references, most=_MOST_CONFUSIONS, order="telling")
        if is_flawed and references
        else (),
    )
