"""Counting every figure of some transcripts in one pass."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from omnibench_spec import Edits, TermCounts

from .._metrics.causes import Blame, Blamed
from .._metrics.edits import count_edits, refuse_long_and_unlike, word_edits
from .._metrics.term_counting import TermCounter
from .._metrics.terms import TermTally, TermTotals
from .._metrics.writing import Coder, Style, WritingCounts, WritingTally
from .._normalizers import Memo, Normalizer
from .._statistics import ratio
from .references import ReferenceSet


class Part(Struct, frozen=True, kw_only=True):
    """What was counted in some neighbouring samples of one language."""

    edits: list[Edits]
    term_counts: list[TermCounts | None]
    terms: TermTotals
    blamed: Blamed
    writing: WritingCounts


class SpeechMarker:
    """Marks samples of one language, some at a time, and keeps what it has learnt of their words."""

    def __init__(
        self,
        outputs: Sequence[str | None],
        references: ReferenceSet,
        known_terms: Sequence[str],
        normalizer: Normalizer,
        style: Style,
    ) -> None:
        self._outputs, self._references, self._normalizer, self._style = (
            outputs,
            references,
            normalizer,
            style,
        )
        self._counter = TermCounter(known_terms, references.vocabulary, normalizer) if known_terms else None
        self._coder = Coder(normalizer.language) if any(style) else None
        self._is_number = Memo(normalizer.is_number).__getitem__

    def mark(self, places: Sequence[int]) -> Part:
        normalizer, references = self._normalizer, self._references.at(places)
        outputs = [self._outputs[place] for place in places]
        texts, left_out = _as_read(references, outputs, normalizer)
        refuse_long_and_unlike(references.ids, texts, outputs, normalizer)
        tally = TermTally(self._counter, texts, outputs, references.terms) if self._counter else None
        blame = Blame(self._is_number, tally.places_if_wrong if tally else None)
        writing = WritingTally(self._coder, self._style) if self._coder else None
        edits = count_edits(
            texts,
            outputs,
            normalizer,
            tally.add if tally else None,
            blame.add,
            writing.add if writing else None,
        )
        for place, count in left_out.items():
            words = edits[place].words + count
            edits[place] = replace(edits[place], words=words, rate=ratio(word_edits(edits[place]), words))
        return Part(
            edits=edits,
            term_counts=tally.per_sample if tally else [None] * len(edits),
            terms=tally.totals() if tally else TermTotals(),
            blamed=Blamed(blame.numbers, blame.terms),
            writing=writing.counts if writing else WritingCounts(),
        )


def _as_read(
    references: ReferenceSet, outputs: Sequence[str | None], normalizer: Normalizer
) -> tuple[Sequence[str], dict[int, int]]:
    """The references as plain text and, by place, the number of optional words that an output left out."""
    if not references.marked:
        return references.texts, {}
    from .._metrics.choices import closest_reading

    texts, left_out = list(references.texts), {}
    for place, name in enumerate(references.ids):
        if name in references.marked:
            texts[place], left_out[place] = closest_reading(texts[place], outputs[place] or "", normalizer)
    return texts, left_out
