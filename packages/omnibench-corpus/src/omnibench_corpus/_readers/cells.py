"""From a column's cells to its values. Each kind has a quick way for a column that is already clean."""

import re
import unicodedata
from typing import Annotated, Any

import msgspec

from omnibench_spec import InputError
from omnibench_spec.limits import MAX_ID_CHARS, MAX_TEXT_CHARS

from .columns import Table
from .text import shown

_MAX_SECONDS = 1e9
_Seconds = Annotated[float, msgspec.Meta(ge=0, le=_MAX_SECONDS)]
_DECIMAL_POINT = re.compile(r"(?:\d+|[1-9]\d{0,2}(?:[, ']\d{3})+)(?:\.\d+)?")
_DECIMAL_COMMA = re.compile(r"(?:\d+|[1-9]\d{0,2}(?:[. ']\d{3})+)(?:,\d+)?")
_CLOCK = re.compile(r"(?:(\d{1,4}):)?(\d{1,3}):([0-5]\d(?:[.,]\d+)?)")
_UNMEASURED = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none"}


def texts(table: Table, key: str) -> list[str | None]:
    """Text as it was written: "NA" and "null" are words like any other."""
    if not table.typed:
        _check_length(table, key, table.columns[key], MAX_TEXT_CHARS)
    return table.columns[key]


def labels(table: Table, key: str) -> list[str | None]:
    """Names, trimmed, and None where empty. Digits stay text, so leading zeros are kept."""
    cells = table.columns[key]
    values: list[str | None]
    try:
        values = list(map(str.strip, cells))
    except TypeError:
        values = [None if cell is None else str(cell).strip() for cell in cells]
    if not table.typed:
        _check_length(table, key, values, MAX_ID_CHARS)
    return values if all(values) else [value or None for value in values]


def tags(table: Table, key: str) -> list[str | None]:
    """Labels from cells of any type, spelled alike in every format: 1.0 is "1", and True is "true"."""
    return [_tag(cell)[:MAX_ID_CHARS] or None for cell in table.columns[key]]


def _tag(cell: object) -> str:
    if isinstance(cell, float):
        return "" if cell != cell else f"{cell:.15g}"
    text = "" if cell is None else str(cell).strip()
    return text.lower() if text in ("True", "False", "TRUE", "FALSE") else text


def seconds(table: Table, key: str) -> list[float | None]:
    """Numbers of seconds, and None where unmeasured."""
    cells = table.columns[key]
    try:
        return msgspec.convert(cells, list[_Seconds | None], strict=False)
    except msgspec.ValidationError:
        pass
    written = [unicodedata.normalize("NFKC", "" if cell is None else str(cell)).strip() for cell in cells]
    # "1,234" may be just over one or over a thousand. The other cells tell, or else the separator.
    commas = any(_DECIMAL_COMMA.fullmatch(cell) and not _DECIMAL_POINT.fullmatch(cell) for cell in written)
    if not commas and table.delimiter == ";":
        commas = not any("." in cell for cell in written)
    points = not commas and any("." in cell for cell in written)
    values: list[float | None] = []
    for row, cell in enumerate(written):
        number = cell
        if clock := _CLOCK.fullmatch(cell):
            number = str(3600 * int(clock[1] or 0) + 60 * int(clock[2]) + float(clock[3].replace(",", ".")))
        elif commas and _DECIMAL_COMMA.fullmatch(cell):
            number = re.sub("[. ']", "", cell).replace(",", ".")
        elif points and _DECIMAL_POINT.fullmatch(cell):
            number = re.sub("[, ']", "", cell)
        try:
            values.append(None if cell.lower() in _UNMEASURED else msgspec.convert(float(number), _Seconds))
        except ValueError:
            raise InputError(
                f"{table.where(row)}: {shown(cell)} in column {shown(table.names[key])} is not clearly a "
                "number of seconds. Write it as in 1234.5, leave it empty, or rename a column of something else."
            ) from None
    return values


def terms(table: Table, key: str) -> list[tuple[str, ...]]:
    """Lists of terms, from JSON's lists, from lists written out in a cell, or from separated text."""
    cells = table.columns[key]
    if set(map(type, cells)) == {tuple}:
        return cells
    joined = "".join(cell for cell in cells if isinstance(cell, str))
    separator = next((each for each in "|;" if each in joined), ",")
    values = [
        _split_terms(cell.strip(), separator, table, row) if isinstance(cell, str) else tuple(cell or ())
        for row, cell in enumerate(cells)
    ]
    _check_length(table, key, [max(each, key=len) if each else "" for each in values], MAX_ID_CHARS)
    return values


def _split_terms(cell: str, separator: str, table: Table, row: int) -> tuple[str, ...]:
    if not (cell.startswith("[") and cell.endswith("]")):
        return tuple(filter(None, map(str.strip, cell.replace("\n", separator).split(separator))))
    if (listed := listed_strings(cell)) is None:
        raise InputError(
            f"{table.where(row)}: {shown(cell)} is not a list of terms. "
            'Write it as in ["Kubernetes", "load balancer"], or as in Kubernetes|load balancer.'
        )
    return listed


def listed_strings(cell: str) -> tuple[str, ...] | None:
    """The strings of a list that is written out in a cell. None if the cell is anything else."""
    if not (cell.startswith("[") and cell.endswith("]")):
        return None
    try:
        return msgspec.json.decode(cell, type=tuple[str, ...])
    except ValueError:
        pass
    # pandas writes a list as Python prints it, and an array likewise but without commas.
    item = r"""'([^'\\]*+)'|"([^"\\]*+)\""""
    if re.sub(item, "", cell[1:-1]).strip(", \n"):
        return None
    return tuple(single or double for single, double in re.findall(item, cell))


def _check_length(table: Table, key: str, values: list[Any], limit: int) -> None:
    if max(map(len, filter(None, values)), default=0) > limit:
        row = next(row for row, value in enumerate(values) if value and len(value) > limit)
        raise InputError(
            f"{table.where(row)}: {shown(table.names[key])} has {len(values[row]):,} characters, "
            f"over the limit of {limit:,}. Shorten it, or split the sample."
        )
