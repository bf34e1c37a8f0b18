"""The runs that `bench` keeps in the home, one folder each: `results/<UTC time>-<short id>`."""

import os
import re
import time
from pathlib import Path

from omnibench_spec import InputError

_FOLDER_NAME = r"\d{8}T\d{6}Z-[0-9a-f]{8}"


def _results_folder() -> Path:
    from omnibench_corpus import home

    return home() / "results"


def short_id(folder: Path) -> str:
    return folder.name.rpartition("-")[2]


def new_run_folder() -> Path:
    """A name that no other run has. The folder is not made yet."""
    return _results_folder() / f"{time.strftime('%Y%m%dT%H%M%SZ', time.gmtime())}-{os.urandom(4).hex()}"


def run_folders() -> list[Path]:
    """Every saved run, oldest first."""
    return sorted(folder for folder in _results_folder().glob("*") if re.fullmatch(_FOLDER_NAME, folder.name))


def find_run(name: str) -> Path:
    """The saved run with this short id, of which the first four digits will do."""
    found = [folder for folder in run_folders() if len(name) >= 4 and short_id(folder).startswith(name)]
    if len(found) > 1:
        raise InputError(f"{name} could be {' or '.join(map(short_id, found))}. Give the whole id.")
    if not found:
        raise InputError(
            f"There is no file or saved run {name}. `omnibench results list` shows the saved runs."
        )
    return found[0]


def path_or_run(argument: str | Path) -> Path:
    """A file or folder as given, or else the folder of the saved run with that id."""
    return Path(argument) if Path(argument).exists() else find_run(str(argument))
