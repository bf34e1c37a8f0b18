"""Writing a dataset's audio, on every core."""

import os
import re
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from omnibench_spec import AudioInput, InputError

from ._audio import Converted, convert
from ._audio_error import AudioError
from ._entries import Clip
from ._listing import OnProgress

# Enough waiting clips that one long recording leaves no core idle. They hold no audio yet.
_QUEUED = 512
_MOST_LISTED = 1000


def write_clips(
    clips: Sequence[Clip], folder: Path, on_progress: OnProgress
) -> tuple[list[AudioInput], set[str]]:
    """Write `audio/` in `folder`. Returns the clips' inputs, and each kind of conversion that was made."""
    (folder / "audio").mkdir()
    names = sorted(clip.id for clip in clips)
    paths = {name: _file_name(number, name) for number, name in enumerate(names, 1)}
    inputs: list[AudioInput] = []
    conversions: set[str] = set()
    faults: dict[str, None] = {}
    pool = ThreadPoolExecutor(_cores())
    try:
        # In the source's own order, which is the fast one for a file that holds many clips.
        futures = _ahead(pool.submit(convert, clip, folder / paths[clip.id]) for clip in clips)
        for done, (clip, future) in enumerate(zip(clips, futures, strict=True), 1):
            try:
                written = future.result()
            except AudioError as error:
                faults[f"{clip.audio if isinstance(clip.audio, Path) else clip.id}: {error}"] = None
            else:
                _check_stated_length(clip, written.duration_s)
                conversions.update(written.conversions)
                inputs.append(
                    AudioInput(
                        id=clip.id,
                        path=paths[clip.id],
                        sha256=written.sha256,
                        duration_s=written.duration_s,
                        speaker=clip.speaker,
                        language=clip.language,
                        tags=dict(clip.tags) if clip.tags else None,
                    )
                )
            on_progress("prepare", done, len(clips))
    finally:
        pool.shutdown(cancel_futures=True)
    if faults:
        raise unusable(list(faults), "Repair or remove each, or convert it to WAV or FLAC.")
    return inputs, conversions


def _check_stated_length(clip: Clip, length_s: float) -> None:
    """Durations are often rough, but one far short of its file may mean that only the start was transcribed."""
    if clip.stated_s and length_s > 1.25 * clip.stated_s + 1:
        raise InputError(
            f"{clip.audio} lasts {length_s:.1f} s, and its row has a duration of {clip.stated_s:g} s and no offset. "
            "If the text is that of a part, give the rows an offset, which is 0 for the start. If it is that of "
            "the whole file, correct the duration or remove it."
        )


def unusable(faults: Sequence[str], fix: str) -> InputError:
    """One message for all the audio that cannot be used."""
    lines = [f"  {fault[:2000]}" for fault in faults[:_MOST_LISTED]]
    if len(faults) > _MOST_LISTED:
        lines.append(f"  and {len(faults) - _MOST_LISTED:,} more")
    return InputError("\n".join(["This audio cannot be used, so nothing was written:", *lines, fix]))


def _file_name(number: int, sample_id: str) -> str:
    """The number keeps names apart on any file system. What is left of the id helps people."""
    hint = re.sub(r"[^a-z0-9]+", "-", sample_id.lower())[-48:].strip("-")
    return f"audio/{number:06d}-{hint}".rstrip("-") + ".wav"


def _ahead(futures: Iterator[Future[Converted]]) -> Iterator[Future[Converted]]:
    waiting: deque[Future[Converted]] = deque()
    for future in futures:
        waiting.append(future)
        if len(waiting) > _QUEUED:
            yield waiting.popleft()
    yield from waiting


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
