"""Running a model: `bench` prepares, runs and scores, and `run` only records."""

from pathlib import Path
from typing import Unpack

from omnibench_scorer import SloSource, check_normalizer, checked_slo
from omnibench_spec import ARTIFACT_FILE, Artifact, ErrorRecord, InputError, read_manifest

from ._events import Observer, unobserved
from ._inputs import StrPath
from ._keywords import BenchOptions, RunOptions, checked_keywords, split_keywords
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
    normalizer: str = "standard",
    slo: SloSource = None,
    partial: bool = False,
    observer: Observer = unobserved,
    **options: Unpack[BenchOptions],
) -> Run:
    """Run a model over `target`, a task's name or a dataset's folder, and score it.

    `adapter` is a ready one's name or `module:factory`, which runs in a child process and is given `model` and
    `settings`; or a host object, which runs in this one. Without `out`, the run is saved in the home.
    `concurrency` or `rate` puts the host under load, and `slo` gives limits in seconds, such as `{"ttft": 0.5}`.
    `RunFailed` is raised if every sample fails, or too many in a row. `BenchOptions` lists the other keywords.
    """
    running, data = split_keywords(options, RunOptions)
    plan = make_plan(adapter, **running)
    if plan.resume and out is None:
        raise InputError("--resume needs --out with the folder of the run to continue.")
    check_normalizer(normalizer)
    folder = new_run_folder() if out is None else Path(out)
    if checked_slo(slo) and not plan.load:
        raise InputError("--slo is for a run under load. Add --concurrency or --rate.")
    with claim(folder):
        with (
            open_target(target, observer, **data) as dataset,
            run_folder(folder, dataset, resume=plan.resume),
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
    observer: Observer = unobserved,
    **options: Unpack[RunOptions],
) -> Artifact:
    """Record a model's outputs and times over a dataset's folder in the file `out`. Arguments are as for `bench`."""
    if not Path(dataset).exists():
        raise InputError(
            f"There is no folder {dataset}. Check the path, or make one with `omnibench prepare`."
        )
    plan = make_plan(adapter, **checked_keywords(options, RunOptions))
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
