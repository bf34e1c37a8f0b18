"""An alignment cut down to its changes and a few words around them."""

import itertools
import unicodedata
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from omnibench_scorer import AlignedWord, is_unspaced

Piece: TypeAlias = tuple[str, str]
"""A kind, which is `same`, `old` or `new`, and raw text. Pieces carry their own spaces."""

_CHARACTERS_A_WORD = 3


def word_changes(steps: Sequence[AlignedWord], *, context: int, most: int) -> list[Piece]:
    """The first `most` changes, with `context` words on either side of each."""
    runs = [
        (equal, [step for cluster in clusters for step in cluster])
        for equal, clusters in itertools.groupby(
            _clusters(steps), lambda cluster: all(step.kind == "equal" for step in cluster)
        )
    ]
    parts: list[tuple[str, list[str]]] = []
    changes = 0
    for place, (equal, run) in enumerate(runs):
        old, new = [s.ref for s in run if s.ref], [s.hyp for s in run if s.hyp]
        if equal:
            room = context * (_CHARACTERS_A_WORD if _is_character(old[0]) else 1)
            parts.append(("same", _ends(old, room if place else 0, room if place < len(runs) - 1 else 0)))
        elif (changes := changes + 1) > most:
            parts.append(("same", [] if "…" in parts[-1][1][-1:] else ["…"]))
            break
        else:
            parts += [("old", old), ("new", new)]
    pieces, last = [], ""
    for kind, words in parts:
        if words:
            if last and _apart(last, words[0]):
                pieces.append(("same", " "))
            pieces.append((kind, written(words)))
            last = words[-1]
    return pieces


def _clusters(steps: Sequence[AlignedWord]) -> Iterator[list[AlignedWord]]:
    """A vowel or tone mark counts as a word in Thai, but can be drawn only on its letter."""
    cluster: list[AlignedWord] = []
    for step in steps:
        if cluster and not (is_mark(step.ref) or is_mark(step.hyp)):
            yield cluster
            cluster = []
        cluster.append(step)
    if cluster:
        yield cluster


def is_mark(word: str | None) -> bool:
    # The "am" of Thai and Lao is a letter to Unicode, and still sits on the one before it.
    return word is not None and len(word) == 1 and (unicodedata.category(word)[0] == "M" or word in "ำຳ")


def _ends(words: list[str], head: int, tail: int) -> list[str]:
    cut = len(words) - tail
    while 0 < cut < len(words) and is_mark(words[cut]):
        cut -= 1
    while head < cut and is_mark(words[head]):
        head += 1
    return words if cut <= head + 1 else [*words[:head], "…", *words[cut:]]


def _apart(before: str, after: str) -> bool:
    return not (_is_character(before) and _is_character(after))


def _is_character(word: str) -> bool:
    """In a script without spaces, the normalizers count each character as a word."""
    return len(word) == 1 and is_unspaced(word)


def written(words: Sequence[str]) -> str:
    return words[0] + "".join(" " * _apart(a, b) + b for a, b in itertools.pairwise(words))
