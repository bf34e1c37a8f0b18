"""Several outputs word by word under their reference."""

import itertools
from collections.abc import Sequence
from typing import TypeAlias

from omnibench_scorer import AlignedWord

from ..text import plain
from ..word_changes import is_mark, written

Column: TypeAlias = str | list[str]
"""Words that every output has right, with a space between them. Or one word, and what each output has for it."""


def columns(alignments: Sequence[Sequence[AlignedWord]]) -> list[Column]:
    """The alignments are to one reading of the reference. Words added at one place share a column."""
    reference = [step.ref for step in alignments[0] if step.ref]
    # Odd places hold the reference's words, and even ones what lies between them.
    rows = [[[word] if word else [] for word in _between(reference)], *map(_by_place, alignments)]
    groups: list[list[list[str]]] = []
    for cells in filter(any, zip(*rows, strict=True)):
        if groups and any(cell and is_mark(cell[0]) for cell in cells):
            groups[-1] = [before + cell for before, cell in zip(groups[-1], cells, strict=True)]
        else:
            groups.append(list(cells))
    texts = ([plain(written(cell) if cell[1:] else "".join(cell)) for cell in cells] for cells in groups)
    made: list[Column] = []
    for is_right, run in itertools.groupby(texts, lambda cells: len(set(cells)) == 1):
        own = list(run)
        made += [" ".join(cells[0] for cells in own)] if is_right else own
    return made


def _between(words: Sequence[str]) -> list[str]:
    return ["", *itertools.chain.from_iterable((word, "") for word in words)]


def _by_place(steps: Sequence[AlignedWord]) -> list[list[str]]:
    places: list[list[str]] = [[]]
    for step in steps:
        heard = [step.hyp] if step.hyp else []
        if step.ref:
            places += [heard, []]
        else:
            places[-1] += heard
    return places
