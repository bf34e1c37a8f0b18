"""`--limit`: the same samples on every machine."""

import hashlib
import itertools
from collections import defaultdict
from collections.abc import Sequence

from ._entries import Clip, Prompt


def pick(entries: Sequence[Clip | Prompt], limit: int, *, in_strata: bool = True) -> set[str]:
    """The ids of `limit` entries. They depend on no file order, and a higher limit only adds to them.

    Speakers, or lengths of prompt, take turns. Prefix groups are filled one by one instead, since a
    group's first sample alone is always cold.
    """
    strata: dict[str, list[str]] = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: _lot(entry.id)):
        strata[_stratum(entry) if in_strata else ""].append(entry.id)
    queues = [strata[name] for name in sorted(strata, key=_lot)]
    if isinstance(entries[0], Prompt) and entries[0].prefix_group:
        return set(itertools.islice(itertools.chain.from_iterable(queues), limit))
    turns = sorted(
        (turn, place, name) for place, queue in enumerate(queues) for turn, name in enumerate(queue[:limit])
    )
    return {name for _, _, name in turns[:limit]}


def _stratum(entry: Clip | Prompt) -> str:
    if isinstance(entry, Clip):
        return entry.speaker or ""
    return entry.prefix_group or str(sum(map(len, entry.texts)).bit_length())


def _lot(name: str) -> bytes:
    """A place in a shuffle that is the same everywhere, so that a pick is not all from one chapter."""
    return hashlib.sha256(name.encode()).digest()
