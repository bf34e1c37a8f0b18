"""Joining the artifacts of one run, and refusing those that do not belong together."""

from collections.abc import Sequence

import msgspec

from omnibench_spec import (
    Artifact,
    Header,
    Identity,
    InputError,
    Manifest,
    Outcome,
    Resources,
    RunProfile,
    hottest,
    name_some,
)

from .._comparing.differences import identity_differences


class Run(msgspec.Struct, frozen=True, kw_only=True):
    """A run's records by id, whether they came as one artifact or as shards."""

    records: dict[str, Outcome]
    profile: RunProfile
    resources: Resources | None
    complete: bool


def join(named: Sequence[tuple[str, Artifact]], manifest: Manifest, *, partial: bool) -> Run:
    first_name, first = named[0]
    profile = msgspec.structs.replace(first.header.run_profile, shard=None)
    for name, artifact in named:
        check_dataset(name, artifact.header.identity, manifest)
        differing = _differing_fields(first.header, artifact.header)
        if differing:
            raise InputError(
                f"{name} and {first_name} are not shards of one run: they differ in "
                f"{name_some(differing)}. Score them apart."
            )
    gaps = _shard_gaps(named) + [f"{name} is unfinished" for name, artifact in named if not artifact.complete]
    records: dict[str, Outcome] = {}
    for name, artifact in named:
        if repeated := [r.id for r in artifact.shareable_records() if records.setdefault(r.id, r) is not r]:
            raise InputError(f"{name} repeats samples: {name_some(repeated)}.")
    ids = {sample.id for sample in manifest.samples}
    if unknown := sorted(records.keys() - ids):
        raise InputError(f"The run holds samples that the dataset does not: {name_some(unknown)}.")
    if not gaps and len(records) < len(ids):
        gaps = [f"{first_name} lacks the samples {name_some(sorted(ids - records.keys()))}"]
    if gaps and not partial:
        raise InputError(f"{'; '.join(gaps[:10])}. Finish the run, or score what there is with --partial.")
    footers = [artifact.footer.resources for _, artifact in named if artifact.footer]
    return Run(
        records=records, profile=profile, resources=_combined(footers) if footers else None, complete=not gaps
    )


def _differing_fields(first: Header, other: Header) -> list[str]:
    sides = (
        (header.identity, msgspec.structs.replace(header.run_profile, shard=None))
        for header in (first, other)
    )
    fields = [difference.path for difference in identity_differences(*sides)]
    if (
        not fields and first.identity_sha256 != other.identity_sha256
    ):  # such as a setting that is 1 against true
        fields = ["run_profile.decode"]
    return fields if first.label == other.label else [*fields, "label"]


def check_dataset(name: str, identity: Identity, manifest: Manifest) -> None:
    if (identity.task, identity.dataset) != (manifest.task, manifest.dataset):
        ran, given = (
            f"{side.task.id} ({side.dataset.samples} samples, {side.dataset.content_sha256[:12]})"
            for side in (identity, manifest)
        )
        raise InputError(
            f"{name} is a run of another dataset: {ran}, not {given}. Give the dataset that it ran on."
        )


def _shard_gaps(named: Sequence[tuple[str, Artifact]]) -> list[str]:
    """Which shards are missing. Repeated ones, and ones of another split, are refused."""
    seen: dict[int, str] = {}
    counts = set()
    for name, artifact in named:
        shard = artifact.header.run_profile.shard
        index, count = (shard.index, shard.count) if shard else (1, 1)
        counts.add(count)
        if len(counts) > 1 or index > count:
            raise InputError(f"{name} is shard {index}/{count}, of another split than {named[0][0]}.")
        if index in seen:
            part = f"shard {index}/{count}" if shard else "the whole run"
            raise InputError(f"{name} and {seen[index]} are both {part}. Give each once.")
        seen[index] = name
    return [f"Shard {index}/{count} is missing" for index in range(1, count + 1) if index not in seen]


def _combined(all_: Sequence[Resources]) -> Resources:
    def most(field: str) -> float | None:
        return max((value for one in all_ if (value := getattr(one, field)) is not None), default=None)

    return Resources(
        load_s=most("load_s"),
        warmup_s=most("warmup_s"),
        peak_memory_mb=most("peak_memory_mb"),
        cpu_s=None if None in (spent := [one.cpu_s for one in all_]) else sum(filter(None, spent)),
        others_cpu_share=most("others_cpu_share"),
        thermal_state=hottest(all_),
    )
