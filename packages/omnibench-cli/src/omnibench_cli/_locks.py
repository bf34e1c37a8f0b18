"""Files that show a process to be alive. The system lets go of them however it ends."""

import atexit
import contextlib
import sys
from pathlib import Path

if sys.platform != "win32":
    import fcntl


def hold_until_exit(path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    file = path.open("ab")
    if sys.platform != "win32":
        with contextlib.suppress(OSError):  # a file system without locks must not stop a run
            fcntl.flock(file, fcntl.LOCK_SH)

    @atexit.register
    def release() -> None:
        file.close()
        with contextlib.suppress(OSError):
            if not is_held(path):
                path.unlink()


def is_held(path: Path) -> bool:
    if not path.is_file():
        return False
    try:
        if sys.platform == "win32":  # which renames no open file
            path.rename(path)
        else:
            with path.open("rb") as file:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return True
    except FileNotFoundError:
        pass
    return False
