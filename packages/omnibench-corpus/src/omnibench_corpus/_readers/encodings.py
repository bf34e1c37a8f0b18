"""Which encoding the user gave for a file."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TypeAlias

from omnibench_spec import InputError

Encoding: TypeAlias = str | Sequence[str]
"""One or more of `NAME`, for every file, and `PATH=NAME`, for one file or the files in one folder."""


def given_encoding(path: str | PathLike[str], encoding: Encoding) -> tuple[str, bool]:
    """The name that was given for the file, else for its nearest folder, else for all files, else UTF-8.

    With it comes whether it was given for this very file.
    """
    best = (-1, "utf-8")
    for entry in [encoding] if isinstance(encoding, str) else encoding:
        place, _, name = entry.rpartition("=")
        if not place:
            best = max(best, (0, name), key=lambda choice: choice[0])
        elif not (target := Path(place).expanduser()).exists():
            raise InputError(
                f"--encoding names {place}, which does not exist. Give the file's path before the =."
            )
        elif Path(path).resolve().is_relative_to(target := target.resolve()):
            best = max(best, (len(target.parts), name), key=lambda choice: choice[0])
    return best[1], best[0] > 0 and best[0] == len(Path(path).resolve().parts)
