"""Narrowing the results of two datasets to the samples that they share.

That takes the references themselves. A result holds no digest of a single reference, because anyone could try
guesses against it.
"""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from omnibench_spec import Common, DatasetId, InputError, Manifest, Result, rows_sha256

from .._scoring.pairs import PAIRS_TASK, pairs_sha256
from .._scoring.references import ReferenceSet
from .._scoring.rescoring import marked_again
from .comparable import refuse_unfinished


class ScoredWith(Struct, frozen=True, kw_only=True):
    """What a result was scored with. Text pairs have no manifest."""

    references: ReferenceSet
    manifest: Manifest | None = None


def narrow(
    baseline: Result, candidate: Result, sources: tuple[ScoredWith | None, ScoredWith | None]
) -> tuple[Result, Result, Common]:
    """Both results over the shared samples, scored with the terms and equivalents of both.

    Of two files of pairs, one is enough if it holds all of the other, as it does when rows have only been added.
    """
    refuse_unfinished(baseline, candidate)
    results = (baseline, candidate)
    known = [
        source for result, source in zip(results, sources, strict=True) if _fits(source, result) and source
    ]
    if len(known) < 2 and not (known and all(_holds_all_of(known[0].references, side) for side in results)):
        raise InputError(
            "--common needs both sides' references, which results do not hold. Give the runs' folders, or give --dataset "
            "for each result, with the same --terms and --equivalents as when it was scored."
        )
    ids = [{sample.id for sample in result.samples} for result in results]
    samples = [_samples_of(source) for source in known]
    in_both = ids[0] & ids[1]
    languages = [{sample.id: sample.language for sample in result.samples} for result in results]
    shared = {
        name
        for name in in_both
        if samples[0][name] == samples[-1][name] and languages[0][name] == languages[1][name]
    }
    references = replace(
        known[0].references,
        vocabulary=[term for source in known for term in source.references.vocabulary],
        equivalents=[group for source in known for group in source.references.equivalents],
    )
    if not shared:
        raise InputError("The two results share no sample with the same id, input and reference.")
    common = Common(
        shared=len(shared),
        changed=len(in_both - shared),
        baseline_only=len(ids[0] - in_both),
        candidate_only=len(ids[1] - in_both),
    )
    return (
        _over(baseline, shared, references, baseline),
        _over(candidate, shared, references, baseline),
        common,
    )


def _fits(source: ScoredWith | None, result: Result) -> bool:
    if source is None or source.references.sha256 != result.scoring.references_sha256:
        return False
    return result.identity.task.id == PAIRS_TASK or (
        source.manifest is not None and source.manifest.dataset == result.identity.dataset
    )


def _samples_of(source: ScoredWith) -> Mapping[str, object]:
    """All that makes each sample the one it is."""
    references = source.references
    inputs = {sample.id: sample.sha256 for sample in source.manifest.samples} if source.manifest else {}
    return {
        name: (
            inputs.get(name),
            references.kind,
            text,
            name in references.marked,
            set(terms),
            references.voices.get(name),
        )
        for name, text, terms in zip(references.ids, references.texts, references.terms, strict=True)
    }


def _holds_all_of(references: ReferenceSet, result: Result) -> bool:
    """Whether these include every reference of a result of text pairs, unchanged. Its digest shows that."""
    if result.identity.task.id != PAIRS_TASK:
        return False
    languages = {sample.id: sample.language for sample in result.samples}
    part = references.at([place for place, name in enumerate(references.ids) if name in languages])
    part = replace(part, texts_sha256=rows_sha256(zip(part.ids, part.texts, strict=True)))
    return (
        pairs_sha256(part, [languages[name] for name in part.ids]) == result.identity.dataset.content_sha256
    )


def _over(result: Result, shared: set[str], references: ReferenceSet, baseline: Result) -> Result:
    """`result` as if its dataset were the shared samples. The two tasks may then differ in name alone.

    It keeps the digest of its whole identity, by which a report names it.
    """
    samples = [sample for sample in result.samples if sample.id in shared]
    identity = replace(
        result.identity,
        task=replace(result.identity.task, id=baseline.identity.task.id),
        dataset=DatasetId(samples=len(samples), audio_s=None, content_sha256=references.texts_sha256),
    )
    narrowed = marked_again(replace(result, identity=identity, samples=samples), references)
    return replace(narrowed, identity_sha256=result.identity_sha256)
