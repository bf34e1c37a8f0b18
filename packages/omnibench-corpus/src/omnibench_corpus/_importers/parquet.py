"""Parquet, as Hugging Face writes it: one file or a split's shards, mostly with the audio inside."""

import os
import re
import threading
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate
from pathlib import Path
from types import GenericAlias
from typing import Any

import msgspec
from msgspec.structs import replace

from omnibench_spec import InputError, name_some

from .._entries import Clip, Prompt
from .._readers import Table
from .._readers.columns import CELL_TYPES, Columns, find_columns
from .._readers.ids import path_ids
from .._readers.table import clean_table
from .._readers.text import check_count, shown
from .clip_table import CLIP_COLUMNS, audio_files, described_clips
from .files import Source
from .tables import kind_of_table

_BUFFER_BYTES = 2**20
_DESCRIPTION = {key: CLIP_COLUMNS[key] for key in ("id", "text", "speaker", "terms")}


def list_parquet(source: Source) -> list[Clip] | list[Prompt] | None:
    """The rows of all shards. Only text is read here; each clip fetches its own bytes when asked."""
    shards = [file for file in source.files if file.suffix.lower() == ".parquet"]
    if not shards:
        return None
    splits = {(file.parent, re.sub(r"-\d+-of-\d+.*|\d+$", "", file.stem)): file for file in shards}
    if len(splits) > 1:
        names = name_some([str(file.relative_to(source.path)) for file in splits.values()])
        raise InputError(
            f"{source.path} holds Parquet files of several splits: {names}. "
            "Give one file, or a folder with one split's files."
        )
    try:
        import pyarrow
    except ImportError:
        raise InputError(f"{source.path}: reading Parquet needs pyarrow. Run: pip install pyarrow") from None
    try:
        return _entries(shards)
    except InputError:
        raise
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        raise InputError(
            f"{source.path}: cannot be read as Parquet ({error}). Fetch or write it again."
        ) from None


def _entries(shards: Sequence[Path]) -> list[Clip] | list[Prompt]:
    import pyarrow

    schema = _open(shards[0]).schema_arrow
    inside = [field for field in schema if _holds_bytes(field.type)]
    if not inside:
        wanted, build = kind_of_table(shards[0], schema.names)
        return build(_read(shards, schema.names, wanted))
    field = next((field for field in inside if field.name == "audio"), inside[0])
    table = _read(shards, schema.names, _DESCRIPTION)
    paths: list[str | None] = [None] * len(table.lines)
    if pyarrow.types.is_struct(field.type) and field.type.get_field_index("path") >= 0:
        structs = _values(shards, f"{field.name}.path")
        paths = msgspec.convert([each and each["path"] for each in structs], list[str | None])
    # Sets number their sentences, not their clips, and some name every clip alike or not at all.
    ids = table.columns.pop("id", [None])
    if not _are_ids(ids):
        ids = path_ids([path or "" for path in paths])
    if _are_ids(ids):
        table.columns["id"] = ids
    column = _AudioColumn(shards, field.name, audio_files(table, [path or "" for path in paths]))
    return described_clips(table, [partial(column.read, row) for row in range(len(paths))])


def _are_ids(values: Sequence[str | None]) -> bool:
    return all(values) and len(set(values)) == len(values)


def _holds_bytes(kind: Any) -> bool:
    from pyarrow import types

    if types.is_struct(kind):
        return bool(kind.get_field_index("bytes") >= 0)
    return bool(types.is_binary(kind) or types.is_large_binary(kind))


def _open(shard: Path) -> Any:
    from pyarrow.parquet import ParquetFile

    return ParquetFile(shard, buffer_size=_BUFFER_BYTES, pre_buffer=False)


def _read(shards: Sequence[Path], header: Sequence[str], wanted: Columns) -> Table:
    path = shards[0]
    count = sum(_open(shard).metadata.num_rows for shard in shards)
    check_count(path, count)
    names = find_columns(path, header, wanted)
    columns = {}
    for key, name in names.items():
        kind = GenericAlias(list, CELL_TYPES[wanted[key].kind])
        try:
            columns[key] = msgspec.convert(_values(shards, name), kind)
        except msgspec.ValidationError as error:
            raise InputError(f"{path}, column {shown(name)}: {error}. Change or rename the column.") from None
    table = Table(path=path, header=header, names=names, columns=columns, lines=range(1, count + 1))
    return clean_table(replace(table, unit="row"), wanted)


def _values(shards: Sequence[Path], name: str) -> list[Any]:
    values: list[Any] = []
    for shard in shards:
        found = _open(shard).read(columns=[name], use_threads=False)
        if not found.num_columns:
            raise InputError(
                f"{shard} lacks the column {shown(name)}, which {shards[0].name} has. Move it away."
            )
        values += found.column(0).to_pylist()
    return values


class _AudioColumn:
    """Reads rows as they are asked for, nearly in order and from any thread, and holds only a few."""

    def __init__(self, shards: Sequence[Path], name: str, files: Sequence[Path]) -> None:
        self._name = name
        self._files = files
        layouts = {shard: _open(shard).metadata for shard in shards}
        self._groups = [(shard, n) for shard, each in layouts.items() for n in range(each.num_row_groups)]
        self._starts = [0, *accumulate(layouts[shard].row_group(n).num_rows for shard, n in self._groups)]
        self._lock = threading.Lock()
        self._rows: Iterator[tuple[int, Any]] = iter(())
        self._next = -1
        # Rows that a quicker thread read past.
        self._passed: dict[int, Any] = {}

    def read(self, row: int) -> bytes:
        """The bytes of a row's audio file, from the table or else from the path that it gives."""
        import pyarrow

        from .._audio import AudioError

        try:
            with self._lock:
                cell = (self._passed.pop(row) if row in self._passed else self._advance(row)).as_py()
            data = cell.get("bytes") if isinstance(cell, dict) else cell
            if isinstance(data, bytes):
                return data
            if not self._files[row].is_file():
                raise AudioError("the table holds no audio for it, and names no file that exists")
            return self._files[row].read_bytes()
        except (pyarrow.ArrowException, OSError, ValueError) as error:
            raise AudioError(f"cannot be read ({error})") from None

    def _advance(self, row: int) -> Any:
        group = bisect_right(self._starts, row) - 1
        if not self._starts[group] <= self._next <= row:
            self._rows = self._from_group(group)
        self._next = -1  # so that a failure starts afresh
        for number, cell in self._rows:
            if number == row:
                self._next = row + 1
                return cell
            self._passed[number] = cell
            if len(self._passed) > (os.cpu_count() or 1):
                del self._passed[next(iter(self._passed))]
        raise OSError("the file has fewer rows than it states")

    def _from_group(self, first: int) -> Iterator[tuple[int, Any]]:
        for group in range(first, len(self._groups)):
            shard, number = self._groups[group]
            with _open(shard) as file:
                batches = file.iter_batches(1, row_groups=[number], columns=[self._name], use_threads=False)
                yield from enumerate((batch[0][0] for batch in batches), self._starts[group])
