"""The file beside a running artifact. It says which sample is in flight, and locks out a second run."""

import os
from pathlib import Path
from typing import Literal

import msgspec

from omnibench_spec import ErrorRecord, FileLock, Phase, encode_line


class Note(msgspec.Struct, frozen=True, kw_only=True):
    """`attempts` counts the processes that have started on this sample; `retries` is the footer's so far.

    Under load, `others` are in flight too.
    """

    id: str
    attempts: int
    retries: int
    phase: Phase | None = None
    others: list[str] | msgspec.UnsetType = msgspec.UNSET

    def failure(self, kind: Literal["crash", "timeout"], message: str) -> ErrorRecord:
        """The record of this sample, on which a process has died."""
        return ErrorRecord(id=self.id, kind=kind, message=message, phase=self.phase or msgspec.UNSET)


def _note_path(artifact: Path) -> Path:
    artifact = artifact.resolve()
    return artifact.with_name(artifact.name + ".inflight")


def last_call_ns(artifact: str | os.PathLike[str]) -> int | None:
    """A value that changes with each call to the host, so that a supervisor can see a hang."""
    try:
        status = _note_path(Path(artifact)).stat()
    except FileNotFoundError:
        return None
    return status.st_mtime_ns if status.st_size else None


class InFlight:
    """Holds the artifact's lock until `release`."""

    def __init__(self, artifact: Path, *, wait_s: float = 0) -> None:
        busy = f"Another run is writing {artifact}. Wait for it, or choose another file."
        self._lock = FileLock(_note_path(artifact), busy=busy, wait_s=wait_s)
        self._file = self._lock.file

    def read(self) -> Note | None:
        self._file.seek(0)
        try:
            return msgspec.json.decode(self._file.read(2**24).partition(b"\n")[0], type=Note)
        except (msgspec.DecodeError, UnicodeDecodeError):
            return None

    def write(self, note: Note) -> None:
        """Only the first line counts, so what a longer note left behind it can stay."""
        self._file.seek(0)
        self._file.write(encode_line(note))

    def clear(self) -> None:
        self._file.truncate(0)

    def release(self) -> None:
        """Unlock. The file stays only while it holds a note."""
        self._lock.release()
