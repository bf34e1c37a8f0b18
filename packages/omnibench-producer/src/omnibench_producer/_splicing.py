"""A change of text as a few replacements, so that a stream's record does not repeat all that was said before."""

from bisect import bisect_left
from collections.abc import Iterator

from omnibench_spec import Splice

_ANCHOR_CHARS = 32
_MOST_SHIFT_CHARS = 256


def splices(old: str, new: str, offset: int = 0) -> Iterator[Splice]:
    """What turns `old` into `new`. A long stretch that changed at both ends is split where its middle recurs."""
    head = _common_start(old, new)
    old, new, offset = old[head:], new[head:], offset + head
    tail = _common_start(old[::-1], new[::-1])
    old, new = old[: len(old) - tail], new[: len(new) - tail]
    for cut in (len(old) // 2, len(old) // 4, 3 * len(old) // 4) if len(old) >= 4 * _ANCHOR_CHARS else ():
        if (found := new.find(old[cut : cut + _ANCHOR_CHARS], max(cut - _MOST_SHIFT_CHARS, 0))) >= 0:
            yield from splices(old[:cut], new[:found], offset)
            yield from splices(old[cut:], new[found:], offset + cut)
            return
    if old or new:
        yield Splice(start=offset, end=offset + len(old), text=new)


def _common_start(one: str, other: str) -> int:
    return bisect_left(range(len(one)), True, key=lambda last: not other.startswith(one[: last + 1]))
