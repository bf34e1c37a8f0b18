"""The columns that a caller wants from a table, and how they are found among a file's names."""

import functools
import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from omnibench_spec import InputError, name_some
from omnibench_spec.limits import MAX_ID_CHARS, MAX_TEXT_CHARS

from .text import StrPath, shown
from .unused import Unused

_MAX_COLUMNS = 20_000  # more than a spreadsheet has


class Column(Struct, frozen=True, kw_only=True):
    """A wanted column.

    Its `kind` gives its values: `text` is kept as written, `label` is trimmed and None where empty,
    `seconds` is a float or None, `terms` is a tuple of strings. A JSON null is None in all but `terms`.
    A `tag` is a label that may have any type in its file, and `anything` is a tag of any length.
    A `json` cell is left as its file has it.
    A `shared` column may be one that serves as another too.
    `names` are tried before `fallbacks`. Two matches of one rank are the user's to choose between if
    the column is text or has a `flag`; otherwise the earlier name wins.
    """

    kind: Literal["text", "label", "seconds", "terms", "tag", "anything", "json"]
    names: tuple[str, ...]
    fallbacks: tuple[str, ...] = ()
    required: bool = False
    flag: str | None = None
    shared: bool = False

    def named(self, name: str | None) -> "Column":
        """This column under the name that the user gave by flag, if any."""
        if name is None:
            return self
        return Column(kind=self.kind, names=(name,), required=True, flag=self.flag)


Columns = Mapping[str, Column]

# What a cell of each kind may be, in a format whose cells have types.
CELL_TYPES: dict[str, Any] = {
    "text": Annotated[str, Meta(max_length=MAX_TEXT_CHARS)] | None,
    "label": Annotated[str, Meta(max_length=MAX_ID_CHARS)] | int | float | None,
    "tag": Any,
    "anything": Any,
    "json": Any,
    "seconds": float | str | None,
    "terms": tuple[Annotated[str, Meta(max_length=MAX_ID_CHARS)], ...] | str | None,
}

ID = Column(
    kind="label",
    names=("id",),
    fallbacks=("utt_id", "utterance_id", "utt", "segment_id", "sample_id", "clip_id", "audio_id", "key"),
    flag="--id-column",
)
AUDIO = Column(
    kind="label",
    names=("audio_filepath", "file_name", "path", "audio", "audio_path", "audio_file", "file_path", "file"),
    fallbacks=("wav", "wav_path", "wav_filename"),
)
SPEAKER = Column(kind="label", names=("speaker", "speaker_id", "spk", "spk_id", "client_id"))
TERMS = Column(kind="terms", names=("terms",))
OFFSET = Column(kind="seconds", names=("offset",))
DURATION = Column(kind="seconds", names=("duration", "duration_s"))
START = Column(kind="seconds", names=("start", "start_s", "start_time", "begin", "begin_time"))
END = Column(kind="seconds", names=("end", "end_s", "end_time", "stop"))
REFERENCE_NAMES = ("ref", "reference", "ref_text", "reference_text", "ground_truth", "truth")
TEXT_NAMES = ("text", "sentence", "transcript", "transcription")
REF = Column(kind="text", names=REFERENCE_NAMES, fallbacks=TEXT_NAMES, required=True, flag="--ref-column")
NO_REFERENCE = 'Give its reference ("" if nothing is said), or remove the row.'
HYP = Column(
    kind="text",
    names=("hyp", "hypothesis", "hyp_text", "pred_text", "pred", "prediction", "predicted_text"),
    required=True,
    flag="--hyp-column",
)


class Table(Struct, frozen=True, kw_only=True):
    """The wanted columns that a file has, under the caller's keys. `names` are the file's own for them.

    `typed` says that the cells were checked against `CELL_TYPES` as they were read. `nist` says that the format
    allows NIST's markup. `left_out` names the parts of the file that were not read, columns aside.
    """

    path: StrPath
    header: Sequence[str]
    names: dict[str, str]
    columns: dict[str, list[Any]]
    lines: Sequence[int]
    unit: str = "line"
    delimiter: str | None = None
    typed: bool = False
    nist: bool = False
    left_out: Sequence[str] = ()

    def unused_columns(self) -> list[str]:
        used = set(self.names.values())
        return [name for name in self.header if name and name not in used]

    def report_unused(self, unused: Unused) -> None:
        unused.columns += self.unused_columns()
        unused.other |= dict.fromkeys(self.left_out)

    def optional(self, key: str) -> list[Any]:
        """A column's values, or None for each row if the file lacks it."""
        return self.columns.get(key) or [None] * len(self.lines)

    def where(self, row: int) -> str:
        """The file and line of a row, to open a message."""
        return f"{self.path}, {self.unit} {self.lines[row]}"


def find_columns(path: StrPath, header: Sequence[str], wanted: Columns) -> dict[str, str]:
    """Map each wanted column that the header has to the header's own name for it."""
    if len(header) > _MAX_COLUMNS:
        raise InputError(f"{path}: more than the limit of {_MAX_COLUMNS:,} columns. Give each sample a row.")
    missing = missing_columns(header, wanted)
    if missing:
        raise InputError(
            f"{path}: {_advice(missing[0])} The file has: {name_some(list(header), 30) or 'no columns'}."
        )
    found: dict[str, str] = {}
    # Required columns choose first, so that one named by flag is not also taken for something else.
    for key, column in sorted(wanted.items(), key=lambda item: (not item[1].required, len(item[1].names))):
        taken = [name for other, name in found.items() if not (column.shared or wanted[other].shared)]
        free = [name for name in header if name not in taken]
        matches = matching(free, column)
        if len(matches) > 1 and (
            column.flag or column.kind == "text" or plain_name(matches[0]) == plain_name(matches[1])
        ):
            can_choose = column.flag and matches[0] != matches[1]
            fix = f"Choose one with {column.flag}." if can_choose else "Rename or remove all but one."
            raise InputError(f"{path}: the columns {name_some(matches)} could each be {key!r}. {fix}")
        if matches:
            found[key] = matches[0]
        elif column.required:
            raise InputError(f"{path}: {_advice(column)} One column cannot serve twice.")
    return found


def missing_columns(header: Sequence[str], wanted: Columns) -> list[Column]:
    """The required columns that a header lacks."""
    return [column for column in wanted.values() if column.required and not matching(header, column)]


def matching(header: Sequence[str], column: Column) -> list[str]:
    """The header's names for a column, best first, whatever their letter case, spaces and dashes."""
    if len(column.names) == 1 and column.required and column.names[0] in header:
        return [name for name in header if name == column.names[0]]
    plain = list(map(plain_name, header))
    for rank in (column.names, column.fallbacks):
        known = [name for name in map(plain_name, rank) if name in plain]
        if known:
            return [name for each in known for name, key in zip(header, plain, strict=True) if key == each]
    return []


@functools.lru_cache(maxsize=256)
def plain_name(name: str) -> str:
    """A column's name without what people vary in it."""
    return re.sub(r"[\s_\-\u200b]+", "", name).casefold()


def _advice(column: Column) -> str:
    first, *others = column.names + column.fallbacks
    also = f" (or {', '.join(others)})" if others else ""
    fix = f"Name the column with {column.flag}." if column.flag else "Give it that name in the header."
    return f"no column {shown(first)}{also}. {fix}"
