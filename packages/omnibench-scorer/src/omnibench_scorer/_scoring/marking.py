"""Holding each output to its reference."""

import itertools
from collections.abc import Iterable, Sequence
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from omnibench_spec import Edits, ErrorCounts, ErrorRate, Punctuation, TermCounts, Terms

from .._cores import in_shares
from .._metrics.causes import Blamed
from .._metrics.terms import pooled_terms
from .._metrics.writing import (
    Style,
    casing_block,
    per_sample,
    punctuation_block,
    spread,
    style_of,
)
from .._normalizers import Memo, Normalizer
from .references import ReferenceSet
from .speech_marker import Part, SpeechMarker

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
        from .._metrics.answer_matching import are_right

        answers = [
            [answer, *others] for answer, others in zip(references.texts, references.terms, strict=True)
        ]
        answered = are_right(outputs, answers, references.match or "contains", task_language)
        return replace(unmarked, answered=answered)
    if references.kind == "none" or normalizer is None:
        return unmarked
    return _mark_speech(outputs, references, normalizer, languages)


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

    def marker_for(language: str) -> SpeechMarker:
        own = normalizer.in_language(language)
        return SpeechMarker(outputs, references, known, own, styles.get(language, Style()))

    markers = Memo(marker_for)

    def mark_share(share: slice) -> list[Part]:
        return [markers[language].mark(own) for language, own in by_language(places[share])]

    shares = in_shares(mark_share, len(places), map(len, references.texts), list[Part])
    parts = list(itertools.chain.from_iterable(shares))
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
