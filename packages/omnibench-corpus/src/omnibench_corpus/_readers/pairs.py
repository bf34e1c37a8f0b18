"""References and one system's outputs, from one table of pairs or from two files or folders."""

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from omnibench_spec import InputError, Pair, PairColumns

from .columns import (
    AUDIO,
    DURATION,
    HYP,
    ID,
    NO_REFERENCE,
    OFFSET,
    REF,
    SPEAKER,
    TERMS,
    TEXT_NAMES,
    Column,
    Columns,
    Table,
)
from .encodings import Encoding
from .ids import ids_by_row, speaker_names
from .memory_rows import table_in_memory
from .row_details import LANGUAGE, read_languages, row_tags, tag_columns, tag_names
from .table import filled, read_table
from .text import StrPath, shown
from .unused import Unused

LAYOUTS = ("lines", "kaldi", "trn")

_DETAILS = {
    "audio": AUDIO,
    "offset": OFFSET,
    "terms": TERMS,
    "speaker": SPEAKER,
    "duration": DURATION,
    "latency": Column(kind="seconds", names=("time", "latency_s", "latency")),
}

_ColumnValues = dict[str, list[Any]]


class Transcripts(Struct, frozen=True, kw_only=True, dict=True):
    """One system's outputs beside their references, in the references' order.

    `unused` is a line that names the files and columns that were not used, if there are any.
    """

    system: str
    columns: PairColumns
    unused: str | None = None

    @cached_property
    def pairs(self) -> list[Pair]:
        return self.columns.rows()


def read_pairs(
    path: StrPath,
    hyp_path: StrPath | None = None,
    *,
    ref_column: str | None = None,
    hyp_column: str | None = None,
    id_column: str | None = None,
    by: Sequence[str] = (),
    layout: str | None = None,
    encoding: Encoding = "utf-8",
) -> Transcripts:
    """Read one table of pairs, or the references and the hypotheses from a file or a folder each.

    `by` names the columns to keep as tags. `layout` is one of `LAYOUTS`, for files with an utterance on each
    line; by default it is told from them. The system is named by `hyp_column`, else by `hyp_path` or `path`.
    """
    if layout is not None and (layout not in LAYOUTS or hyp_path is None):
        raise InputError(
            f"--layout {shown(layout)}: give one of {', '.join(LAYOUTS)}, and two files, REF and HYP."
        )
    by, unused = tag_names(by), Unused()
    if hyp_path is None:
        if os.path.isdir(path) or Path(path).suffix.lower() in (".srt", ".vtt", ".stm", ".ctm", ".trn"):  # noqa: PTH112
            raise InputError(f"{path} is not a table of pairs. Give the references and then the hypotheses.")
        wanted = _pair_columns(ref_column, hyp_column, id_column, by)
        columns = _one_table(read_table(path, wanted, encoding), unused)
    else:
        from .sides import read_two_sides

        details = {"id": ID.named(id_column), **_DETAILS, **tag_columns(by, required=False)}
        hyp = replace(HYP, fallbacks=TEXT_NAMES).named(hyp_column)
        # A language beside the hypotheses is a model's guess, and must not choose the rules.
        sides = [
            (path, {"text": REF.named(ref_column), "language": LANGUAGE, **details}),
            (hyp_path, {"text": hyp, **details}),
        ]
        columns = read_two_sides(sides, layout, encoding, unused, hyp_is_named=hyp_column is not None)
    system = hyp_column or Path(hyp_path or path).absolute().stem
    return Transcripts(
        system=system.encode(errors="replace").decode(), columns=_pairs(columns, by), unused=unused.line()
    )


def pairs_in_memory(
    data: object,
    *,
    ref_column: str | None = None,
    hyp_column: str | None = None,
    id_column: str | None = None,
    by: Sequence[str] = (),
) -> Transcripts:
    """As `read_pairs`, for a pandas or polars frame, or for rows that are dicts or `(reference, hypothesis)`."""
    if isinstance(data, list | tuple) and data and all(isinstance(row, Pair) for row in data) and not by:
        return Transcripts(system="hyp", columns=PairColumns.of(data))
    by, unused = tag_names(by), Unused()
    table = table_in_memory(data, _pair_columns(ref_column, hyp_column, id_column, by))
    pairs = _pairs(_one_table(table, unused), by)
    return Transcripts(system=table.names["hyp"], columns=pairs, unused=unused.line())


def read_reference_side(
    path: StrPath,
    *,
    ref_column: str | None = None,
    id_column: str | None = None,
    layout: str | None = None,
    encoding: Encoding = "utf-8",
) -> PairColumns:
    """The references alone, from a table of pairs or from the first of two sides. Each `hyp` is None."""
    from .sides import read_references_alone

    wanted = {"text": REF.named(ref_column), "id": ID.named(id_column), **_DETAILS}
    columns = read_references_alone(path, wanted, layout, encoding)
    return _pairs(columns | {"hyp": [None] * len(columns["id"])}, ())


def _pair_columns(ref: str | None, hyp: str | None, id: str | None, by: Sequence[str]) -> Columns:
    named = {"ref": REF.named(ref), "hyp": HYP.named(hyp), "id": ID.named(id)}
    return {**named, "language": LANGUAGE, **_DETAILS, **tag_columns(by)}


def _one_table(table: Table, unused: Unused) -> _ColumnValues:
    if {"parent_id", "chunk_index"} <= set(table.header):
        raise InputError(
            f"{table.path}: its rows are chunks ('parent_id', 'chunk_index') that each repeat the reference of "
            "a whole recording. Join the chunks of each recording into one row."
        )
    filled(table, "ref", NO_REFERENCE)
    read_languages(table)
    table.columns["id"] = ids_by_row(table)
    table.columns.pop("audio", None)
    table.report_unused(unused)
    return table.columns


def _pairs(columns: _ColumnValues, by: Sequence[str]) -> PairColumns:
    if columns.get("speaker"):
        columns["speaker"] = list(speaker_names(columns["speaker"]))
    if by:
        columns["tags"] = row_tags(columns, by)
    for key in ("duration", "latency"):  # no clip lasts no time and no system takes none: 0 means unmeasured
        columns[f"{key}_s"] = [seconds or None for seconds in columns.get(key, ())]
    used = [
        key for key in PairColumns.__struct_fields__ if key in ("ref", "hyp") or any(columns.get(key, ()))
    ]
    count = len(columns["id"])  # blank last lines get no id
    return PairColumns(**{key: columns[key][:count] for key in used})
