"""Scoring a result again, from the outputs that it holds."""

from collections.abc import Sequence

from msgspec.structs import replace

from omnibench_spec import (
    Equivalents,
    InputError,
    Manifest,
    Match,
    Result,
    checked_label,
    name_some,
    shareable_result,
)

from .._load.limits import SloSource
from .._metrics.cut_prompts import recorded_cuts
from .attribution import attribute
from .marking import mark
from .pairs import PAIRS_TASK, pairs_sha256
from .references import ReferenceSet, ReferenceSource, reference_set
from .result import assemble, normalizer_for_task, normalizer_of
from .shards import check_dataset


def match_of(result: Result) -> Match | None:
    """The first release had one way, and did not record it."""
    return result.scoring.match or ("contains" if result.answers else None)


def is_outdated(result: Result) -> bool:
    """Whether this release would give other figures, or more, for the same outputs."""
    if result.answers:
        return result.scoring.match is None
    normalizer = normalizer_of(result)
    superseded = normalizer is not None and normalizer.id != result.scoring.normalizer
    return superseded or (result.accuracy is not None and result.accuracy.causes is None)


def rescore(
    result: Result,
    references: ReferenceSource,
    *,
    manifest: Manifest | None = None,
    normalizer: str | None = None,
    match: Match | None = None,
    terms: Sequence[str] = (),
    equivalents: Equivalents = (),
    label: str | None = None,
    slo: SloSource = None,
) -> Result:
    """`result` under today's rules. It keeps its normalizer, match, label and limits unless others are given.

    A run's references may have been corrected since, if its `manifest` shows that they are of the same inputs.
    """
    known = reference_set(references, terms=terms, equivalents=equivalents)
    _check_references(result, known, manifest)
    return marked_again(
        replace(result, label=checked_label(label) or result.label), known, normalizer, match, slo
    )


def marked_again(
    result: Result,
    references: ReferenceSet,
    normalizer: str | None = None,
    match: Match | None = None,
    slo: SloSource = None,
) -> Result:
    """As `rescore`, for references that are known to cover the result's samples."""
    known = references.only([sample.id for sample in result.samples])
    own = match_of(result) if known.kind == "answer" else None
    known = known.matched_by(match or own)
    name = normalizer or (result.scoring.normalizer or "standard").partition(".")[0]
    rules = normalizer_for_task(name, result.identity.task, known)
    outputs, languages = [s.text for s in result.samples], [s.language for s in result.samples]
    marks = mark(outputs, known, rules, languages, result.identity.task.language)
    segments = [sample.speakers.segments if sample.speakers else [] for sample in result.samples]
    speakers = attribute(outputs, segments, known, rules, languages)
    samples = [
        replace(
            sample,
            edits=marks.edits[place],
            terms=marks.term_counts[place],
            answered=marks.answered[place],
            punctuation=marks.punctuation_counts[place],
            casing=marks.casing_counts[place],
            speakers=speakers[place],
        )
        for place, sample in enumerate(shareable_result(result).samples)
    ]
    return assemble(
        result.identity,
        samples,
        marks,
        known,
        rules,
        label=result.label,
        complete=result.complete,
        run_profile=result.run_profile,
        resources=result.resources,
        cut_prompts=recorded_cuts(result),
        slo=slo or (result.load.slo if result.load else None),
        prompt_lengths=result.breakdowns.prompt_length,
    )


def _check_references(result: Result, references: ReferenceSet, manifest: Manifest | None) -> None:
    identity = result.identity
    if identity.task.id == PAIRS_TASK:
        own = {sample.id: sample.language for sample in result.samples if sample.language}
        if pairs_sha256(references, list(map(own.get, references.ids))) != identity.dataset.content_sha256:
            raise InputError(
                "These are not the references of that result. Give the same file and columns as then, or score "
                "changed references with `omnibench wer`."
            )
    elif manifest:
        check_dataset("The result", identity, manifest)
    elif references.sha256 != result.scoring.references_sha256:
        raise InputError("The result is of a run. Give its dataset's folder, with the manifest.")
    if lacking := sorted({sample.id for sample in result.samples}.difference(references.ids)):
        raise InputError(f"There is no reference for {name_some(lacking)}. Give each sample one.")
