"""Punctuation, casing and speakers, in a summary."""

from collections.abc import Iterator

from omnibench_scorer import speaker_counts
from omnibench_spec import Result, SpeakerMatch

from .figures import counted, percent
from .lines import Field, Line, Table

MAPPING_HEADER = ("recording", "reference", "output", "errors", "words")
_MOST_MATCHES = 12


def beyond_words(result: Result) -> Iterator[Line]:
    if not (accuracy := result.accuracy):
        return
    if marks := accuracy.punctuation:
        kinds = (
            f"{marks.substitutions:,} substituted, {marks.deletions:,} deleted, {marks.insertions:,} inserted"
        )
        yield Field("Marks", f"{percent(marks.rate)} punctuation errors: {marks.correct:,} correct, {kinds}")
    if casing := accuracy.casing:
        counts = f"{casing.errors:,} of {counted(casing.total, 'right word')}"
        yield Field("Casing", f"{percent(casing.rate)} in the wrong case, {counts}")
    if cpwer := accuracy.speaker_attributed:
        counts = f"{counted(cpwer.errors, 'error')} in {counted(cpwer.total, 'word')}"
        yield Field("cpWER", f"{percent(cpwer.rate)}, {counts}, with the speakers paired as follows")
        rows = mapping_rows(result)
        yield Table(MAPPING_HEADER, rows[:_MOST_MATCHES])
        if rows[_MOST_MATCHES:]:
            yield Field("", f"and {len(rows) - _MOST_MATCHES:,} more, which --json gives")


def mapping_rows(result: Result) -> list[tuple[str, ...]]:
    """A row for each speaker, from the recording with the most errors down."""
    recordings = [(sample.id, sample.speakers) for sample in result.samples if sample.speakers]
    recordings.sort(key=lambda recording: -speaker_counts(recording[1])[0])
    return [(name[:40], *_cells(match)) for name, speakers in recordings for match in speakers.mapping]


def _cells(match: SpeakerMatch) -> tuple[str, ...]:
    names = (
        "(nobody)" if name is None else name[:40] or "(unnamed)" for name in (match.reference, match.output)
    )
    return (*names, f"{match.errors:,}", f"{match.total:,}")
