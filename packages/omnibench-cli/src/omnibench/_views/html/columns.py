"""Several outputs word by word under their reference."""

import itertools
from collections.abc import Iterable, Sequence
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
    rows = [_between(reference), *map(_by_place, alignments)]
    cells: Iterable[tuple[str, ...]] = filter(any, zip(*rows, strict=True))
    if not "".join(map("".join, rows)).isascii():
        cells = _with_marks_on_their_letters(cells)
    made: list[Column] = []
    for is_right, run in itertools.groupby(cells, lambda own: own.count(own[0]) == len(own)):
        if is_right:
            made.append(plain(" ".join([own[0] for own in run])))
        else:
            made += [list(map(plain, own)) for own in run]
    return made


def _between(words: Sequence[str]) -> list[str]:
    places = [""] * (2 * len(words) + 1)
    places[1::2] = words
    return places


def _by_place(steps: Sequence[AlignedWord]) -> list[str]:
    places = [""]
    for step in steps:
        if step.ref:
            places += (step.hyp or "", "")
        else:
            places[-1] = _followed(places[-1], step.hyp or "")
    return places


def _with_marks_on_their_letters(cells: Iterable[tuple[str, ...]]) -> list[tuple[str, ...]]:
    joined: list[tuple[str, ...]] = []
    for own in cells:
        if joined and any(is_mark(cell[:1]) for cell in own):
            joined[-1] = tuple(map(_followed, joined[-1], own))
        else:
            joined.append(own)
    return joined


def _followed(text: str, more: str) -> str:
    return text[:-1] + written([text[-1], more[0]]) + more[1:] if text and more else text or more
