"""A result as one flat row for each sample."""

from typing import Any

from omnibench_scorer import ReferenceSet, clip_figures, speaker_counts, word_edits
from omnibench_spec import Result, ScoredSample

_REPORTED = ("ttft_s", "prefill_s", "decode_s", "prompt_tokens", "generated_tokens", "reused_tokens")
_TIMES = ("due_s", "start_s", "end_s")


def sample_rows(result: Result, references: ReferenceSet | None) -> list[dict[str, Any]]:
    """Every row of a result has the same keys. What was not measured is None."""
    texts = reference_texts(references)
    details = _speech if result.identity.task.modality == "asr" else _generation
    stages = sorted(result.speed.stages or ()) if result.speed else []
    rows = [
        {"id": sample.id, "ref": texts.get(sample.id), "hyp": sample.text, "error": sample.error}
        | details(sample)
        | (clip_figures(sample) if result.streaming else {})
        | _stage_times(sample, stages)
        | {name: getattr(sample.timing, name, None) for name in (_TIMES if result.load else ())}
        for sample in result.samples
    ]
    if any(sample.language for sample in result.samples):
        for row, sample in zip(rows, result.samples, strict=True):
            row["language"] = sample.language or result.scoring.language
    for tag in dict.fromkeys(tag for sample in result.samples if sample.tags for tag in sample.tags):
        column = tag
        while column in rows[0]:
            column = f"tag_{column}"
        for row, sample in zip(rows, result.samples, strict=True):
            row[column] = (sample.tags or {}).get(tag)
    return rows


def reference_texts(references: ReferenceSet | None) -> dict[str, str]:
    if references is None or references.kind == "none":
        return {}
    return dict(zip(references.ids, references.texts, strict=True))


def _speech(sample: ScoredSample) -> dict[str, Any]:
    edits = sample.edits
    return {
        "words": edits and edits.words,
        "errors": edits and word_edits(edits),
        "rate": edits and edits.rate,
        "substitutions": edits and edits.substitutions,
        "deletions": edits and edits.deletions,
        "insertions": edits and edits.insertions,
        "characters": edits and edits.characters,
        "character_errors": edits and edits.character_edits,
        **{f"terms_{name}": getattr(sample.terms, name, None) for name in ("total", "survived", "invented")},
        "duration_s": sample.duration_s,
        "latency_s": sample.latency_s,
        "speaker": sample.speaker,
        **{
            f"{figure}_{name}": getattr(getattr(sample, figure), name, None)
            for figure in ("punctuation", "casing")
            for name in ("errors", "total")
        },
        "speaker_attributed_errors": speaker_counts(sample.speakers)[0]
        if sample.speakers and sample.speakers.mapping
        else None,
    }


def _generation(sample: ScoredSample) -> dict[str, Any]:
    native = sample.backend_native
    return {
        "answered": sample.answered,
        "latency_s": sample.latency_s,
        **{name: getattr(native, name, None) for name in _REPORTED},
        "prefix_group": sample.prefix_group,
        "phase": sample.phase,
        **{
            name: getattr(native, name, None)
            for name in ("first_answer_s", "reasoning_tokens", "finish_reason")
        },
        "longest_gap_s": native.gaps.max_s if native and native.gaps and native.gaps.counts else None,
    }


def _stage_times(sample: ScoredSample, stages: list[str]) -> dict[str, float | None]:
    times = (sample.backend_native and sample.backend_native.stages) or {}
    return {f"stage_{name}_s": times.get(name) for name in stages}
