"""What is known of a run but must not be shared. It stays in the home, where only this user can read it."""

import contextlib
import hashlib
import os
import time
from pathlib import Path
from typing import TextIO

from omnibench_spec import SCHEMA_VERSION, InputError

from .._events import Notice, Observer
from .artifact_file import artifact_so_far


def _folder() -> Path:
    from omnibench_corpus import home

    return home() / "private"


def _name(artifact: Path) -> str:
    return hashlib.sha256(os.fsencode(artifact.resolve())).hexdigest()[:16]


def _open(path: Path, mode: str) -> TextIO:
    _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    path.touch(mode=0o600)
    return path.open(mode, encoding="utf-8", errors="backslashreplace")  # type: ignore[return-value]


def error_log(artifact: Path) -> Path:
    return _folder() / f"{_name(artifact)}.log"


def log_error(artifact: Path, sample_id: str, text: str) -> Path | None:
    """Add a host's own words to the run's log, and give its path. A home that cannot be written stops no run."""
    with contextlib.suppress(OSError), _open(error_log(artifact), "a") as log:
        log.write(f"{time.strftime('%Y-%m-%dT%H:%M:%SZ', time.gmtime())} {sample_id!r} {text!r}\n")
        return error_log(artifact)
    return None


def note_addresses(artifact: Path, identity_sha256: str, addresses: list[str]) -> None:
    if addresses:
        with (
            contextlib.suppress(OSError),
            _open(_folder() / f"{_name(artifact)}-{identity_sha256}.url", "w") as note,
        ):
            note.write(_fingerprint(addresses))


def check_addresses(artifact: Path, addresses: list[str], observer: Observer) -> None:
    """Refuse to resume a run against another server. The observer is told where this home cannot tell."""
    earlier = artifact_so_far(artifact)
    if not (earlier and earlier.records):
        return
    identity = earlier.header.identity_sha256
    notes = list(_folder().glob(f"{_name(artifact)}-{identity}.url"))
    if not notes and earlier.version == SCHEMA_VERSION:  # it may have been moved or copied
        notes = list(_folder().glob(f"*-{identity}.url"))
    if notes and _fingerprint(addresses) not in [note.read_text(encoding="utf-8") for note in notes]:
        raise InputError(
            f"{artifact} was run against another url, and one result must not mix two servers. Give the same url, "
            f"or start a new run. If it is the same server at a new address, delete {' and '.join(map(str, notes))}"
        )
    if addresses and not notes:
        observer(
            Notice(message="This home has no note of the run's url. Make sure that the server is the same.")
        )


def forget(artifact: Path) -> None:
    for path in _folder().glob(f"{_name(artifact)}*"):
        path.unlink(missing_ok=True)


def _fingerprint(addresses: list[str]) -> str:
    return hashlib.sha256(repr(addresses).encode()).hexdigest()
