"""Server-sent events, each with the time at which it came."""

import bisect
import itertools
import re
from collections.abc import Iterator

from ._replies import Reply

_EVENT = re.compile(rb"[^\r\n][^\n]*(?:\n[^\r\n][^\n]*)*")


def timed_events(reply: Reply) -> Iterator[tuple[float, bytes]]:
    """The data of each event before `[DONE]`, with the time of its last byte. Comments and other fields drop out."""
    pieces = [piece for _, piece in reply.pieces]
    ends = list(itertools.accumulate(map(len, pieces)))
    for event in _EVENT.finditer(b"".join(pieces)):
        at = reply.pieces[bisect.bisect_left(ends, event.end())][0]
        lines = event[0]
        if lines.startswith(b"data: {") and b"\n" not in lines:  # as nearly all are
            yield at, lines[5:]
            continue
        fields = [line[5:].strip() for line in lines.split(b"\n") if line.startswith(b"data:")]
        if data := b"".join(field for field in fields if field != b"[DONE]"):
            yield at, data
        if b"[DONE]" in fields:
            return
