"""Putting text on a terminal, where what users wrote must stay text."""

import sys
from collections.abc import Iterable, Sequence

import click

# Controls, line separators, and the marks that reorder the rest of a line.
_UNSAFE = [*range(0x20), *range(0x7F, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A)]
_VISIBLE = {code: repr(chr(code))[1:-1] for code in _UNSAFE}


def plain(text: str, most: int | None = None) -> str:
    """`text` on one line with its control characters spelled out, cut to `most` characters."""
    if most is not None and len(text) > most:
        text = text[: most - 1] + "…"
    return text.translate(_VISIBLE)


def width(text: str) -> int:
    """The terminal cells that `text` takes."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def echo_table(header: Sequence[str], rows: Iterable[Sequence[str]], indent: str = "") -> None:
    """Print aligned columns under a dim header. Cells are made plain here.

    Columns that a terminal has no room for go into a further table, beside the first column again.
    """
    lines = [[plain(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(width, column)) + 2 for column in zip(*lines, strict=True)]
    tables, room = [[0]], _columns() - len(indent) + 2
    for place in range(1, len(widths)):
        if len(tables[-1]) > 1 and sum(widths[p] for p in (*tables[-1], place)) > room:
            tables.append([0])
        tables[-1].append(place)
    for places in tables:
        for number, line in enumerate(lines):
            text = "".join(line[p] + " " * (widths[p] - width(line[p])) for p in places)
            click.secho(indent + text.rstrip(), dim=number == 0 or None)


def _columns() -> int:
    """The terminal's width. A file or a pipe takes lines of any length."""
    if not sys.stdout.isatty():
        return sys.maxsize
    import shutil

    return shutil.get_terminal_size().columns


def echo_field(label: str, text: str, colour: str | None = None) -> None:
    """Print one labelled line of a summary. The text is made plain here."""
    text, room = plain(text), max(_columns() - 11, 20)
    if len(text) > room:
        import textwrap

        text = ("\n" + " " * 11).join(
            textwrap.wrap(text, room, break_long_words=False, break_on_hyphens=False)
        )
    click.echo(click.style(f"{label:<11}", bold=True, fg=colour) + text)
