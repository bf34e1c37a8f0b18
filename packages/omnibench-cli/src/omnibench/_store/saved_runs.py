"""The runs that `bench` keeps in the home, one folder each: `results/<UTC time>-<short id>`."""

import contextlib
import os
import re
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, TypeAlias

import msgspec

import omnibench_spec as spec
from omnibench_spec import (
    ARTIFACT_FILE,
    RESULT_FILE,
    FileLock,
    Header,
    Identity,
    InputError,
    NewerVersionError,
    Result,
    is_locked,
    read_artifact,
    read_result,
)
from omnibench_spec.limits import MAX_LINE_BYTES

_FOLDER_NAME = r"[0-9]{8}T[0-9]{6}Z-[0-9a-f]{8}"


_State: TypeAlias = Literal["complete", "partial", "running", "unfinished", "damaged", "newer"]


class SavedRun(msgspec.Struct, frozen=True, kw_only=True):
    """`saved` is a UTC time in ISO 8601. `overview` is the result less its samples, if it has a readable one."""

    id: str
    saved: str
    state: _State
    label: str | None
    identity: Identity | None
    overview: Result | None


def _results_folder() -> Path:
    from omnibench_corpus import home

    return home() / "results"


def short_id(folder: Path) -> str:
    return folder.name.rpartition("-")[2]


def new_run_folder() -> Path:
    """A name that no other run has. The folder is not made yet."""
    return _results_folder() / f"{time.strftime('%Y%m%dT%H%M%SZ', time.gmtime())}-{os.urandom(4).hex()}"


def saved_id(folder: Path) -> str | None:
    """The id of a saved run's folder. Any other folder has none."""
    saved = (
        re.fullmatch(_FOLDER_NAME, folder.resolve().name)
        and folder.resolve().parent == _results_folder().resolve()
    )
    return short_id(folder.resolve()) if saved else None


@contextlib.contextmanager
def claim(folder: Path) -> Iterator[None]:
    """Mark a saved run as going until the block ends. Any other folder is left alone."""
    with contextlib.ExitStack() as stack:
        if saved_id(folder):
            busy = f"Another run is writing {folder}. Wait for it."
            stack.callback(FileLock(_claim_file(folder.resolve()), busy=busy).release)
        yield


def _claim_file(folder: Path) -> Path:
    return _results_folder().with_name("running") / folder.name


def _is_going(folder: Path) -> bool:
    """The producer's own lock covers neither the loading of the model nor the scoring, hence the claim."""
    return any(map(is_locked, [_claim_file(folder), *folder.glob("*.inflight")]))


def run_folders() -> list[Path]:
    """Every saved run, oldest first."""
    found = _results_folder().glob("*")
    return sorted(folder for folder in found if re.fullmatch(_FOLDER_NAME, folder.name) and folder.is_dir())


def find_run(name: str, sought: str = "saved run") -> Path:
    """The saved run with this short id, of which the first four digits will do."""
    found = [folder for folder in run_folders() if len(name) >= 4 and short_id(folder).startswith(name)]
    if len(found) > 1:
        raise InputError(f"{name} could be {' or '.join(map(short_id, found))}. Give the whole id.")
    if not found:
        raise InputError(f"There is no {sought} {name}. `omnibench results list` shows the saved runs.")
    return found[0]


def path_or_run(argument: str | os.PathLike[str]) -> Path:
    """A file or folder as given, or else the folder of the saved run with that id."""
    return Path(argument) if Path(argument).exists() else find_run(os.fspath(argument), "file or saved run")


def result_at(path: Path) -> Result:
    """The result in a file or a run's folder. Where a run has none yet, the message says how to get one."""
    if not (path / RESULT_FILE).exists():
        if path.is_dir() and _is_going(path):
            raise InputError(f"The run in {path} is still going. Wait for it.")
        if (path / ARTIFACT_FILE).exists():
            raise InputError(
                f"The run in {path} has no result. Finish it: give its `bench` command again with "
                f"--out {path} --resume. Or see how far it got: omnibench score {path} --partial"
            )
        if path.is_dir() and re.fullmatch(_FOLDER_NAME, path.name):
            raise InputError(
                f"The run in {path} recorded nothing. Remove it: omnibench results rm {short_id(path)}"
            )
    return read_result(path)


def saved_runs() -> list[SavedRun]:
    """Every saved run, oldest first, whatever its state."""
    return list(map(_describe, run_folders()))


def _describe(folder: Path) -> SavedRun:
    state, overview = _state_of(folder)
    declared = overview or _header_in(folder)
    return SavedRun(
        id=short_id(folder),
        saved=re.sub(r"(....)(..)(..)T(..)(..)(..)Z.*", r"\1-\2-\3T\4:\5:\6Z", folder.name),
        state=state,
        label=declared.label if declared else None,
        identity=declared.identity if declared else None,
        overview=overview,
    )


def _state_of(folder: Path) -> tuple[_State, Result | None]:
    try:
        if _is_going(folder):
            return "running", None
        if not (folder / RESULT_FILE).is_file():
            return "unfinished", None
        overview = read_result(folder / RESULT_FILE, samples=False)
    except NewerVersionError:
        return "newer", None
    except (InputError, OSError):
        return "damaged", None
    return "complete" if overview.complete else "partial", overview


def _header_in(folder: Path) -> Header | None:
    with contextlib.suppress(OSError, InputError):
        if (folder / ARTIFACT_FILE).is_file():
            with (folder / ARTIFACT_FILE).open("rb") as file:
                return read_artifact(file.readline(MAX_LINE_BYTES)).header
    return None


def validate(path: str | os.PathLike[str]) -> list[str]:
    """What is wrong with a file, a dataset, or a run's folder or id. Empty when it is valid."""
    return spec.validate(path_or_run(path))


def remove_runs(names: Iterable[str]) -> list[str]:
    """Remove all of these saved runs or none, and give their ids. A name is an id, never a path."""
    import shutil

    from .private import forget

    folders = list(dict.fromkeys(map(find_run, [names] if isinstance(names, str) else names)))
    if going := next(filter(_is_going, folders), None):
        raise InputError(f"The run {short_id(going)} is still going. Stop it, or wait for it.")
    for folder in folders:
        forget(folder / ARTIFACT_FILE)
        if folder.is_symlink():
            folder.unlink()
        else:
            shutil.rmtree(folder)
        _claim_file(folder).unlink(missing_ok=True)
    return list(map(short_id, folders))
