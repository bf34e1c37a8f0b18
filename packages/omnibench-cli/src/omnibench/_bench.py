"""Running a model: `bench` prepares, runs and scores, and `run` only records."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from omnibench_corpus import Encoding, ReferenceKind
from omnibench_scorer import SloSource, check_normalizer, checked_slo
from omnibench_spec import ARTIFACT_FILE, Artifact, ErrorRecord, InputError, Match, read_manifest

from ._events import Observer, unobserved
from ._inputs import EquivalentsSource, StrPath, TermsSource
from ._run import Run, RunFailed
from ._running.launch import Launch
from ._running.plan import Host, make_plan
from ._running.tally import STOPPED
from ._store.private import error_log
from ._store.run_folder import run_folder, score_folder
from ._store.saved_runs import claim, new_run_folder
from ._target import open_target


def bench(
    target: StrPath | None = None,
    *,
    adapter: str | Host = "pocketsphinx",
    out: StrPath | None = None,
    model: StrPath | None = None,
    backend: str | None = None,
    settings: Mapping[str, object] | None = None,
    hardware: Mapping[str, object] | None = None,
    label: str | None = None,
    warmup: int = 1,
    all_cold: bool = False,
    stream: bool = False,
    fast_forward: bool = False,
    timeout: float | None = None,
    shard: tuple[int, int] | None = None,
    concurrency: int | None = None,
    rate: float | None = None,
    resume: bool = False,
    retry_errors: bool = False,
    from_path: StrPath | None = None,
    source: StrPath | None = None,
    language: str | None = None,
    limit: int | None = None,
    max_tokens: int | None = None,
    match: Match | None = None,
    reference_kind: ReferenceKind | None = None,
    by: Sequence[str] = (),
    channel: int | None = None,
    terms: TermsSource = None,
    equivalents: EquivalentsSource = None,
    encoding: Encoding = "utf-8",
    normalizer: str = "standard",
    slo: SloSource = None,
    partial: bool = False,
    observer: Observer = unobserved,
) -> Run:
    """Run a model over `target`, a task's name or a dataset's folder, and score it.

    `adapter` is a ready one's name or `module:factory`, which runs in a child process and is given `model` and
    `settings`; or a host object, which runs in this one. Without `out`, the run is saved in the home.
    `concurrency` or `rate` puts the host under load, and `slo` gives limits in seconds, such as `{"ttft": 0.5}`.
    `RunFailed` is raised if every sample fails, or too many in a row.
    """
    if resume and out is None:
        raise InputError("--resume needs --out with the folder of the run to continue.")
    check_normalizer(normalizer)
    folder = new_run_folder() if out is None else Path(out)
    plan = make_plan(
        adapter,
        model=model,
        backend=backend,
        settings=settings or {},
        hardware=hardware or {},
        label=label,
        warmup=warmup,
        all_cold=all_cold,
        stream=stream,
        fast_forward=fast_forward,
        timeout=timeout,
        shard=shard,
        concurrency=concurrency,
        rate=rate,
        resume=resume,
        retry_errors=retry_errors,
    )
    if checked_slo(slo) and not plan.load:
        raise InputError("--slo is for a run under load. Add --concurrency or --rate.")
    with claim(folder):
        with (
            open_target(
                target,
                observer,
                from_path=from_path,
                source=source,
                language=language,
                limit=limit,
                max_tokens=max_tokens,
                match=match,
                reference_kind=reference_kind,
                by=by,
                channel=channel,
                terms=terms,
                equivalents=equivalents,
                encoding=encoding,
            ) as dataset,
            run_folder(folder, dataset, resume=resume),
        ):
            checked_slo(slo, dataset.manifest.task.modality)
            check_normalizer(normalizer, dataset.manifest)
            launch = Launch(
                plan=plan,
                dataset=dataset.folder,
                manifest=dataset.manifest,
                out=folder / ARTIFACT_FILE,
                references_in=folder,
                normalizer=normalizer,
            )
            artifact = launch.run(adapter, observer)
        if not artifact.complete and not partial:
            raise RunFailed(STOPPED, artifact)
        finished = Run(score_folder(folder, dataset.manifest, artifact, normalizer, slo), folder)
    _raise_if_failed(artifact, launch.out, finished)
    return finished


def run(
    dataset: StrPath,
    *,
    adapter: str | Host,
    out: StrPath,
    model: StrPath | None = None,
    backend: str | None = None,
    settings: Mapping[str, object] | None = None,
    hardware: Mapping[str, object] | None = None,
    label: str | None = None,
    warmup: int = 1,
    all_cold: bool = False,
    stream: bool = False,
    fast_forward: bool = False,
    timeout: float | None = None,
    shard: tuple[int, int] | None = None,
    concurrency: int | None = None,
    rate: float | None = None,
    resume: bool = False,
    retry_errors: bool = False,
    observer: Observer = unobserved,
) -> Artifact:
    """Record a model's outputs and times over a dataset's folder in the file `out`. Arguments are as for `bench`."""
    if not Path(dataset).exists():
        raise InputError(
            f"There is no folder {dataset}. Check the path, or make one with `omnibench prepare`."
        )
    plan = make_plan(
        adapter,
        model=model,
        backend=backend,
        settings=settings or {},
        hardware=hardware or {},
        label=label,
        warmup=warmup,
        all_cold=all_cold,
        stream=stream,
        fast_forward=fast_forward,
        timeout=timeout,
        shard=shard,
        concurrency=concurrency,
        rate=rate,
        resume=resume,
        retry_errors=retry_errors,
    )
    folder = Path(dataset)
    launch = Launch(
        plan=plan, dataset=folder, manifest=read_manifest(folder), out=Path(out), references_in=folder
    )
    artifact = launch.run(adapter, observer)
    _raise_if_failed(artifact, launch.out, None)
    return artifact


def _raise_if_failed(artifact: Artifact, path: Path, scored: Run | None) -> None:
    if not artifact.complete:
        raise RunFailed(STOPPED, artifact, scored)
    failed = [record for record in artifact.records if isinstance(record, ErrorRecord)]
    if failed and len(failed) == len(artifact.records):
        more = f" (the whole errors are in {error_log(path)})" if error_log(path).exists() else ""
        raise RunFailed(
            f"Every sample failed. {failed[0].id[:80]}: {failed[0].message[:300]}{more}", artifact, scored
        )
