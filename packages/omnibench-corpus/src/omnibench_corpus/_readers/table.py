"""The one reader of users' tables. A file's content tells its format, so its name does not matter."""

from collections.abc import Callable, Iterator
from typing import Any

from omnibench_spec import InputError

from . import cells
from .columns import Columns, Table
from .delimited import find_header, read_delimited
from .json_rows import JSON_START, json_names, read_json_rows
from .text import StrPath, read_blocks, shown

_KINDS: dict[str, Callable[[Table, str], list[Any]]] = {
    "text": cells.texts,
    "label": cells.labels,
    "seconds": cells.seconds,
    "terms": cells.terms,
}


def read_table(path: StrPath, wanted: Columns, encoding: str = "utf-8") -> Table:
    """Read the wanted columns of a JSON Lines, JSON, CSV or TSV file that has at least one row."""
    return parse_table(path, *open_head(path, encoding), wanted)


def open_head(path: StrPath, encoding: str) -> tuple[str, Iterator[str]]:
    """A file's first lines, to tell its format by, and the blocks that follow them."""
    blocks = read_blocks(path, encoding)
    return next(blocks, "") + next(blocks, ""), blocks


def peek_names(head: str, wanted: Columns) -> list[str]:
    """The names of a table's columns, for a caller that must choose which to read."""
    return json_names(head) if JSON_START.match(head) else find_header(head, wanted).names


def parse_table(path: StrPath, head: str, rest: Iterator[str], wanted: Columns) -> Table:
    """As `read_table`, for a file that `open_head` has opened."""
    if not head.strip():
        raise InputError(f"{path}: the file is empty. Give one with a row for each sample.")
    read = read_json_rows if JSON_START.match(head) else read_delimited
    return clean_table(read(path, head, rest, wanted), wanted)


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
