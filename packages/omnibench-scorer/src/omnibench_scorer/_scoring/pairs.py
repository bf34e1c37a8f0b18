"""Scoring transcripts that people already have."""

import itertools
from collections.abc import Iterable, Sequence
from operator import attrgetter

from msgspec.structs import replace

from omnibench_spec import (
    DatasetId,
    DecodeProfile,
    Equivalents,
    Identity,
    Model,
    Pair,
    Result,
    ScoredSample,
    Task,
    checked_label,
    rows_sha256,
)

from .attribution import attribute
from .checks import Name, Seconds, TagValue, Text, checked, named_segments, refusing_surrogates
from .marking import mark
from .references import ReferenceSet, as_pairs, of_pairs, reference_set
from .result import assemble, check_language, normalizer_for

PAIRS_TASK = "asr.pairs.v1"

# Copying this is several times as quick as naming every field for each pair.
_BLANK = ScoredSample(**dict.fromkeys(ScoredSample.__struct_fields__))  # type: ignore[arg-type]


def score_pairs(
    pairs: Iterable[Pair | tuple[str, str]],
    *,
    language: str,
    normalizer: str = "standard",
    terms: Sequence[str] = (),
    equivalents: Equivalents = (),
    system: str = "hyp",
    label: str | None = None,
) -> Result:
    """Score `Pair`s, or `(reference, hypothesis)` tuples. `system` stands as the model's id.

    `language` has no default, since one language's rules on another's text give a wrong number silently.
    """
    label, rows = checked_label(label), as_pairs(pairs)
    references = reference_set(of_pairs(rows), terms=terms, equivalents=equivalents)
    outputs = checked([row.hyp for row in rows], Text | None, "hypotheses")
    chars = sum(map(len, itertools.chain(references.texts, filter(None, outputs), references.vocabulary)))
    rules = normalizer_for(normalizer, language, references.equivalents, chars)
    speakers = checked([row.speaker or None for row in rows], Name | None, "speakers")
    durations = checked([row.duration_s for row in rows], Seconds | None, "durations")
    latencies = checked([row.latency_s for row in rows], Seconds | None, "latencies")
    with refusing_surrogates():
        for text in (*outputs, *speakers, *checked([system], Name, "system name")):
            if text and not text.isascii():
                text.encode()
    tag = _as_recorded(language)
    languages = _own_languages(rows, tag)
    marks = mark(outputs, references, rules, languages)
    columns = zip(
        references.ids,
        outputs,
        marks.edits,
        marks.term_counts,
        marks.punctuation_counts,
        marks.casing_counts,
        latencies,
        durations,
        speakers,
        strict=True,
    )
    samples = [
        replace(
            _BLANK,
            id=sample_id,
            text=output,
            error="No hypothesis." if output is None else None,
            edits=edits,
            terms=term_counts,
            punctuation=punctuation,
            casing=casing,
            latency_s=None if output is None else latency_s,
            duration_s=duration_s,
            speaker=speaker,
        )
        for sample_id, output, edits, term_counts, punctuation, casing, latency_s, duration_s, speaker in columns
    ]
    if languages or any(map(attrgetter("tags"), rows)):
        tags = checked(
            [dict(row.tags) if row.tags else None for row in rows], dict[Name, TagValue] | None, "tags"
        )
        with refusing_surrogates():
            rows_sha256(tags)
        details = itertools.zip_longest(samples, languages, tags)
        samples = [replace(sample, language=own, tags=own_tags) for sample, own, own_tags in details]
    if any(map(attrgetter("hyp_segments"), rows)):
        segments = [[] if row.hyp is None else named_segments(row.hyp_segments) for row in rows]
        attributed = zip(samples, attribute(outputs, segments, references, rules, languages), strict=True)
        samples = [replace(sample, speakers=own) for sample, own in attributed]
    identity = Identity(
        model=Model(id=system, revision=None, quantization=None),
        backend=None,
        hardware=None,
        os=None,
        task=Task(id=PAIRS_TASK, modality="asr", language=tag, mode="ordinary", max_tokens=None),
        dataset=DatasetId(
            samples=len(rows), audio_s=None, content_sha256=pairs_sha256(references, languages)
        ),
        run_profile=DecodeProfile(decode={}),
    )
    return assemble(identity, samples, marks, references, rules, label=label)


def pairs_sha256(references: ReferenceSet, languages: Sequence[str | None]) -> str:
    """The dataset's digest for text pairs. A language counts only where a pair has its own."""
    if not any(languages):
        return references.texts_sha256
    rows = zip(references.ids, references.texts, languages, strict=True)
    return rows_sha256(row if row[2] else row[:2] for row in rows)


def _as_recorded(language: str) -> str:
    return language.lower().replace("_", "-")


def _own_languages(rows: Sequence[Pair], default: str) -> list[str | None]:
    """Each pair's language where it is not the `default`, or an empty list if none is."""
    if not any(map(attrgetter("language"), rows)):
        return []
    given = checked([row.language or None for row in rows], str | None, "languages")
    tags = {each: _as_recorded(check_language(each)) for each in set(given) if each}
    languages = [None if tags.get(each) == default else tags.get(each) for each in given]
    return languages if any(languages) else []
