"""Scoring a run artifact against its dataset."""

import os
from collections.abc import Sequence

from msgspec.structs import replace

from omnibench_spec import (
    Artifact,
    AudioInput,
    Edits,
    Equivalents,
    ErrorCounts,
    Input,
    InputError,
    Manifest,
    Match,
    Outcome,
    PathOrBytes,
    PromptInput,
    Result,
    SampleRecord,
    ScoredSample,
    TermCounts,
    check_references,
    checked_label,
    prompt_text,
    read_artifact,
    read_manifest,
    source_name,
)

from .._load.limits import SloSource
from .._metrics.cache import since_due
from .._metrics.cut_prompts import cut_prompt_ids
from .marking import mark
from .references import ReferenceSource, reference_set
from .result import assemble, normalizer_for_task
from .shards import join
from .unopened_reasoning import with_reasoning_opened


def score(
    manifest: Manifest | PathOrBytes,
    references: ReferenceSource,
    artifact: Artifact | PathOrBytes | Sequence[Artifact | PathOrBytes],
    *,
    normalizer: str = "standard",
    match: Match | None = None,
    terms: Sequence[str] = (),
    equivalents: Equivalents = (),
    partial: bool = False,
    label: str | None = None,
    slo: SloSource = None,
) -> Result:
    """Score one artifact, or a list of all the shards of one run.

    Each input is a struct, the bytes of its file, its path or its folder. `terms` add to the
    dataset's vocabulary. An unfinished run is refused unless `partial`. `label` replaces the run's own,
    and `match` the dataset's. `slo` holds a run under load to limits.
    """
    manifest = manifest if isinstance(manifest, Manifest) else read_manifest(manifest)
    known = reference_set(references, terms=terms, equivalents=equivalents).matched_by(match)
    sources = [artifact] if isinstance(artifact, Artifact | str | bytes | os.PathLike) else artifact
    if not sources:
        raise InputError("There is no artifact to score.")
    named = [
        (source_name(s, "artifact"), s if isinstance(s, Artifact) else read_artifact(s)) for s in sources
    ]
    run = join(named, manifest, partial=partial)
    inputs = [sample for sample in manifest.samples if sample.id in run.records]
    check_references(known.ids, manifest)
    reached = known.only([sample.id for sample in inputs])
    rules = normalizer_for_task(normalizer, manifest.task, reached)
    records = [run.records[sample.id] for sample in inputs]
    if manifest.task.modality == "textgen":
        records = with_reasoning_opened(records)
    languages = [sample.language for sample in inputs if isinstance(sample, AudioInput)]
    marks = mark(
        [record.text if isinstance(record, SampleRecord) else None for record in records],
        reached,
        rules,
        languages,
        manifest.task.language,
    )
    samples = list(
        map(
            _scored,
            inputs,
            records,
            marks.edits,
            marks.term_counts,
            marks.answered,
            marks.punctuation_counts,
            marks.casing_counts,
        )
    )
    header = named[0][1].header
    return assemble(
        header.identity,
        samples,
        marks,
        reached,
        rules,
        label=checked_label(label) or header.label,
        complete=run.complete,
        run_profile=run.profile,
        resources=run.resources,
        slo=slo,
        cut_prompts=cut_prompt_ids(
            samples, {s.id: prompt_text(s) for s in inputs if isinstance(s, PromptInput)}
        ),
    )


def _scored(
    sample: Input,
    record: Outcome,
    edits: Edits | None,
    terms: TermCounts | None,
    answered: bool | None,
    punctuation: ErrorCounts | None,
    casing: ErrorCounts | None,
) -> ScoredSample:
    done = record if isinstance(record, SampleRecord) else None
    clip = sample if isinstance(sample, AudioInput) else None
    scored = ScoredSample(
        id=sample.id,
        text=done.text if done else None,
        error=None if isinstance(record, SampleRecord) else f"{record.kind}: {record.message}",
        edits=edits,
        terms=terms,
        punctuation=punctuation,
        casing=casing,
        speakers=None,
        answered=answered,
        latency_s=done.latency_s if done else None,
        timing=record.timing or None,
        backend_native=done.backend_native if done else None,
        stream=(done.stream or None) if done else None,
        duration_s=clip.duration_s if clip else None,
        speaker=clip.speaker if clip else None,
        prompt_chars=len(prompt_text(sample)) if isinstance(sample, PromptInput) else None,
        prefix_group=sample.prefix_group if isinstance(sample, PromptInput) else None,
        phase=record.phase or None,
        language=clip.language if clip else None,
        tags=sample.tags,
    )
    if scored.timing and not scored.stream:  # a stream's time counts from the end of its audio
        return replace(scored, latency_s=since_due(scored, scored.latency_s))
    return scored
