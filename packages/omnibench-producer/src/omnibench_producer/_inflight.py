"""The file beside a running artifact. It says which sample is in flight, and locks out a second run."""

import contextlib
import os
import sys
import time
from pathlib import Path

import msgspec

from omnibench_spec import InputError, encode_line


class Note(msgspec.Struct, frozen=True, kw_only=True):
    """`attempts` counts the processes that have started on this sample; `retries` is the footer's so far."""

    id: str
    attempts: int
    retries: int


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
    """Holds the lock until `release`. The system drops it when the process dies."""

    def __init__(self, artifact: Path, *, wait_s: float = 0) -> None:
        self._path = _note_path(artifact)
        self._path.parent.mkdir(parents=True, exist_ok=True)
        deadline = time.monotonic() + wait_s
        while not self._lock():
            if time.monotonic() >= deadline:
                raise InputError(f"Another run is writing {artifact}. Wait for it, or choose another file.")
            time.sleep(0.02)

    def _lock(self) -> bool:
        descriptor = os.open(self._path, os.O_RDWR | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0), 0o666)
        self._file = os.fdopen(descriptor, "r+b", buffering=0)
        with contextlib.suppress(BlockingIOError, PermissionError, FileNotFoundError):
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if os.path.samestat(
                os.fstat(descriptor), self._path.stat()
            ):  # the last holder may have removed it
                return True
        self._file.close()
        return False

    def read(self) -> Note | None:
        self._file.seek(0)
        try:
            return msgspec.json.decode(self._file.read(2**14).partition(b"\n")[0], type=Note)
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
        spent = os.fstat(self._file.fileno()).st_size == 0
        if sys.platform == "win32":  # which removes no open file
            self._file.close()
        if spent:
            with contextlib.suppress(OSError):
                self._path.unlink()
        self._file.close()
