"""Which ways of matching suit a dataset's right answers. The scorer does the matching."""

import re
from collections.abc import Iterable

from ._errors import InputError, name_some
from ._generated.common_schema import Match

MATCHES: tuple[Match, ...] = ("contains", "number", "choice", "exact")

_DECIMAL = (
    r"(?:0|(?!0)\d{1,40})(?:[.,]\d{1,40})?|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,12}(?:\.[0-9]{1,40})?|\.[0-9]{1,40}"
)
_SHAPES: dict[Match, tuple[str, str]] = {
    "number": (
        rf"[-+−]?[$€£¥]?(?:{_DECIMAL})(?:[eE][-+]?[0-9]{{1,2}})?%?"
        r"|[-−]?[0-9]{1,40}/[1-9][0-9]{0,39}",
        "a number, such as 18, -2.5 or 3/4",
    ),
    "choice": (r"[A-Ja-j][.)]?|\([A-Ja-j]\)", "an option's letter, from A to J"),
}


def suits(match: Match, answer: str) -> bool:
    """Whether `match` can hold an output to this answer."""
    return match not in _SHAPES or re.fullmatch(_SHAPES[match][0], answer.strip()) is not None


def match_for(answers: Iterable[str], asked: Match | None = None) -> Match:
    """The way that was `asked` for, if it suits every answer. Otherwise `number`, `choice` or else `contains`."""
    distinct = list(dict.fromkeys(answers))
    if asked is None:
        return next((way for way in _SHAPES if all(suits(way, answer) for answer in distinct)), "contains")
    if asked not in MATCHES:
        raise InputError(f"--match has no way {asked!r}. Choose among: {', '.join(MATCHES)}.")
    if unsuited := [answer for answer in distinct if not suits(asked, answer)]:
        raise InputError(
            f"With --match {asked}, each answer must be {_SHAPES[asked][1]}. These are not: "
            f"{name_some(unsuited)}. Change them, or use --match contains."
        )
    return asked
