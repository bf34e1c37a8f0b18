"""Finding the references that a result was scored with. A result holds only their digest."""

import contextlib
import itertools
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypedDict

from msgspec import Struct
from msgspec.structs import replace

from omnibench_corpus import Encoding, pairs_in_memory, read_pairs, read_reference_side
from omnibench_scorer import ReferenceSet, reference_set
from omnibench_spec import MANIFEST_FILE, REFERENCES_FILE, InputError, Manifest, Result, read_manifest

from ._inputs import EquivalentsSource, StrPath, TermsSource, WordLists, load_word_lists


class ReferenceOptions(TypedDict, total=False):
    """Where the references are, for results that have none beside them."""

    dataset: Any
    """A dataset's folder, a file of pairs, a list of such paths, or the frame or rows that `wer` was given."""
    terms: TermsSource
    """The terms that were given when scoring."""
    equivalents: EquivalentsSource
    """The equivalents that were given when scoring."""
    hyp_path: StrPath | None
    """The second file of a `wer` of two. It is needed only if it held the terms."""
    ref_column: str | None
    hyp_column: str | None
    id_column: str | None
    layout: str | None
    encoding: Encoding


class Source(Struct, frozen=True, kw_only=True):
    """References, and what to call them in a message. `folder` is a dataset's or a run's."""

    name: str
    references: ReferenceSet
    folder: Path | None = None

    def manifest(self) -> Manifest | None:
        return read_manifest(self.folder) if self.folder and (self.folder / MANIFEST_FILE).exists() else None


def read_folder(path: Path) -> Source:
    """`path` is the folder, or its file of references."""
    return Source(
        name=str(path), references=reference_set(path), folder=path if path.is_dir() else path.parent
    )


class GivenReferences:
    """The datasets and word lists that a caller has named. The arguments are `ReferenceOptions`."""

    def __init__(
        self,
        *,
        dataset: Any = None,
        terms: TermsSource = None,
        equivalents: EquivalentsSource = None,
        hyp_path: StrPath | None = None,
        ref_column: str | None = None,
        hyp_column: str | None = None,
        id_column: str | None = None,
        layout: str | None = None,
        encoding: Encoding = "utf-8",
    ) -> None:
        def read(path: Path) -> Source:
            if not hyp_path and (path.name == REFERENCES_FILE or _is_dataset(path)):
                return read_folder(path)
            if hyp_path or hyp_column:
                pairs = read_pairs(
                    path,
                    hyp_path,
                    ref_column=ref_column,
                    hyp_column=hyp_column,
                    id_column=id_column,
                    layout=layout,
                    encoding=encoding,
                ).columns
            else:
                pairs = read_reference_side(
                    path, ref_column=ref_column, id_column=id_column, layout=layout, encoding=encoding
                )
            return Source(name=str(path), references=reference_set(pairs))

        self.word_lists = load_word_lists(terms, equivalents, encoding)
        paths = _as_paths(dataset)
        if hyp_path and len(paths or ()) != 1:
            raise InputError("--hyp needs one --dataset, with the file of references.")
        if paths is None:
            rows = pairs_in_memory(dataset, ref_column=ref_column, hyp_column=hyp_column, id_column=id_column)
            self.sources = [Source(name="The data", references=reference_set(rows.columns))]
        else:
            self.sources = [read(path) for path in paths]


def _is_dataset(folder: Path) -> bool:
    """Any other folder is one of transcripts."""
    return any((folder / name).exists() for name in (MANIFEST_FILE, REFERENCES_FILE))


def _as_paths(dataset: Any) -> list[Path] | None:
    """None for a frame or rows."""
    items = [] if dataset is None else dataset if isinstance(dataset, list | tuple) else [dataset]
    return list(map(Path, items)) if all(isinstance(item, str | os.PathLike) for item in items) else None


class ReferenceFinder:
    """Looks among the given references, then among those that runs brought along. It reads no more than it must."""

    def __init__(self, given: GivenReferences, at_hand: Iterable[Callable[[], Source]]) -> None:
        self._unused = {source.name for source in given.sources}
        self._seen: list[Source] = []
        self._unseen = _candidates(itertools.chain(given.sources, _readable(at_hand)), given.word_lists)

    def find(self, result: Result) -> Source | None:
        """Only references with the result's own digest will do."""
        return next(self.matching(result), None)

    def matching(self, result: Result) -> Iterator[Source]:
        place = 0
        while place < len(self._seen) or self._see_one_more():
            source, place = self._seen[place], place + 1
            if source.references.sha256 == result.scoring.references_sha256:
                self._unused.discard(source.name)
                yield source

    def refuse_unused(self) -> None:
        """For a caller that has found none for some result: a dataset that fits no result is then a mistake."""
        if self._unused:
            raise InputError(
                f"{min(self._unused)} does not hold the references that any of these results was scored with. Give "
                "the same --terms, --equivalents and columns as then, score the results again, or leave out --dataset."
            )

    def _see_one_more(self) -> bool:
        source = next(self._unseen, None)
        self._seen += [source] if source else []
        return source is not None


def _readable(readers: Iterable[Callable[[], Source]]) -> Iterator[Source]:
    for read in readers:
        with contextlib.suppress(InputError):  # a result's folder need not hold references
            yield read()


def _candidates(sources: Iterable[Source], word_lists: WordLists) -> Iterator[Source]:
    """Each without the word lists and with them, since they may belong to only some of the results."""
    for source in sources:
        yield source
        if any(word_lists.values()):
            with contextlib.suppress(InputError):  # they do not suit this kind of reference
                yield replace(source, references=reference_set(source.references, **word_lists))
