"""Scoring transcripts that people already have."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from msgspec.structs import force_setattr, replace

from omnibench_spec import (
    DatasetId,
    DecodeProfile,
    Equivalents,
    Identity,
    Model,
    Pair,
    PairColumns,
    Result,
    ScoredSample,
    Task,
    checked_label,
    rows_sha256,
)

from .attribution import attribute
from .checks import Name, Seconds, TagValue, checked, named_segments, refusing_surrogates
from .marking import Marks, mark
from .pair_order import in_id_order
from .references import ReferenceSet, of_pairs, reference_set
from .result import assemble, check_language, normalizer_for

PAIRS_TASK = "asr.pairs.v1"

# Copying this is several times as quick as naming every field for each pair.
_BLANK = ScoredSample(**dict.fromkeys(ScoredSample.__struct_fields__))  # type: ignore[arg-type]
_FAILED = replace(_BLANK, error="No hypothesis.")


def score_pairs(
    pairs: PairColumns | Iterable[Pair | tuple[str, str]],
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
    label, pairs = checked_label(label), in_id_order(pairs)
    references = reference_set(of_pairs(pairs), terms=terms, equivalents=equivalents)
    texts = itertools.chain(pairs.ref, filter(None, pairs.hyp), references.vocabulary)
    rules = normalizer_for(normalizer, language, references.equivalents, texts)
    tag, details = _as_recorded(language), _details(pairs)
    with refusing_surrogates():
        for text in itertools.filterfalse(str.isascii, filter(None, pairs.hyp)):
            text.encode()
        msgspec.json.encode([checked([system], Name, "system name"), details["speaker"], details["tags"]])
    languages = details["language"] = _own_languages(pairs.language, tag)
    marks = mark(pairs.hyp, references, rules, languages)
    if any(pairs.hyp_segments):
        said = zip(pairs.hyp, pairs.hyp_segments, strict=True)
        segments = [[] if output is None else named_segments(own) for output, own in said]
        details["speakers"] = attribute(pairs.hyp, segments, references, rules, languages)
    samples = _samples(pairs, marks, details)
    identity = Identity(
        model=Model(id=system, revision=None, quantization=None),
        backend=None,
        hardware=None,
        os=None,
        task=Task(id=PAIRS_TASK, modality="asr", language=tag, mode="ordinary", max_tokens=None),
        dataset=DatasetId(
            samples=len(samples), audio_s=None, content_sha256=pairs_sha256(references, languages)
        ),
        run_profile=DecodeProfile(decode={}),
    )
    return assemble(identity, samples, marks, references, rules, label=label)


def _details(pairs: PairColumns) -> dict[str, Sequence[Any]]:
    """The columns that samples take over, by their field's name. Most are empty."""
    latencies = checked(pairs.latency_s, Seconds | None, "latencies")
    return {
        "speaker": checked([name or None for name in pairs.speaker], Name | None, "speakers"),
        "duration_s": checked(pairs.duration_s, Seconds | None, "durations"),
        "latency_s": [None if hyp is None else took for hyp, took in zip(pairs.hyp, latencies, strict=False)],
        "tags": checked(
            [dict(own) if own else None for own in pairs.tags], dict[Name, TagValue] | None, "tags"
        ),
    }


def _samples(pairs: PairColumns, marks: Marks, details: dict[str, Sequence[Any]]) -> list[ScoredSample]:
    columns = zip(
        pairs.id, pairs.hyp, marks.edits, marks.punctuation_counts, marks.casing_counts, strict=True
    )
    samples = [
        replace(
            _FAILED if output is None else _BLANK,
            id=name,
            text=output,
            edits=edits,
            punctuation=punctuation,
            casing=casing,
        )
        for name, output, edits, punctuation, casing in columns
    ]
    for field, column in (details | {"terms": marks.term_counts if marks.terms else ()}).items():
        for sample, value in zip(samples, column, strict=False):
            force_setattr(sample, field, value)  # nothing else has seen these samples yet
    return samples


def pairs_sha256(references: ReferenceSet, languages: Sequence[str | None]) -> str:
    """The dataset's digest for text pairs. A language counts only where a pair has its own."""
    if not any(languages):
        return references.texts_sha256
    rows = zip(references.ids, references.texts, languages, strict=True)
    return rows_sha256(row if row[2] else row[:2] for row in rows)


def _as_recorded(language: str) -> str:
    return language.lower().replace("_", "-")


def _own_languages(given: Sequence[str | None], default: str) -> list[str | None]:
    """Each pair's language where it is not the `default`, or an empty list if none is."""
    if not any(given):
        return []
    given = checked([each or None for each in given], str | None, "languages")
    tags = {each: _as_recorded(check_language(each)) for each in set(given) if each}
    languages = [None if tags.get(each) == default else tags.get(each) for each in given]
    return languages if any(languages) else []
