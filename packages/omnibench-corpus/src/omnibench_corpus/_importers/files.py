"""Finding a source's files: those in its folder, and those that its tables name."""

import os
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from omnibench_spec import InputError

from .._readers.ids import AUDIO_SUFFIXES
from .._readers.text import check_count

_NAMES_TO_TRY = 20
# Durations are commonly rounded to a tenth or a hundredth of a second.
_ROUNDING_S = 0.051


class Source(Struct, frozen=True, kw_only=True):
    """The path that the user gave, and every file under it in order; for a file, that one alone."""

    path: Path
    files: Sequence[Path]
    encoding: str

    @property
    def is_file(self) -> bool:
        return self.files == [self.path]


def scan(path: Path, encoding: str) -> Source:
    """List the files under `path`. Links are followed once; hidden files and folders are passed over."""
    if not path.is_dir():
        return Source(path=path, files=[path], encoding=encoding)
    files: list[Path] = []
    seen: set[str] = set()
    for folder, folders, names in os.walk(path, onerror=_refuse_folder, followlinks=True):
        if (real := os.path.realpath(folder)) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if name[0] != "." and name != "__MACOSX")
        files += map(Path(folder).joinpath, sorted(name for name in names if name[0] != "."))
        check_count(path, len(files) // 2)  # a clip may be two files
    return Source(path=path, files=files, encoding=encoding)


def is_audio(file: Path) -> bool:
    """Whether a file is named as audio, even of a kind that cannot be decoded: it must not be passed over."""
    return file.suffix[1:].lower() in AUDIO_SUFFIXES


def locate(names: Sequence[str], folders: Sequence[Path]) -> list[Path]:
    """Resolve a table's paths, all against the same folder: the first of `folders` that holds any."""
    names = [os.path.expanduser(name.replace("\\", "/").replace("\0", "")) for name in names]  # noqa: PTH111
    tried = [name for name in names if not os.path.isabs(name)][:_NAMES_TO_TRY]  # noqa: PTH117
    # Unlike pathlib's, these calls take any name without raising.
    holding = (each for each in folders if any(os.path.isfile(each / name) for name in tried))  # noqa: PTH113
    return list(map(next(holding, folders[0]).joinpath, names))


def span(audio: Path, start_s: float, end_s: float | None) -> tuple[float | None, float | None]:
    """A segment's bounds, or none where it is the whole file, so that rounding cuts no samples off."""
    if start_s or end_s is None:
        return start_s or None, end_s
    from .._audio import AudioError, open_audio

    try:
        with open_audio(audio) as sound:
            return None, None if end_s >= sound.frames / sound.samplerate - _ROUNDING_S else end_s
    except AudioError:
        return None, end_s  # the writer lists it with the other unreadable files


def _refuse_folder(error: OSError) -> None:
    raise InputError(f"{error.filename}: cannot be listed ({error.strerror}). Allow it to be read.")
