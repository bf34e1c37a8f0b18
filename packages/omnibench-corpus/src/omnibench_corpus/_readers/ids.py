"""Sample ids: unique, the same on every machine, and never telling where a file lay."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence

from omnibench_spec import InputError, name_some

from .columns import Table
from .table import filled
from .text import StrPath

VIDEO_SUFFIXES = frozenset({"3gp", "avi", "m4v", "mkv", "mov", "mp4", "webm"})
AUDIO_SUFFIXES = VIDEO_SUFFIXES | frozenset(
    {
        "aac",
        "aif",
        "aifc",
        "aiff",
        "amr",
        "au",
        "caf",
        "flac",
        "m4a",
        "m4b",
        "mka",
        "mp3",
        "nist",
        "oga",
        "ogg",
    }
    | {"opus", "rf64", "snd", "sph", "w64", "wav", "wave", "wma"}
)

_ROOTED = re.compile(r"\n(?:[/\\]|~[^/\\\n]*+[/\\]|\.\.?[/\\]|[A-Za-z]:[/\\]|[a-z][a-z0-9]*+://)")
_PRIVATE_FOLDERS = r"(?i)^(?:.*/)?(?:home|users)/[^/]+/|^~[^/]*/|^(?:\w+:)?//[^/]*/|^[a-z]:/"


def table_ids(table: Table) -> list[str]:
    """Ids from a table's `id` column, else from its `audio` column, else from its row numbers."""
    key = next((key for key in ("id", "audio") if key in table.columns), None)
    if key is None:
        return row_numbers(len(table.lines))
    ids: list[str] = filled(table, key, "Give every row one, or remove the column.")
    ids = _shortened(table, key, ids)
    check_unique(table.path, ids)
    return ids


def ids_by_row(table: Table) -> list[str]:
    """As `table_ids`, where nothing is paired by id. One that is blank or repeats gets its row, as in `a#7`."""
    key = next((key for key in ("id", "audio") if key in table.columns), None)
    if key is None:
        return row_numbers(len(table.lines))
    cells = table.columns[key]
    ids = _shortened(table, key, cells if all(cells) else [c or "" for c in cells])
    while not all(ids) or len(set(ids)) < len(ids):
        uses = Counter(ids)
        numbered = zip(ids, row_numbers(len(ids)), strict=True)
        ids = [name if name and uses[name] == 1 else f"{name}#{row}" for name, row in numbered]
    return ids


def _shortened(table: Table, key: str, ids: list[str]) -> list[str]:
    if key == "audio" or are_rooted(ids):
        ids = path_ids(ids)
        if (offsets := table.columns.get("offset")) and len(set(ids)) < len(ids):
            ids = list(map(segment_id, ids, offsets))
    return ids


def segment_id(recording: str, start_s: float | None) -> str:
    """The id of a part of a recording: its start in milliseconds follows the recording's id."""
    return f"{recording}-{round(1000 * (start_s or 0)):08d}"


def refuse_strays(
    paths: tuple[StrPath, StrPath], ours: Sequence[str], theirs: Sequence[str], fix: str
) -> None:
    """Refuse two sides that do not have the same ids, listing those that only one has."""
    lists = [
        f"Only in {path}: {name_some(strays)}. "
        for path, ids, others in zip(paths, (ours, theirs), (set(theirs), set(ours)), strict=True)
        if (strays := [name for name in ids if name not in others])
    ]
    if lists:
        raise InputError(f"The ids do not pair up. {''.join(lists)}{fix}")


def speaker_names(speakers: Sequence[str | None]) -> Sequence[str | None]:
    """The speakers as they are or, where they are the paths of folders, shortened as ids are."""
    named = sorted(filter(None, set(speakers)))
    if not are_rooted(named):
        return speakers
    short = dict(zip(named, path_ids([name.rstrip("/\\") for name in named]), strict=True))
    return [short.get(speaker or "") or None for speaker in speakers]


def are_rooted(ids: Sequence[str]) -> bool:
    """Whether any of these ids is a path or an address that tells where a file lay."""
    return bool(_ROOTED.search("\n" + "\n".join(ids)))


def row_numbers(count: int) -> list[str]:
    """1 to `count`, padded with zeros so that sorting by id keeps the rows in order."""
    width = len(str(count))
    return [str(number).zfill(width) for number in range(1, count + 1)]


def path_ids(paths: Sequence[str]) -> list[str]:
    """File names without their suffix, under as few of their folders as it takes to tell the files apart."""
    paths = [path.partition("?")[0] if "://" in path else path.replace("\\", "/") for path in paths]
    ids = [without_audio_suffix(path.rpartition("/")[2]) for path in paths]
    if len(set(ids)) == len(ids):
        return ids
    folders = list(map(_folders, paths))

    def under(depth: int) -> list[str]:
        return ["/".join([*above[:depth][::-1], name]) for above, name in zip(folders, ids, strict=True)]

    files = len(set(zip(folders, ids, strict=True)))
    depths = range(max(map(len, folders)) + 1)
    return under(bisect_left(depths, files, key=lambda depth: len(set(under(depth)))))


def check_unique(path: StrPath, ids: Sequence[str]) -> None:
    """Refuse ids that repeat, listing them."""
    if len(set(ids)) < len(ids):
        repeated = [name for name, count in Counter(ids).items() if count > 1]
        raise InputError(
            f"{path}: these ids repeat: {name_some(repeated)}. Give each sample an id of its own."
        )


def without_audio_suffix(name: str) -> str:
    stem, _, suffix = name.rpartition(".")
    return stem if stem and suffix.lower() in AUDIO_SUFFIXES else name


def _folders(path: str) -> tuple[str, ...]:
    """A file's folders, nearest first, short of any drive, host or home folder."""
    parts = re.sub(_PRIVATE_FOLDERS, "", path).split("/")[:-1]
    return tuple(part for part in reversed(parts) if part not in ("", ".", ".."))
