"""A summary's lines, before anything is known of the screen. Their text is raw."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias

from .text import plain

LABEL_WIDTH = 11

Tone: TypeAlias = Literal["good", "warn", "bad"]


class Field(NamedTuple):
    """An empty label continues the field above."""

    label: str
    text: str
    tone: Tone | None = None


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    indent: int = LABEL_WIDTH


class RunTable(NamedTuple):
    """Runs side by side, under a heading."""

    title: str
    details: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    @classmethod
    def of_columns(cls, title: str, details: str, columns: Mapping[str, Sequence[str]]) -> "RunTable":
        """An empty column is left out."""
        shown = {header: cells for header, cells in columns.items() if any(cells)}
        return cls(title, details, list(shown), list(zip(*shown.values(), strict=True)))


Line: TypeAlias = Field | Table


def as_text(lines: Iterable[Line]) -> str:
    """For a `repr`."""
    texts = []
    for line in lines:
        if isinstance(line, Field):
            texts.append(f"{line.label:<{LABEL_WIDTH}}{plain(line.text)}")
            continue
        rows = [list(map(plain, row)) for row in (line.header, *line.rows)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        texts += [" " * line.indent + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return "\n".join(texts)
