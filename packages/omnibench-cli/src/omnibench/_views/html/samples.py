"""The table of samples: as many as the page has room for, as data for its script."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import msgspec
from markupsafe import Markup

from omnibench_scorer import AlignedWord, aligner, in_shares, sample_causes, sample_errors, telling_samples
from omnibench_spec import ScoredSample

from ..figures import seconds
from ..rows import reference_texts
from ..text import plain
from .columns import Column, columns
from .entries import Entry

_MOST_GENERATED_CHARS = 4000
_LEAST_BYTES_AN_OUTPUT, _LEAST_BYTES_A_WRONG_WORD = 40, 12


class Clip(msgspec.Struct, frozen=True):
    """`source` is a data URL. `note` says if the clip was cut."""

    source: str
    note: str


class _Output(msgspec.Struct, frozen=True, kw_only=True, array_like=True):
    errors: int | None
    causes: Sequence[str]
    latency_s: float | None
    latency: str
    text: str | None


class _Reading(msgspec.Struct, frozen=True, array_like=True):
    """The places of some outputs, and their words. NIST's choices let outputs differ in the reference they meet."""

    outputs: Sequence[int]
    columns: Sequence[Column]


class _Row(msgspec.Struct, frozen=True, kw_only=True, array_like=True):
    id: str
    tags: Mapping[str, str]
    words: int | None
    reference: str | None
    outputs: Sequence[_Output]
    readings: Sequence[_Reading]


class SampleTable(msgspec.Struct, frozen=True, kw_only=True):
    """`rows` and `clips` are JSON that is safe within a script element. `held` counts the rows, of `total`."""

    entries: Sequence[Entry]
    rows: Markup
    clips: Markup
    held: int
    total: int


def sample_table(group: Sequence[Entry], most_bytes: int, clips: Mapping[str, Clip]) -> SampleTable:
    """An unfinished run has met other samples, so it is shown only where there is no finished one."""
    entries = [entry for entry in group if entry.result.complete] or group[:1]
    samples = entries[0].result.samples
    places = sorted(
        telling_samples([entry.result for entry in entries]), key=lambda place: samples[place].id not in clips
    )
    chosen = _as_many_as_may_fit(entries, places, most_bytes)
    held, room = [], most_bytes
    for data in _encoded_rows(entries, chosen):
        if len(data) < room:
            held.append(data)
            room -= len(data) + 1
    return SampleTable(
        entries=entries,
        rows=Markup(f"[{b','.join(held).decode()}]"),
        clips=Markup(_json([[plain(name), clip.source, clip.note] for name, clip in clips.items()]).decode()),
        held=len(held),
        total=len(samples),
    )


def _encoded_rows(entries: Sequence[Entry], places: Sequence[int]) -> Iterator[bytes]:
    references = reference_texts(entries[0].references)
    aligners = [
        aligner(e.result, e.references)
        if e.references and (e.result.accuracy or e.result.consensus)
        else None
        for e in entries
    ]

    def encode(share: slice) -> list[bytes]:
        samples = [[entry.result.samples[place] for place in places[share]] for entry in entries]
        steps = [
            align(own) if align else [None] * len(own) for align, own in zip(aligners, samples, strict=True)
        ]
        rows = zip(zip(*samples, strict=True), zip(*steps, strict=True), strict=True)
        return [
            _json(_row(entries, outputs, aligned, references.get(outputs[0].id))) for outputs, aligned in rows
        ]

    sizes = (sum(len(entry.result.samples[place].text or "") for entry in entries) for place in places)
    return itertools.chain.from_iterable(in_shares(encode, len(places), sizes, list[bytes]))


def _json(value: object) -> bytes:
    return msgspec.json.encode(value).replace(b"<", b"\\u003c")


def _as_many_as_may_fit(entries: Sequence[Entry], places: Sequence[int], room: int) -> list[int]:
    """By a low guess at each row's size, which spares aligning samples that would not be shown."""
    chosen = []
    for place in places:
        samples = [entry.result.samples[place] for entry in entries]
        lengths = [len(text or "") for text in map(_shown_text, entries, samples)]
        size = len(samples[0].id) + sum(lengths) + _LEAST_BYTES_AN_OUTPUT * len(entries)
        if entries[0].references and (edits := samples[0].edits):
            size += 2 * min(lengths) + _LEAST_BYTES_A_WRONG_WORD * (edits.substitutions + edits.deletions)
        if size < room:
            chosen.append(place)
            room -= size
        if room < 2 * _LEAST_BYTES_AN_OUTPUT * len(entries):
            break
    return chosen


def _row(
    entries: Sequence[Entry],
    outputs: Sequence[ScoredSample],
    aligned: Sequence[Sequence[AlignedWord] | None],
    reference: str | None,
) -> _Row:
    sample = outputs[0]
    return _Row(
        id=plain(sample.id),
        tags=_tags(sample),
        words=sample.edits.words if sample.edits else None,
        reference=reference and _lines(reference),
        outputs=list(map(_output, entries, outputs, aligned)),
        readings=_readings(aligned),
    )


def _tags(sample: ScoredSample) -> dict[str, str]:
    named = {"speaker": sample.speaker, "language": sample.language, "group": sample.prefix_group}
    tags = {tag: value for tag, value in named.items() if value} | (sample.tags or {})
    return {plain(tag): plain(value) for tag, value in tags.items()}


def _output(entry: Entry, sample: ScoredSample, steps: Sequence[AlignedWord] | None) -> _Output:
    text = _shown_text(entry, sample)
    return _Output(
        errors=sample_errors(sample),
        causes=sample_causes(sample, entry.result.scoring, steps or ()),
        latency_s=sample.latency_s and float(f"{sample.latency_s:.3g}"),
        latency=seconds(sample.latency_s),
        text=text and _lines(text),
    )


def _shown_text(entry: Entry, sample: ScoredSample) -> str | None:
    """A long generated text keeps both ends, as the answer tends to come last."""
    text = (sample.error if sample.text is None else sample.text) if entry.words else None
    if text is None or sample.edits or len(text) <= _MOST_GENERATED_CHARS:
        return text
    end = _MOST_GENERATED_CHARS // 2
    return f"{text[:end]}\n[{len(text) - 2 * end:,} characters left out]\n{text[-end:]}"


def _lines(text: str) -> str:
    return "\n".join(map(plain, text.split("\n")))


def _readings(aligned: Sequence[Sequence[AlignedWord] | None]) -> list[_Reading]:
    by_reading: defaultdict[tuple[str, ...], dict[int, Sequence[AlignedWord]]] = defaultdict(dict)
    for place, steps in enumerate(aligned):
        if steps is not None:
            by_reading[tuple(step.ref for step in steps if step.ref)][place] = steps
    return [_Reading(list(own), columns(list(own.values()))) for own in by_reading.values()]
