"""Markdown and CSV, in which what users wrote must stay text."""

import csv
import html
import io
import re
import sys
from collections.abc import Iterable, Sequence

from ._terminal import plain

_SYNTAX = re.compile(r"[\\`*_\[\]|~$]|:(?=//)|(?<=www)\.", re.IGNORECASE)
# Code hosts turn these into mentions, links to issues and emoji after parsing, so no backslash stops them.
_SHORTHAND = re.compile(r"@\w|#\d|:[a-z_]+:")


def markdown(text: str, most: int | None = None) -> str:
    """`text` as literal Markdown, for a table's cell or for anywhere in a line but its start."""
    words = []
    for word in plain(text, most).split(" "):
        escaped = _SYNTAX.sub(r"\\\g<0>", html.escape(word, quote=False))
        words.append(f"<code>{escaped}</code>" if _SHORTHAND.search(word) else escaped)
    return " ".join(words)


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are Markdown already."""
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def csv_table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    """None is an empty cell. Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    for row in (header, *rows):
        writer.writerow([_inert(cell) if isinstance(cell, str) else cell for cell in row])
    return out.getvalue()


def _inert(text: str) -> str:
    # A spreadsheet set to split on semicolons sees a new cell after each.
    return re.sub(r"(^|;)(?=[\s\"]*[=+\-@＝＋－＠])", r"\1'", plain(text))


def echo_utf8(text: str) -> None:
    """Print text that is bound for a file or a program, whatever the console's encoding."""
    sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()
