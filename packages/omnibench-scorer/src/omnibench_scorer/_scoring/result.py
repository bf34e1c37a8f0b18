"""The one path from outputs and references to a result, which runs and text pairs share."""

import re
from collections.abc import Collection, Iterable, Sequence

from msgspec.structs import replace

from omnibench_spec import (
    SCHEMA_VERSION,
    AudioInput,
    Breakdowns,
    Counts,
    Equivalents,
    Finding,
    Identity,
    InputError,
    Manifest,
    PromptLengthRow,
    Resources,
    Result,
    RunProfile,
    ScoredSample,
    Scoring,
    Task,
    identity_sha256,
)

from .._load.limits import SloSource, checked_slo
from .._metrics.accuracy import accuracy_block, speaker_rows
from .._metrics.answers import answers_block, is_past_context
from .._metrics.cache import cache_block, extra_cold_ids, prefix_group_rows
from .._metrics.consensus import consensus_block
from .._metrics.findings import audit
from .._metrics.mishaps import suspects
from .._metrics.speed import prompt_length_rows, speed_block
from .._metrics.streaming import streaming_block
from .._metrics.tags import tag_rows
from .._normalizers import Normalizer, make_normalizer
from .._version import __version__
from .marking import Marks
from .references import ReferenceSet

_KINDS_OF_REFERENCE = {"asr": ("truth", "consensus", "none"), "textgen": ("answer", "none")}


def check_normalizer(name: str, manifest: Manifest | None = None) -> None:
    """Raise unless a normalizer of this name reads the dataset's languages. A long run should not end in that."""
    languages = manifest and {
        s.language or manifest.task.language for s in manifest.samples if isinstance(s, AudioInput)
    }
    for language in sorted(languages or ["en"]):
        make_normalizer(name, language)


def check_language(language: str) -> str:
    if len(language) > 64 or not re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8})*", language):
        raise InputError(f"{language[:80]!r} is not a language tag. Give one such as en, de, th or zh-Hans.")
    return language


def normalizer_for(
    name: str, language: str, equivalents: Equivalents = (), texts: Iterable[str] | None = None
) -> Normalizer:
    return make_normalizer(name, check_language(language), equivalents, texts)


def normalizer_of(result: Result, equivalents: Equivalents = ()) -> Normalizer | None:
    """Today's version of the normalizer that scored `result`. Generated text has none."""
    recorded = result.scoring.normalizer
    return (
        None
        if recorded is None
        else make_normalizer(recorded.partition(".")[0], result.scoring.language, equivalents)
    )


def normalizer_for_task(name: str, task: Task, references: ReferenceSet) -> Normalizer | None:
    """The normalizer for a task's outputs, once its references are found to suit it."""
    if references.kind not in _KINDS_OF_REFERENCE[task.modality]:
        raise InputError(f"References of the kind {references.kind} cannot score a {task.modality} task.")
    return normalizer_for(name, task.language, references.equivalents) if task.modality == "asr" else None


def assemble(
    identity: Identity,
    samples: list[ScoredSample],
    marks: Marks,
    references: ReferenceSet,
    normalizer: Normalizer | None,
    *,
    label: str | None,
    complete: bool = True,
    run_profile: RunProfile | None = None,
    resources: Resources | None = None,
    slo: SloSource = None,
    prompt_lengths: Sequence[PromptLengthRow] = (),
    cut_prompts: Collection[str] = (),
) -> Result:
    """`prompt_lengths` are those of a result from 0.1.0, whose samples do not tell their lengths."""
    suspected = suspects(samples)
    refused = [place for place, s in suspected.items() if s.error and is_past_context(s)]
    for place in refused:
        samples[place] = replace(samples[place], answered=None)
    doubtful = [samples[place] for place in suspected]
    failed, missing = sum(s.text is None for s in doubtful), identity.dataset.samples - len(samples)
    cache_mode = identity.task.mode == "shared_prefix_cold_warm"
    extra_cold = extra_cold_ids(samples, run_profile) if cache_mode else set()
    untimed = extra_cold.union(cut_prompts)
    timed = [sample for sample in samples if sample.id not in untimed] if untimed else samples
    load, load_findings = None, list[Finding]()
    if run_profile and run_profile.load:
        from .._load.figures import load_block

        limits, total = checked_slo(slo, identity.task.modality), identity.dataset.samples
        load, load_findings = load_block(
            samples, run_profile.load, limits, total=total, complete=complete, cut=len(cut_prompts)
        )
    elif slo:
        raise InputError("--slo is for a run under load, which --concurrency or --rate makes.")
    return Result(
        schema_version=SCHEMA_VERSION,
        upgraded_from=None,
        label=label,
        identity=identity,
        identity_sha256=identity_sha256(identity),
        run_profile=run_profile,
        complete=complete,
        scoring=Scoring(
            language=identity.task.language,
            normalizer=normalizer.id if normalizer else None,
            match=references.match,
            references_sha256=references.sha256,
            scorer_version=__version__,
        ),
        counts=Counts(
            samples=identity.dataset.samples,
            ok=len(samples) - failed,
            error=failed - len(refused),
            past_context=len(refused),
            missing=missing,
        ),
        accuracy=accuracy_block(samples, doubtful, marks.terms, marks.blamed, marks.punctuation, marks.casing)
        if references.kind == "truth"
        else None,
        consensus=consensus_block(samples) if references.kind == "consensus" else None,
        answers=answers_block(samples, extra_cold) if references.kind == "answer" else None,
        speed=speed_block(timed),
        streaming=streaming_block(samples) if run_profile and run_profile.stream else None,
        cache=cache_block(timed) if cache_mode else None,
        load=load,
        resources=resources,
        breakdowns=Breakdowns(
            speaker=speaker_rows(samples),
            prompt_length=prompt_length_rows(samples, cut_prompts) or list(prompt_lengths),
            prefix_group=prefix_group_rows(timed) if cache_mode else [],
            tags=tag_rows(samples),
        ),
        findings=audit(
            samples,
            doubtful,
            complete=complete,
            missing=missing,
            extra_cold=extra_cold,
            resources=resources,
            is_text=identity.task.modality == "textgen",
            cut_prompts=cut_prompts,
        )
        + load_findings,
        samples=samples,
    )
