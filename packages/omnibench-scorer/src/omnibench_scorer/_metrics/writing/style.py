"""Whether references have punctuation and mixed case at all."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..._normalizers import drop_tags
from .tokens import MARKS, splitter_for, without_false_marks

# Prose has a mark and a capital in about every ten words. A stray one does not make references punctuated.
_LEAST_MARKS, _LEAST_CAPITALIZED, _LEAST_IN_LOWER_CASE = 0.01, 0.01, 0.2
_TEXTS_TO_JUDGE_BY, _CHARACTERS_TO_JUDGE_BY = 300, 2000
_GOLDEN_RATIO = 1.618033988749895


class Style(NamedTuple):
    """What the references of one language have, and outputs can therefore be held to."""

    punctuated: bool = False
    cased: bool = False


def spread(places: Sequence[int]) -> Sequence[int]:
    """A few hundred of the places, which are enough to judge a style by.

    They are taken at uneven steps, as even ones can miss every row of one kind where kinds take turns.
    """
    if len(places) <= _TEXTS_TO_JUDGE_BY:
        return places
    return [places[int(step * _GOLDEN_RATIO % 1 * len(places))] for step in range(_TEXTS_TO_JUDGE_BY)]


def style_of(references: Iterable[str], language: str) -> Style:
    text = " ".join(drop_tags(each[:_CHARACTERS_TO_JUDGE_BY]) for each in references)
    splitter = splitter_for(language)
    parts = splitter.parts(without_false_marks(text))
    words = [part for part in parts if part.strip(MARKS)]
    marks = sum(
        each in MARKS for part in parts if not part.isalpha() for each in splitter.words_and_marks(part)
    )
    capitalized, in_lower_case = (
        sum(word != fold(word) for word in words) for fold in (str.lower, str.upper)
    )
    return Style(
        punctuated=marks > _LEAST_MARKS * len(words),
        cased=capitalized > _LEAST_CAPITALIZED * len(words)
        and in_lower_case > _LEAST_IN_LOWER_CASE * len(words),
    )
