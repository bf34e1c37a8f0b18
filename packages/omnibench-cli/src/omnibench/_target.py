"""The dataset that a benchmark runs on: a prepared folder, or one that is made for the occasion."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Unpack

from msgspec import Struct

from omnibench_corpus import TASKS
from omnibench_spec import MANIFEST_FILE, InputError, Manifest, read_manifest

from ._events import Observer
from ._inputs import StrPath, WordLists, load_word_lists
from ._keywords import DatasetOptions
from ._prepare import prepare
from ._store.scratch import scratch_folder

DEFAULT_TASK = "asr.librispeech.slice.en.v1"
_FOR_WORD_LISTS = ("terms", "equivalents", "encoding")


class Dataset(Struct, frozen=True, kw_only=True):
    """`word_lists` add to those in the folder."""

    folder: Path
    manifest: Manifest
    word_lists: WordLists


@contextlib.contextmanager
def open_target(
    target: StrPath | None, observer: Observer, **options: Unpack[DatasetOptions]
) -> Iterator[Dataset]:
    """A dataset that is prepared here lasts until the block ends."""
    name = None if target is None else os.fspath(target)
    if name is not None and name not in TASKS and (Path(name).exists() or "/" in name):
        if any(value not in (None, (), []) for key, value in options.items() if key not in _FOR_WORD_LISTS):
            raise InputError(
                f"{name} is taken as a prepared dataset, so the flags of `prepare` do not apply."
            )
        yield Dataset(
            folder=Path(name),
            manifest=_manifest_in(Path(name)),
            word_lists=load_word_lists(
                options.get("terms"), options.get("equivalents"), options.get("encoding", "utf-8")
            ),
        )
        return
    with scratch_folder() as scratch:
        folder = scratch / "dataset"
        task = name or (None if options.get("from_path") else DEFAULT_TASK)
        manifest = prepare(task, out=folder, observer=observer, **options)
        yield Dataset(folder=folder, manifest=manifest, word_lists=WordLists(terms=(), equivalents=()))


def _manifest_in(folder: Path) -> Manifest:
    if folder.is_file():
        raise InputError(f"{folder} is a file. Give a dataset's folder, or import it with --from.")
    if folder.is_dir() and not (folder / MANIFEST_FILE).exists():
        raise InputError(f"{folder} holds no {MANIFEST_FILE}. To import it, give --from and --language.")
    return read_manifest(folder)
