"""A table, given as itself or by its folder: of clips, or of prompts."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from omnibench_spec import InputError, name_some

from .._entries import Clip, Prompt
from .._readers.columns import AUDIO, Columns, matching, missing_columns
from .._readers.row_details import tag_columns
from .._readers.table import TableFile, TextFile, clean_table, open_table
from .clip_table import CLIP_COLUMNS, table_clips
from .files import Source, is_audio
from .prompt_lines import list_prompt_lines
from .prompt_table import ANY_CONTENT, PROMPT_COLUMNS, table_prompts
from .timed_audio import list_timed_file

_SUFFIXES = (".csv", ".tsv", ".jsonl", ".xlsx", ".json")
_NAMING_FILES = {**CLIP_COLUMNS, "audio": replace(AUDIO, required=True)}
_NAMED_BY_ID = {key: replace(each, required=key == "id") for key, each in CLIP_COLUMNS.items()}
_KNOWN = {
    **CLIP_COLUMNS,
    **{key: PROMPT_COLUMNS[key] for key in ("prompt", "prefix_group", "system", "max_tokens")},
    "content": replace(ANY_CONTENT, required=False),
    "answer": replace(PROMPT_COLUMNS["answers"], names=("answer",)),
}


def list_table(source: Source) -> list[Clip] | list[Prompt] | None:
    """The entries of the table that `source` is, or of the only one in it."""
    path = _choose(source)
    if path is None:
        return None
    source.used.add(path)
    file = open_table(path, source.encoding)
    if isinstance(file, TextFile) and (
        entries := list_timed_file(source, file) or list_prompt_lines(source, file, _KNOWN)
    ):
        return entries
    return table_entries(source, file)


def table_entries(source: Source, file: TableFile) -> list[Clip] | list[Prompt]:
    """The entries of a table that holds no audio itself."""
    names = _names(file)
    if _holds_prompts(source, _known(names)):
        return table_prompts(source, file, names)
    wanted = {**_clip_columns(file, names), **tag_columns(source.by)}
    table = clean_table(file.cells(wanted), wanted)
    clips = table_clips(table, source.by)
    table.report_unused(source.unused)
    return clips


def _holds_prompts(source: Source, has: set[str]) -> bool:
    # A table of clips may hold a recognizer's prompt, and one of prompts the file that each came from.
    if "prompt" in has:
        return "audio" not in has or bool(has & {"answer", "prefix_group"})
    return "content" in has and "audio" not in has and not any(map(is_audio, source.files))


def _clip_columns(file: TableFile, names: Sequence[str]) -> Columns:
    has = _known(names)
    if "audio" in has or not names:
        return _NAMING_FILES
    if "id" in has and has & {"text", "spare_text"}:
        return _NAMED_BY_ID
    raise InputError(
        f"{file.path}: no column names audio files ({', '.join(AUDIO.names)}) and none holds prompts "
        f"({', '.join(ANY_CONTENT.names)}). The file has: {name_some(list(names), 30)}. "
        "Add a header with one of those names."
    )


def _known(names: Sequence[str]) -> set[str]:
    return {key for key, column in _KNOWN.items() if matching(names, column)}


def _names(file: TableFile) -> list[str]:
    wanted = {"content": ANY_CONTENT}
    prompts = file.names(wanted)
    return file.names(_NAMING_FILES) if missing_columns(prompts, wanted) else prompts


def _choose(source: Source) -> Path | None:
    if source.is_file:
        return None if is_audio(source.path) or source.path.suffix.lower() == ".parquet" else source.path
    named = [file for file in source.files if file.stem == "metadata" and file.suffix in _SUFFIXES[:4]]
    # Other tables are looked for at the top alone: further down, each clip may have a JSON file of its own.
    top = [file for file in source.files if file.parent == source.path and file.suffix.lower() in _SUFFIXES]
    has = {} if named else {file: _known(_names(open_table(file, source.encoding))) for file in top}
    tables = (
        named
        or [
            file
            for file, keys in has.items()
            if "prompt" in keys or _holds_prompts(source, keys) or {"audio", "text"} <= keys
        ]
        # Whisper's JSON has these two keys as well, in each of its segments.
        or [file for file, keys in has.items() if {"id", "text"} <= keys and file.suffix.lower() != ".json"]
    )
    if len(tables) > 1:
        names = name_some([str(file.relative_to(source.path)) for file in tables])
        raise InputError(f"{source.path} holds several tables: {names}. Give one of them to --from.")
    return tables[0] if tables else None
