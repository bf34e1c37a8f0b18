"""The dataset that a benchmark runs on: a prepared folder, or one that is made for the occasion."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from omnibench_corpus import TASKS, Encoding, ReferenceKind
from omnibench_spec import MANIFEST_FILE, InputError, Manifest, Match, read_manifest

from ._events import Observer
from ._inputs import EquivalentsSource, StrPath, TermsSource, WordLists, load_word_lists
from ._prepare import prepare
from ._store.scratch import scratch_folder

DEFAULT_TASK = "asr.librispeech.slice.en.v1"


class Dataset(Struct, frozen=True, kw_only=True):
    """`word_lists` add to those in the folder."""

    folder: Path
    manifest: Manifest
    word_lists: WordLists


@contextlib.contextmanager
def open_target(
    target: StrPath | None,
    observer: Observer,
    *,
    from_path: StrPath | None,
    source: StrPath | None,
    language: str | None,
    limit: int | None,
    max_tokens: int | None = None,
    match: Match | None = None,
    reference_kind: ReferenceKind | None,
    by: Sequence[str],
    channel: int | None,
    terms: TermsSource,
    equivalents: EquivalentsSource,
    encoding: Encoding,
) -> Iterator[Dataset]:
    """A dataset that is prepared here lasts until the block ends."""
    name = None if target is None else os.fspath(target)
    if name is not None and name not in TASKS and (Path(name).exists() or "/" in name):
        if by or any(
            value is not None
            for value in (from_path, source, language, limit, max_tokens, match, reference_kind, channel)
        ):
            raise InputError(
                f"{name} is taken as a prepared dataset, so the flags of `prepare` do not apply."
            )
        yield Dataset(
            folder=Path(name),
            manifest=_manifest_in(Path(name)),
            word_lists=load_word_lists(terms, equivalents, encoding),
        )
        return
    with scratch_folder() as scratch:
        folder = scratch / "dataset"
        manifest = prepare(
            name or (None if from_path else DEFAULT_TASK),
            out=folder,
            from_path=from_path,
            source=source,
            language=language,
            limit=limit,
            max_tokens=max_tokens,
            match=match,
            reference_kind=reference_kind,
            by=by,
            channel=channel,
            terms=terms,
            equivalents=equivalents,
            encoding=encoding,
            observer=observer,
        )
        yield Dataset(folder=folder, manifest=manifest, word_lists=WordLists(terms=(), equivalents=()))


def _manifest_in(folder: Path) -> Manifest:
    if folder.is_file():
        raise InputError(f"{folder} is a file. Give a dataset's folder, or import it with --from.")
    if folder.is_dir() and not (folder / MANIFEST_FILE).exists():
        raise InputError(f"{folder} holds no {MANIFEST_FILE}. To import it, give --from and --language.")
    return read_manifest(folder)
