"""Holding each output to its reference."""

import itertools
from collections.abc import Iterable, Sequence
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from omnibench_spec import Edits, ErrorCounts, ErrorRate, Punctuation, TermCounts, Terms

from .._cores import in_shares
from .._metrics.causes import Blame, Blamed
from .._metrics.edits import count_edits, refuse_long_and_unlike, word_edits
from .._metrics.terms import TermTally, TermTotals, pooled_terms
from .._metrics.writing import (
    Style,
    WritingCounts,
    WritingTally,
    casing_block,
    per_sample,
    punctuation_block,
    spread,
    style_of,
)
from .._normalizers import Normalizer
from .._statistics import ratio
from .references import ReferenceSet

_T = TypeVar("_T")


class Marks(Struct, frozen=True, kw_only=True):
    """Columns with a value for each sample, which is None where it does not apply, and sums over all."""

    edits: Sequence[Edits | None]
    term_counts: Sequence[TermCounts | None]
    answered: Sequence[bool | None]
    punctuation_counts: Sequence[ErrorCounts | None]
    casing_counts: Sequence[ErrorCounts | None]
    terms: Terms | None = None
    punctuation: Punctuation | None = None
    casing: ErrorRate | None = None
    blamed: Blamed = Blamed()


def mark(
    outputs: Sequence[str | None],
    references: ReferenceSet,
    normalizer: Normalizer | None,
    languages: Sequence[str | None] = (),
    task_language: str = "en",
) -> Marks:
    """An output of None is a failure. Generated text has no normalizer. `languages` are the samples' own."""
    nothing = [None] * len(outputs)
    unmarked = Marks(
        edits=nothing,
        term_counts=nothing,
        answered=nothing,
        punctuation_counts=nothing,
        casing_counts=nothing,
    )
    if references.kind == "answer":
        from .._metrics.answer_matching import is_right

        answered = [
            is_right(output, [answer, *others], references.match or "contains", task_language)
            for output, answer, others in zip(outputs, references.texts, references.terms, strict=True)
        ]
        return replace(unmarked, answered=answered)
    if references.kind == "none" or normalizer is None:
        return unmarked
    return _mark_speech(outputs, references, normalizer, languages)


class _Part(Struct, frozen=True, kw_only=True):
    """What was counted in some neighbouring samples of one language."""

    edits: list[Edits]
    term_counts: list[TermCounts | None]
    terms: TermTotals
    blamed: Blamed
    writing: WritingCounts


def _mark_speech(
    outputs: Sequence[str | None],
    references: ReferenceSet,
    normalizer: Normalizer,
    languages: Sequence[str | None],
) -> Marks:
    every_term = itertools.chain(references.vocabulary, *filter(None, references.terms))
    known = list(dict.fromkeys(every_term)) if references.kind == "truth" else []

    def language_at(place: int) -> str:
        return languages[place] or ""

    places: Sequence[int] = range(len(outputs))
    if mixed := any(languages):
        places = sorted(places, key=language_at)

    def by_language(some: Sequence[int]) -> Iterable[tuple[str, Sequence[int]]]:
        groups = itertools.groupby(some, language_at)
        return ((language, list(own)) for language, own in groups) if mixed else [("", some)]

    styles = {
        language: style_of(map(references.texts.__getitem__, spread(own)), language or normalizer.language)
        for language, own in by_language(places)
        if references.kind == "truth"
    }

    def mark_share(share: slice) -> list[_Part]:
        return [
            _mark_part(
                own,
                outputs,
                references,
                known,
                normalizer.in_language(language),
                styles.get(language, Style()),
            )
            for language, own in by_language(places[share])
        ]

    sizes = map(len, map(references.texts.__getitem__, places))
    parts = list(itertools.chain.from_iterable(in_shares(mark_share, sizes, list[_Part])))
    back = sorted(range(len(places)), key=places.__getitem__) if mixed else []

    def column(pieces: Iterable[Iterable[_T]]) -> list[_T]:
        values = list(itertools.chain.from_iterable(pieces))
        return [values[at] for at in back] if mixed else values

    return Marks(
        edits=column(part.edits for part in parts),
        term_counts=column(part.term_counts for part in parts),
        punctuation_counts=column(
            per_sample(p.writing.mark_errors, p.writing.marks, len(p.edits)) for p in parts
        ),
        casing_counts=column(
            per_sample(p.writing.case_errors, p.writing.right_words, len(p.edits)) for p in parts
        ),
        punctuation=punctuation_block([part.writing for part in parts]),
        casing=casing_block([part.writing for part in parts]),
        answered=[None] * len(outputs),
        terms=pooled_terms([part.terms for part in parts]) if known else None,
        blamed=Blamed(sum(part.blamed.numbers for part in parts), sum(part.blamed.terms for part in parts)),
    )


def _mark_part(
    places: Sequence[int],
    all_outputs: Sequence[str | None],
    all_references: ReferenceSet,
    known_terms: Sequence[str],
    normalizer: Normalizer,
    style: Style,
) -> _Part:
    outputs, references = [all_outputs[place] for place in places], all_references.at(places)
    texts, left_out = _as_read(references, outputs, normalizer)
    refuse_long_and_unlike(references.ids, texts, outputs, normalizer)
    tally = None
    if known_terms:
        tally = TermTally(texts, outputs, references.terms, references.vocabulary, known_terms, normalizer)
    blame = Blame(normalizer.is_number, tally.places_if_wrong if tally else None)
    writing = WritingTally(normalizer.language, style) if any(style) else None
    edits = count_edits(
        texts, outputs, normalizer, tally.add if tally else None, blame.add, writing.add if writing else None
    )
    for place, count in left_out.items():
        words = edits[place].words + count
        edits[place] = replace(edits[place], words=words, rate=ratio(word_edits(edits[place]), words))
    return _Part(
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
