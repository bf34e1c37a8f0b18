"""The one reader of users' tables. A file's content tells its format, so its name does not matter."""

import os
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, Protocol

from msgspec import Struct

from omnibench_spec import InputError

from . import cells
from .columns import Columns, Table
from .delimited import find_header, read_delimited
from .encodings import Encoding
from .json_rows import JSON_START, json_names, read_json_rows
from .text import PARQUET_START, ZIP_START, StrPath, read_blocks, shown, split_lines

_KINDS: dict[str, Callable[[Table, str], list[Any]]] = {
    "text": cells.texts,
    "label": cells.labels,
    "tag": cells.tags,
    "anything": cells.tags,
    "json": lambda table, key: table.columns[key],
    "seconds": cells.seconds,
    "terms": cells.terms,
}


class TableFile(Protocol):
    """An opened table of any format."""

    @property
    def path(self) -> StrPath: ...

    def names(self, wanted: Columns) -> list[str]:
        """The names of its columns, for a caller that must choose which to read."""

    def cells(self, wanted: Columns) -> Table:
        """The wanted columns, for `clean_table`. Call it only once."""


class TextFile(Struct, frozen=True, kw_only=True):
    """A file's first lines, to tell its format by, and the blocks that follow them."""

    path: StrPath
    head: str
    rest: Iterator[str]

    def names(self, wanted: Columns) -> list[str]:
        return json_names(self.head) if JSON_START.match(self.head) else find_header(self.head, wanted).names

    def cells(self, wanted: Columns) -> Table:
        if not self.head.strip():
            raise InputError(f"{self.path}: the file is empty. Give one with a row for each sample.")
        read = read_json_rows if JSON_START.match(self.head) else read_delimited
        return read(self.path, self.head, self.rest, wanted)

    def lines(self) -> list[str]:
        return split_lines(self.path, chain([self.head] if self.head else [], self.rest))


def read_table(path: StrPath, wanted: Columns, encoding: Encoding = "utf-8") -> Table:
    """Read the wanted columns of a JSON Lines, JSON, CSV, TSV, xlsx or Parquet file with at least one row."""
    return clean_table(open_table(path, encoding).cells(wanted), wanted)


def open_table(path: StrPath, encoding: Encoding) -> TableFile:
    start = b""
    # A pipe can be read only once, and neither of these formats can be read from one.
    if os.path.isfile(path) and os.access(path, os.R_OK):  # noqa: PTH113 (it takes a name of any length)
        with Path(path).open("rb") as file:
            start = file.read(len(PARQUET_START))
    if start.startswith(ZIP_START):
        from .workbook import Workbook

        return Workbook(path=path)
    if start == PARQUET_START:
        from .parquet import ParquetTable

        return ParquetTable(shards=[Path(path)])
    return open_text(path, encoding)


def open_text(path: StrPath, encoding: Encoding) -> TextFile:
    blocks = read_blocks(path, encoding)
    return TextFile(path=path, head=next(blocks, "") + next(blocks, ""), rest=blocks)


def clean_table(table: Table, wanted: Columns) -> Table:
    """Turn a table's cells into values of each column's kind, in place."""
    if not table.lines:
        raise InputError(f"{table.path}: the file holds no samples. Give one with a row for each.")
    for key in table.columns:
        table.columns[key] = _KINDS[wanted[key].kind](table, key)
    return table


def filled(table: Table, key: str, fix: str) -> list[Any]:
    """A column that must have a value in every row."""
    values = table.columns[key]
    if not all(values) and None in values:
        raise InputError(f"{table.where(values.index(None))}: {shown(table.names[key])} has no value. {fix}")
    return values
