"""Tables that a program holds: a pandas or polars frame, or rows that are dicts or pairs."""

import math
import os
from collections.abc import Callable, Iterable, Mapping
from types import GenericAlias
from typing import Any

import msgspec

from omnibench_spec import InputError, Pair

from .columns import CELL_TYPES, Column, Columns, Table, find_columns
from .table import clean_table
from .text import check_count, shown

_NAME = "The data"
_ABSENT = object()


def table_in_memory(data: Any, wanted: Columns) -> Table:
    """The wanted columns, found by the same names and held to the same rules as a file's."""
    header, column_of = _frame(data) if hasattr(data, "columns") else _rows(data)
    names = find_columns(_NAME, header, wanted)
    columns = {key: _cells(column_of(name), name, wanted[key]) for key, name in names.items()}
    count = max(map(len, columns.values()))
    check_count(_NAME, count)
    table = Table(
        path=_NAME,
        header=header,
        names=names,
        columns=columns,
        lines=range(1, count + 1),
        unit="row",
        typed=True,
    )
    return clean_table(table, wanted)


def _frame(frame: Any) -> tuple[list[str], Callable[[str], list[Any]]]:
    if getattr(getattr(frame, "index", None), "name", None) not in (None, *frame.columns):
        frame = frame.reset_index()  # pandas users often keep their ids there
    keys = {str(key): key for key in frame.columns}

    def column_of(name: str) -> list[Any]:
        series = frame[keys[name]]
        if not hasattr(series, "to_list"):
            raise InputError(f"{_NAME}: give a pandas or polars DataFrame, or a list of rows.")
        values = list(series.to_list())
        if getattr(series, "hasnans", False):  # pandas has several marks for a missing value
            marks = zip(values, series.isna(), strict=True)
            return [math.nan if missing and value is not None else value for value, missing in marks]
        return values

    return [str(key) for key in frame.columns], column_of


def _rows(data: Any) -> tuple[list[str], Callable[[str], list[Any]]]:
    if isinstance(data, Mapping) and all(isinstance(column, list | tuple) for column in data.values()):
        if len(set(map(len, data.values()))) > 1:
            raise InputError(f"{_NAME}: its columns differ in length. Give each a value for every sample.")
        return list(data), lambda name: list(data[name])
    if isinstance(data, Mapping | bytes) or not isinstance(data, Iterable):
        raise InputError(
            f"{_NAME} is a {type(data).__name__}. Give a path, a frame, or a list of dicts or of pairs."
        )
    rows = [_as_mapping(row, number) for number, row in enumerate(data, 1)]
    if not rows:
        raise InputError(f"{_NAME} holds no samples. Give a row for each.")
    header = [str(key) for key in dict.fromkeys(key for row in rows for key in row)]
    return header, lambda name: [row.get(name, _ABSENT) for row in rows]


def _as_mapping(row: object, number: int) -> Mapping[str, Any]:
    if isinstance(row, Mapping):
        return row
    if isinstance(row, Pair):
        return {
            key: value for key, value in msgspec.structs.asdict(row).items() if value or key in ("ref", "hyp")
        }
    if isinstance(row, tuple | list) and len(row) == 2:
        return {"ref": row[0], "hyp": row[1]}
    raise InputError(f"{_NAME}, row {number}: neither a dict nor a (reference, hypothesis) pair.")


def _cells(values: list[Any], name: str, column: Column) -> list[Any]:
    """A column that is already plain Python is checked in one call, and any other cell by cell."""
    if column.kind != "text" and float in map(type, values):
        values = [None if _is_nan(value) else value for value in values]
    try:
        cells: list[Any] = msgspec.convert(values, GenericAlias(list, CELL_TYPES[column.kind]))
        if column.kind == "tag":
            return [None if cell is _ABSENT else cell for cell in cells]
        if column.kind != "label" or float not in map(type, cells):
            return cells
    except msgspec.ValidationError:
        pass
    return [_cell(value, number, name, column) for number, value in enumerate(values, 1)]


def _cell(value: Any, number: int, name: str, column: Column) -> Any:
    if value is _ABSENT and column.required:
        raise InputError(
            f"{_NAME}, row {number}: there is no {shown(name)}. Give None for an output that failed."
        )
    if hasattr(value, "tolist"):  # numpy's scalars and arrays
        value = value.tolist()
    if _is_nan(value) and column.kind == "text":
        raise InputError(
            f"{_NAME}, row {number}: {shown(name)} has no value (NaN), which pandas makes of an empty cell, of the "
            "word NA and of None alike. Give the file's path, or read it with keep_default_na=False. If these "
            "outputs failed, make them None: frame.astype(object).where(frame.notna(), None)."
        )
    if value is _ABSENT or _is_nan(value):
        return None
    try:
        return msgspec.convert(
            os.fspath(value) if isinstance(value, os.PathLike) else value, CELL_TYPES[column.kind]
        )
    except msgspec.ValidationError as error:
        fix = " Read the column as text, since a number loses its spelling." if column.kind == "text" else ""
        raise InputError(f"{_NAME}, row {number}, column {shown(name)}: {error}.{fix}") from None


def _is_nan(value: object) -> bool:
    return isinstance(value, float) and math.isnan(value)
