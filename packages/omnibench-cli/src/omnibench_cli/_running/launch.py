"""From the flags of `run` and `bench` to a finished artifact."""

import contextlib
import sys
from pathlib import Path
from typing import Any

import click

from omnibench_producer import shard_samples
from omnibench_spec import (
    REFERENCES_FILE,
    Artifact,
    AudioInput,
    ErrorRecord,
    Hardware,
    InputError,
    Manifest,
    Shard,
    encode_line,
    read_artifact,
    read_references,
)

from .._adapters.table import check_adapter
from .._terminal import plain
from .messages import Job
from .progress import Progress
from .supervisor import MOST_FAILURES_IN_A_ROW, Supervisor


def run_dataset(
    dataset: Path,
    manifest: Manifest,
    out: Path,
    *,
    again: str,
    timeout: float | None,
    normalizer: str = "standard",
    partial: bool = False,
    **flags: Any,
) -> Artifact:
    """Gives a complete artifact or, unless `partial`, ends the command. `again` tells the user how to resume."""
    job = Job(
        dataset=str(dataset.absolute()), out=str(out.absolute()), modality=manifest.task.modality, **flags
    )
    _refuse_misuse(job, out)
    failed_before = _failed_ids(out) if job.retry_errors else set()
    if job.modality == "asr" and dataset.is_dir() and not (dataset / "audio").is_dir():
        raise InputError(
            f"{dataset} holds no audio folder. A run's folder keeps none: give the dataset itself."
        )
    samples = shard_samples(manifest, Shard(index=job.shard[0], count=job.shard[1]) if job.shard else None)
    longest_s = max((sample.duration_s for sample in samples if isinstance(sample, AudioInput)), default=0)
    has_text = job.modality == "asr" and (dataset / REFERENCES_FILE).exists()
    references = read_references(dataset) if has_text else None
    progress = Progress(out, len(samples), references, manifest.task.language, normalizer)
    try:
        with contextlib.closing(progress):
            Supervisor(job, timeout or 600 + 10 * longest_s, progress, failed_before).run()
    except KeyboardInterrupt:
        if out.exists():
            click.echo(plain(f"What ran is kept. To go on, give {again}."), err=True)
        raise
    artifact = read_artifact(out)
    if not artifact.complete:
        stopped = f"Stopped after {MOST_FAILURES_IN_A_ROW} failures in a row."
        click.echo(plain(f"{stopped} Fix the cause, then give {again} --retry-errors."), err=True)
        if not partial:
            sys.exit(1)
    return artifact


def _failed_ids(out: Path) -> set[str]:
    records = read_artifact(out).records if out.exists() and out.stat().st_size else ()
    return {record.id for record in records if isinstance(record, ErrorRecord)}


def _refuse_misuse(job: Job, out: Path) -> None:
    """The producer refuses these too, but only after a model has loaded."""
    check_adapter(job.adapter, job.modality)
    try:
        encode_line(job)
    except UnicodeEncodeError:
        raise InputError(
            "A flag or a path holds bytes that are not UTF-8. Type it again, or rename it."
        ) from None
    if out.exists() and not job.resume:
        raise InputError(
            f"{out} exists, and a run is never overwritten. Add --resume, or choose another name."
        )
    if out.exists() and not out.is_file():
        raise InputError(f"{out} is not a file. Give --out a file's name.")
    if job.model is not None and "model" in job.settings:
        raise InputError("--model and --set model= say the same thing. Give only --model.")
    for key in ("mem_gb", "cores"):
        if isinstance(job.hardware.get(key), str):
            raise InputError(f"--hardware {key} takes a bare number, as in {key}=16.")
    if unknown := job.hardware.keys() - Hardware.__struct_fields__:
        raise InputError(
            f"--hardware has no key {min(unknown)!r}. It takes {', '.join(Hardware.__struct_fields__)}."
        )
