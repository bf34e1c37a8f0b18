"""Pairs in batches, which are small enough to stay in the processor's cache while each figure reads them."""

import itertools
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from operator import add, ne
from typing import TypeVar

from .._normalizers import Tokenized

_T = TypeVar("_T")

_CHARACTERS = 40_000


class Batch(Tokenized):
    """Its texts are the references, and then the outputs that differ from theirs. `span` is the pairs' places."""

    def __init__(self, references: Sequence[str], outputs: Sequence[str], span: slice) -> None:
        references, outputs = references[span], outputs[span]
        self.span, self._differs = span, list(map(ne, references, outputs))
        super().__init__([*references, *itertools.compress(outputs, self._differs)])

    def sides(self, values: list[_T]) -> tuple[list[_T], list[_T]]:
        """From a value for each text, those of the references and those of the outputs."""
        ours, others = values[: len(self._differs)], iter(values[len(self._differs) :])
        return ours, [
            next(others) if differs else own for own, differs in zip(ours, self._differs, strict=True)
        ]


def batches(references: Sequence[str], outputs: Sequence[str | None]) -> Iterator[Batch]:
    """An output of None stands as an empty text."""
    texts = [output or "" for output in outputs]
    ends = list(itertools.accumulate(map(add, map(len, references), map(len, texts))))
    start = 0
    while start < len(ends):
        stop = bisect_right(ends, ends[start] + _CHARACTERS)
        yield Batch(references, texts, slice(start, stop))
        start = stop
