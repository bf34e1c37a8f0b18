"""The options of one run, and the profile that they give it."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypedDict

from omnibench_spec import InputError, Load, Manifest, Outcome, RunProfile

from ._header import checked
from ._load_rules import check_fit_for_load, checked_load
from ._shards import checked_shard


class RunOptions(TypedDict, total=False):
    """The keywords of `Producer.run` and `Producer.arun`."""

    warmup: int
    """Unrecorded calls before the first sample; 1 unless given. A cold/warm task has none."""
    all_cold: bool
    """Reset the cache before every sample."""
    stream: bool
    """Feed each clip in chunks of 100 ms, at the pace of speech."""
    fast_forward: bool
    """Stream on a clock that skips the waiting. The host must do all its work inside its calls."""
    shard: tuple[int, int] | None
    """Run only part K of N, with K from 1."""
    resume: bool
    """Continue `out` where it exists."""
    retry_errors: bool
    """When resuming, run its failed samples again."""
    on_sample: Callable[[Outcome], object] | None
    """Sees each record as it lands. Returning False stops the run."""
    on_error: Callable[[str, str], object] | None
    """Takes a failed sample's id and the host's own words, which no record holds, in place of `logging`."""
    on_wait: Callable[[float], object] | None
    """Sees the seconds of each wait for a busy server, as it begins."""
    load_s: float | None
    """Seconds that the host took to load its model."""
    label: str | None
    """A name for the run, outside its identity. A resume and all shards must give the same."""
    peak_memory: bool
    """Record this process's peak memory as the model's. Turn it off in a process that has done other work."""
    turns: Iterable[Sequence[str]] | None
    """Run only these sample ids, one batch after another. Taking the next batch may block while others have their turn."""
    concurrency: int | None
    """Keep this many calls in flight. The host must be async, or set `thread_safe = True`."""
    rate: float | None
    """Or start this many calls a second, whatever the host does. Under load, other threads call the `on_` functions."""
    timeout_s: float | None
    """Under load, give up a call after this long."""
    unseen_prompts: bool
    """Under load, vouch that the host has never had these prompts. Where it is silent on reuse, `cache_hit` is False."""


def load_of(options: RunOptions) -> Load | None:
    return checked_load(options.get("concurrency"), options.get("rate"))


def run_profile(manifest: Manifest, options: RunOptions) -> RunProfile:
    shard = checked_shard(options.get("shard"))
    fields = {
        "warmup": options.get("warmup", 1) if manifest.task.mode == "ordinary" else 0,
        "all_cold": options.get("all_cold", False),
        "stream": _stream_mode(manifest, options),
        "shard": shard,
        "load": load_of(options),
    }
    if fields["load"]:
        check_fit_for_load(
            manifest.task, all_cold=bool(fields["all_cold"]), is_split=bool(shard or options.get("turns"))
        )
    elif options.get("timeout_s"):
        raise InputError("Only a call under load can be given up. Add concurrency=1, or leave out timeout_s.")
    return checked(fields, RunProfile, "run profile")


def _stream_mode(manifest: Manifest, options: RunOptions) -> str | None:
    mode = "fast_forward" if options.get("fast_forward") else "real_time" if options.get("stream") else None
    if mode and manifest.task.modality != "asr":
        raise InputError(f"--stream feeds speech in chunks, and {manifest.task.id} has none. Leave it out.")
    return mode
