"""A caller's text pairs, checked and in the order of their ids."""

import re
from collections.abc import Iterable
from operator import itemgetter, le

from msgspec.structs import replace

from omnibench_spec import InputError, Pair, PairColumns
from omnibench_spec.limits import MAX_SAMPLES

from .checks import Name, Text, checked

_ABSOLUTE_PATH = r"(?s)[/\\]|.:\\"


def in_id_order(pairs: PairColumns | Iterable[Pair | tuple[str, str]]) -> PairColumns:
    """A plain `(reference, hypothesis)` gets its place, from 1, as its id."""
    if not isinstance(pairs, PairColumns):
        pairs = PairColumns.of(
            [pair if isinstance(pair, Pair) else _numbered(pair, n) for n, pair in enumerate(pairs, 1)]
        )
    if not 0 < len(pairs.id) <= MAX_SAMPLES:
        raise InputError(f"There are {len(pairs.id):,} pairs. Give from 1 to {MAX_SAMPLES:,}.")
    ids = checked(pairs.id, Name, "ids")
    pairs = replace(
        pairs,
        id=ids,
        ref=checked(pairs.ref, Text, "references"),
        hyp=checked(pairs.hyp, Text | None, "hypotheses"),
    )
    if set(map(len, [pairs.ref, pairs.hyp, *pairs.filled().values()])) != {len(ids)}:
        raise InputError("The columns differ in length. Give each a value for every pair.")
    together = "".join(ids)
    if ("/" in together or "\\" in together) and (
        path := next(filter(re.compile(_ABSOLUTE_PATH).match, ids), None)
    ):
        raise InputError(
            f"The id {path!r} is an absolute path, which a result must not hold. Use the file's name."
        )
    if all(map(le, ids, ids[1:])):
        return pairs
    in_order = itemgetter(*sorted(range(len(ids)), key=ids.__getitem__))
    return replace(pairs, **{name: in_order(column) for name, column in pairs.filled().items()})


def _numbered(pair: object, number: int) -> Pair:
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise InputError(f"Pair {number} is neither a Pair nor a (reference, hypothesis) tuple.")
    return Pair(id=f"{number:07}", ref=pair[0], hyp=pair[1])
