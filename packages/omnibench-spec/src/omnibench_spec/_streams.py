"""What the producer and the scorer must agree on about a streamed clip."""

from collections.abc import Sequence

from ._errors import InputError
from ._generated.common_schema import Splice

CHUNKS_PER_S = 10
"""How often text is seen to change depends on how often it is read, so this is fixed."""


def spliced(text: str, splices: Sequence[Splice]) -> str:
    """`text` after one change."""
    pieces: list[str] = []
    kept_from = 0
    for splice in splices:
        if not kept_from <= splice.start <= splice.end <= len(text):
            raise InputError(
                "A stream's splices do not fit the text before them. The run is damaged: run it again."
            )
        pieces += text[kept_from : splice.start], splice.text
        kept_from = splice.end
    return "".join([*pieces, text[kept_from:]])
