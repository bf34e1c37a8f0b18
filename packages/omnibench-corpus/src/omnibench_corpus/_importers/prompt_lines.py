"""Prompts with no table around them: one a line of text, or JSON strings."""

import re
from itertools import chain
from pathlib import Path

import msgspec

from omnibench_spec import InputError

from .._entries import Prompt
from .._readers.columns import Columns, matching
from .._readers.delimited import find_header
from .._readers.ids import row_numbers
from .._readers.json_rows import JSON_START
from .._readers.table import TextFile
from .files import Source, is_audio

_LINES_TO_TELL_BY = 20


def list_prompt_lines(source: Source, file: TextFile, columns: Columns) -> list[Prompt] | None:
    """None for a file that is a table of some of these `columns`, or is not named as text or as JSON."""
    suffix = Path(file.path).suffix.lower()
    if suffix in (".json", ".jsonl") and re.match(r'\s*+(?:\[\s*+)?"', file.head):
        texts = _json_strings(file)
    elif suffix == ".txt" and _is_prose(file, columns):
        texts = [line.strip() for line in file.lines() if line.strip()]
        source.unused.remarks.append("Each line of the file is one prompt.")
    else:
        return None
    if not all(text.strip() for text in texts):
        raise InputError(f"{file.path}: a prompt is empty. Write it, or remove it.")
    return [Prompt(id=name, prompt=text) for name, text in zip(row_numbers(len(texts)), texts, strict=True)]


def _json_strings(file: TextFile) -> list[str]:
    text = "".join(chain([file.head], file.rest))
    try:
        if text.lstrip().startswith("["):
            return msgspec.json.decode(text, type=list[str])
        return msgspec.json.Decoder(str).decode_lines(text)
    except ValueError as error:
        raise InputError(f"{file.path}: {error}. Give one string a line, or one array of strings.") from None


def _is_prose(file: TextFile, columns: Columns) -> bool:
    """A sentence can hold a column's name between commas, so a header must also have none but short names."""
    first = file.head.split("\n", _LINES_TO_TELL_BY)[:_LINES_TO_TELL_BY]
    if JSON_START.match(file.head) or all(is_audio(Path(line.strip())) for line in first if line.strip()):
        return False
    header = find_header(file.head, columns)
    known = sum(bool(matching(header.names, column)) for column in columns.values())
    if known and header.delimiter == "\t":
        return False
    is_short = all(len(name.split()) <= 2 and not name.endswith((".", "?", "!")) for name in header.names)
    return not (is_short and known >= (1 if header.line == 1 else 2))
