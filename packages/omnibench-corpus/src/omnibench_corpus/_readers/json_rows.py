"""Tables in JSON: one object a line, or one array of objects."""

import re
from array import array
from collections.abc import Iterator, Sequence
from itertools import chain
from operator import attrgetter
from typing import Any, TypeVar

import msgspec

from omnibench_spec import InputError
from omnibench_spec.limits import MAX_NESTING

from .columns import CELL_TYPES, Columns, Table, find_columns
from .text import StrPath, check_count, shown

_T = TypeVar("_T")

# Text may well begin with "[noise]" or "{breath}", so a bracket alone is not enough.
JSON_START = re.compile(r'\s*+(?:(?:#|//|```).*+\s*+)*+(\[\s*+)?\{\s*+["\']')

_ROWS_FOR_NAMES = 100
_CHARS_FOR_NAMES = 2**21
_NAMES = msgspec.json.Decoder(dict[str, msgspec.Raw])


def read_json_rows(path: StrPath, head: str, rest: Iterator[str], wanted: Columns) -> Table:
    """Read the wanted keys of every object. Other keys are skipped without being decoded."""
    is_array = head.lstrip().startswith("[")
    unit = "item" if is_array else "line"
    items = []
    # Rows of prompts differ in their keys, and are few enough to look at all of them.
    most = None if any(column.kind == "json" for column in wanted.values()) else _ROWS_FOR_NAMES
    if most is None:
        head += "".join(rest)
    if is_array:
        items = _decode(msgspec.json.Decoder(list[msgspec.Raw]), "".join(chain([head], rest)), f"{path}")
        check_count(path, len(items))
        first: Sequence[tuple[int, Any]] = list(enumerate(items[:most], 1))
    else:
        first = _numbered(head, 1)[:most]
    header = list(dict.fromkeys(k for n, row in first for k in _decode(_NAMES, row, f"{path}, {unit} {n}")))
    names = find_columns(path, header, wanted)
    # An optional key may first turn up far down the file.
    late = {k: c.names[0] for k, c in wanted.items() if k not in names and c.names[0] not in header}
    names |= late
    # A key is decoded once, for the first column that wants it. A tag may want it too.
    owners = {name: key for key, name in sorted(names.items(), key=lambda item: not wanted[item[0]].shared)}
    decoder = _row_decoder(path, {key: name for name, key in owners.items()}, wanted)

    columns: dict[str, list[Any]] = {key: [] for key in names}
    lines = array("L")
    shared = dict[str, str]().setdefault
    batches = (
        _array_rows(path, items, decoder) if is_array else _line_rows(path, chain([head], rest), decoder)
    )
    for numbers, rows in batches:
        lines.extend(numbers)
        check_count(path, len(lines))
        for key, values in columns.items():
            cells = list(map(attrgetter(owners[names[key]]), rows))
            if wanted[key].kind == "terms" and any(cells):
                # The same few terms recur, and would otherwise take as much memory as the text.
                values += [tuple(map(shared, cell, cell)) if type(cell) is tuple else cell for cell in cells]
            else:
                values += cells
    for key in late:
        if columns[key].count(None) == len(lines):
            del columns[key], names[key]
    return Table(path=path, header=header, names=names, columns=columns, lines=lines, unit=unit, typed=True)


def json_names(head: str) -> list[str]:
    """The keys at the start of a file, even where that is part of an array."""
    return list(dict.fromkeys(re.findall(r'"([^"\\]{1,100})"\s*:', head[:_CHARS_FOR_NAMES])))


def _row_decoder(path: StrPath, names: dict[str, str], wanted: Columns) -> "msgspec.json.Decoder[Any]":
    fields = [
        (key, CELL_TYPES[wanted[key].kind], msgspec.NODEFAULT if wanted[key].required else None)
        for key in names
    ]
    try:
        return msgspec.json.Decoder(msgspec.defstruct("Row", fields, rename=names, kw_only=True, gc=False))
    except ValueError:
        raise InputError(
            f"{path}: a column's name holds a quote, a backslash or a control character. Rename it."
        ) from None


_Batches = Iterator[tuple[Sequence[int], list[Any]]]


def _array_rows(path: StrPath, items: list[msgspec.Raw], decoder: "msgspec.json.Decoder[Any]") -> _Batches:
    rows = [_decode(decoder, item, f"{path}, item {n}") for n, item in enumerate(items, 1)]
    yield range(1, len(rows) + 1), rows


def _line_rows(path: StrPath, blocks: Iterator[str], decoder: "msgspec.json.Decoder[Any]") -> _Batches:
    start = 1
    for block in blocks:
        numbers: Sequence[int] = range(start, start + block.count("\n"))
        try:
            rows = decoder.decode_lines(block)
        except (ValueError, RecursionError):
            rows = None
        if rows is None or len(rows) != len(numbers):
            # Line by line is slower, but knows which line is blank or wrong.
            numbered = _numbered(block, start)
            yield (
                [n for n, _ in numbered],
                [_decode(decoder, row, f"{path}, line {n}") for n, row in numbered],
            )
        else:
            yield numbers, rows
        start += len(numbers)


def _numbered(block: str, start: int) -> list[tuple[int, str]]:
    return [(n, line) for n, line in enumerate(block.split("\n"), start) if line and not line.isspace()]


def _decode(decoder: "msgspec.json.Decoder[_T]", row: str | msgspec.Raw, where: str) -> _T:
    try:
        return decoder.decode(row)
    except msgspec.ValidationError as error:
        fix = "Each row is an object with every needed key, text in quotes, and null for a failed output."
        if "length" in str(error):
            fix = "That many characters is the limit. Shorten it, or split the sample."
        raise InputError(f"{where}: {error}. {fix}") from None
    except ValueError as error:
        at = re.search(r"byte (\d+)", str(error))
        data = row.encode() if isinstance(row, str) else bytes(row)
        near = data[max(int(at[1]) - 20, 0) :][:60] if at else data[-50:]
        raise InputError(
            f"{where}: {error}, near {shown(near.decode(errors='ignore'))}. Write one whole JSON object "
            "a line, or one array of them, with double quotes and with null in place of NaN."
        ) from None
    except RecursionError:
        raise InputError(
            f"{where}: nested deeper than the limit of {MAX_NESTING} levels. Flatten it."
        ) from None
