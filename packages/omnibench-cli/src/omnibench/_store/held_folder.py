"""A folder that holds several runs and their report."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from omnibench_spec import FileLock, InputError

REPORT_FILE = "report.html"
_LOCK_FILE = ".lock"


@contextlib.contextmanager
def held_folder(folder: Path, mark: str, *, resume: bool) -> Iterator[None]:
    """Hold the folder until the block ends. One that nothing came of is removed. The file `mark` shows whose it is."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give --out a new or empty folder.")
    created = not folder.exists()
    lock = FileLock(folder / _LOCK_FILE, busy=f"Another command is writing {folder}. Wait for it.")
    try:
        names = {path.name for path in folder.iterdir()} - {_LOCK_FILE}
        if names and not (resume and mark in names):
            fix = "Add --resume, or choose" if mark in names else "Choose"
            raise InputError(f"{folder} is not empty, and a run is never overwritten. {fix} another folder.")
        (folder / mark).touch()
        yield
    finally:
        with contextlib.suppress(OSError):
            if {path.name for path in folder.iterdir()} == {_LOCK_FILE, mark}:
                (folder / mark).unlink()
        lock.release()
        with contextlib.suppress(OSError):
            if created:
                folder.rmdir()
