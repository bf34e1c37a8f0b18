"""Pairing the rows of a table of references with those of a table of hypotheses."""

from collections.abc import Iterable, Sequence
from typing import Any

from omnibench_spec import InputError, name_some

from .columns import TEXT_NAMES, Column, Columns, Table, plain_name
from .ids import refuse_strays, row_numbers, table_ids
from .row_order import misplaced_row
from .text import shown

_SHARED_KEY = "shared_"
_MOST_SHARED = 20
_HOW_TO_PAIR = "Give each id in both files; one with no text after it stands for an empty transcript."


def shared_columns(ref_names: Sequence[str], hyp_names: Sequence[str], known: Iterable[Column]) -> Columns:
    """Columns that both tables have under a name that we do not know. One may say which rows belong together."""
    taken = {
        plain_name(name) for column in known if not column.shared for name in column.names + column.fallbacks
    }
    ours, theirs = (list(map(plain_name, names)) for names in (ref_names, hyp_names))
    names = [n for n in ours[:200] if n and n not in taken and ours.count(n) == theirs.count(n) == 1]
    return {
        f"{_SHARED_KEY}{place}": Column(kind="anything", names=(name,), shared=True)
        for place, name in enumerate(names[:_MOST_SHARED])
    }


def has_ids(table: Table) -> bool:
    return bool({"id", "audio"} & table.columns.keys())


def join(refs: Table, hyps: Table) -> dict[str, list[Any]]:
    """The columns of both files in the order of the references, whose details win, latency aside."""
    tables = (refs, hyps)
    if all("audio" in table.columns for table in tables) and ("id" in refs.names) != ("id" in hyps.names):
        # One file has no ids, so the audio files are what both know.
        for table in tables:
            table.columns.pop("id", None)
            table.names.pop("id", None)
    if has_ids(refs) != has_ids(hyps):
        named, bare = (refs, hyps) if has_ids(refs) else (hyps, refs)
        raise InputError(
            f"{named.path} has ids (such as {shown(table_ids(named)[0])}) and {bare.path} has none. "
            "Give both files ids, or give --layout lines if each line of both is all text."
        )
    shared = _take_shared_key(refs, hyps)
    if has_ids(refs):
        ids = table_ids(refs)
        order = _order(refs, hyps, ids, table_ids(hyps))
    elif shared:
        ids, order = row_numbers(len(refs.lines)), _order(refs, hyps, *shared)
    else:
        ids, order = _by_position(refs, hyps)
    ours = {key: values[: len(ids)] for key, values in refs.columns.items() if key != "latency"}
    theirs = {key: list(map(values.__getitem__, order)) for key, values in hyps.columns.items()}
    return theirs | ours | {"id": ids, "ref": ours["text"], "hyp": theirs["text"]}


def refuse_copied_references(hyps: Table) -> None:
    """A table of outputs often keeps the references in `text`. Scoring those would show no errors."""
    if (unread := hyps.unused_columns()) and hyps.names["text"].casefold() in TEXT_NAMES:
        raise InputError(
            f"{hyps.path}: the column {shown(hyps.names['text'])} is the same as the references, and there is "
            f"also {name_some(unread)}. Name the column of outputs with --hyp-column."
        )


def rows_in_use(texts: list[str | None]) -> int:
    """The number of rows, less blank ones at the end."""
    return next((len(texts) - n for n, text in enumerate(reversed(texts)) if text is None or text.strip()), 0)


def _take_shared_key(refs: Table, hyps: Table) -> tuple[list[str], list[str]] | None:
    """Both sides' values in the shared column that names the rows, if there is one and there are no ids."""
    found = {}
    for key in [key for key in refs.columns | hyps.columns if key.startswith(_SHARED_KEY)]:
        ours, theirs = refs.columns.pop(key, []), hyps.columns.pop(key, [])
        unique = all(all(values) and len(set(values)) == len(values) for values in (ours, theirs))
        common = len(set(ours) & set(theirs)) if unique and not has_ids(refs) else 0
        # Numbers may be measurements that happen to agree, so they must all agree.
        if common and (common == len(ours) or (2 * common >= len(ours) and not _are_numbers(ours))):
            found[key] = ours, theirs
    # A count of the rows says nothing that their order does not.
    best = min(
        found, key=lambda key: (_are_numbers(found[key][0]), found[key][0] == found[key][1]), default=None
    )
    for table in (refs, hyps):
        for key in [key for key in table.names if key.startswith(_SHARED_KEY) and key != best]:
            del table.names[key]
    return found[best] if best else None


def _are_numbers(values: Sequence[str]) -> bool:
    return all(value.lstrip("-").replace(".", "").isdigit() for value in values)


def _order(refs: Table, hyps: Table, ours: list[str], theirs: list[str]) -> Iterable[int]:
    if theirs == ours:
        return range(len(ours))
    refuse_strays((refs.path, hyps.path), ours, theirs, _HOW_TO_PAIR)
    rows = {name: row for row, name in enumerate(theirs)}
    return list(map(rows.__getitem__, ours))


def _by_position(refs: Table, hyps: Table) -> tuple[list[str], Iterable[int]]:
    used = [rows_in_use(table.columns["text"]) for table in (refs, hyps)]
    count = (
        max(*used) if used[0] else max(used[1], min(len(refs.lines), len(hyps.lines)))
    )  # all may be silence
    if min(len(refs.lines), len(hyps.lines)) < count:
        raise InputError(
            f"{refs.path} has {len(refs.lines):,} lines and {hyps.path} has {len(hyps.lines):,}, and with no "
            "ids they pair up in order. Keep an empty line for each empty transcript."
        )
    if found := misplaced_row(refs.columns["text"][:count], hyps.columns["text"]):
        raise InputError(
            f"{hyps.where(found[0])} fits {refs.where(found[1])}, and other rows are out of place too. With no "
            "ids, rows pair up in order. Put both files in the same order, or give both ids."
        )
    return row_numbers(count), range(count)
