"""A CSV, TSV or JSON Lines table, given as itself or by its folder: of clips, or of prompts."""

from collections.abc import Callable, Sequence
from pathlib import Path

from omnibench_spec import InputError, name_some

from .._entries import Clip, Prompt
from .._readers import Table
from .._readers.columns import Columns, matching, missing_columns
from .._readers.table import open_head, parse_table, peek_names
from .._readers.text import StrPath
from .clip_table import CLIP_COLUMNS, table_clips
from .files import Source, is_audio
from .prompt_table import PROMPT_COLUMNS, table_prompts

_SUFFIXES = (".csv", ".tsv", ".jsonl", ".json")
_Build = Callable[[Table], list[Clip] | list[Prompt]]


def list_table(source: Source) -> list[Clip] | list[Prompt] | None:
    """The entries of the table that `source` is, or of the only one in it."""
    path = _choose(source)
    if path is None:
        return None
    head, rest = open_head(path, source.encoding)
    wanted, build = kind_of_table(path, _names(head)) if head.strip() else (CLIP_COLUMNS, table_clips)
    return build(parse_table(path, head, rest, wanted))


def kind_of_table(path: StrPath, names: Sequence[str]) -> tuple[Columns, _Build]:
    """The columns to read from a table with these names, and the call that makes entries of them."""
    has = {key for key, column in (CLIP_COLUMNS | PROMPT_COLUMNS).items() if matching(names, column)}
    # A table of clips may hold a recognizer's prompt, and one of prompts the file that each came from.
    if "prompt" in has and ("audio" not in has or has & {"answer", "prefix_group"}):
        return PROMPT_COLUMNS, table_prompts
    if "audio" in has:
        return CLIP_COLUMNS, table_clips
    raise InputError(
        f"{path}: no column names audio files ({', '.join(CLIP_COLUMNS['audio'].names)}) and none is called "
        f"prompt. The file has: {name_some(list(names), 30) or 'no columns'}. Add a header with one of those names."
    )


def _names(head: str) -> list[str]:
    clips, prompts = peek_names(head, CLIP_COLUMNS), peek_names(head, PROMPT_COLUMNS)
    return clips if missing_columns(prompts, PROMPT_COLUMNS) else prompts


def _choose(source: Source) -> Path | None:
    if source.is_file:
        return None if is_audio(source.path) or source.path.suffix.lower() == ".parquet" else source.path
    named = [file for file in source.files if file.stem == "metadata" and file.suffix in _SUFFIXES[:3]]
    # Other tables are looked for at the top alone: further down, each clip may have a JSON file of its own.
    top = [file for file in source.files if file.parent == source.path and file.suffix.lower() in _SUFFIXES]
    tables = named or [file for file in top if _lists_entries(file, source.encoding)]
    if len(tables) > 1:
        names = name_some([str(file.relative_to(source.path)) for file in tables])
        raise InputError(f"{source.path} holds several tables: {names}. Give one of them to --from.")
    return tables[0] if tables else None


def _lists_entries(file: Path, encoding: str) -> bool:
    names = _names(open_head(file, encoding)[0])
    return any(matching(names, column) for column in (CLIP_COLUMNS["text"], PROMPT_COLUMNS["prompt"])) and (
        not missing_columns(names, CLIP_COLUMNS) or not missing_columns(names, PROMPT_COLUMNS)
    )
