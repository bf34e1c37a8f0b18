"""Whether an output names an answer only as one of several candidates, as in "Paris, Lyon or Nice"."""

import re
from collections.abc import Iterator, Set
from functools import cache
from typing import Literal, NamedTuple

from .._normalizers import is_unspaced

_REACH = 200  # characters on each side of the answer
_OR = r"(?<= )(?:or|oder|ou|o|oppure|или|vs\.?|versus)(?= )|或者?|还是|または|(?<!\d)/|/(?!\d)"
_AND = r"(?<= )(?:and|und|et|y|e|и)(?= )|和"
_BULLET = re.compile(r"\n[\s*]*+(?:[-•+] |\(?(?:\d{1,2}|[A-Ja-j])[.)] )?")
_COMMA = r",(?!\d{3})|[;、；\n]"
_SEPARATOR = re.compile(rf"((?:(?:{_COMMA}) ?)?(?:{_OR}|{_AND})|{_COMMA})")
_CLAUSE_END = re.compile(r"[.!?:](?!\w)|[()。，！？：（）]")
_FILLING = re.compile(r"[*_\"`“”]|\b(?:an?|the|maybe|perhaps|possibly|either) ", re.IGNORECASE)
_DOUBT = re.compile(r"\b(?:might|could|may|maybe|perhaps|possibly|either)\b", re.IGNORECASE)
_OPENERS = frozenset(["yes", "no", "well", "so", "sure", "however", "thus", "therefore", "actually", "today"])


class _Item(NamedTuple):
    """`separator` parts it from the answer, or from the item that is nearer to the answer."""

    separator: str
    text: str
    is_whole: bool
    """False at the end of a list that is part of a sentence. `text` is then the words nearest to the list."""


def candidate(answer: str) -> str:
    """The form in which answers are compared with the items of a list."""
    return _bare(answer).rstrip(".").casefold()


def is_listed(mention: re.Match[str], right: Set[str], candidates: Set[str]) -> bool:
    """Whether wrong answers are offered beside this mention of a `right` one. Both sets hold `candidate` forms.

    One is enough with "or", or if the dataset has no third answer. Otherwise it takes two, since "Austin, Texas" is
    one answer. Within a sentence they must be names, numbers or `candidates`, unlike "It is red, round and sweet".
    """
    text, answer, (start, end) = mention.string, mention[0], mention.span()
    before = _CLAUSE_END.split(_BULLET.sub("\n", "\n" + text[max(0, start - _REACH) : start]))[-1]
    after = _CLAUSE_END.split(_BULLET.sub("\n", text[end : end + _REACH]))[0]
    earlier, later = list(_items(before, answer, -1)), list(_items(after, answer, 1))
    items = [*earlier, *later]
    wrong = [item.text for item in items if candidate(item.text) not in right]
    known = {name for name in map(candidate, wrong) if name in candidates}
    if known and len(known) + len(right) >= len(candidates):
        return True
    has_or = any(re.search(_OR, f" {item.separator} ") for item in items)
    stands_alone = all(item.is_whole for item in items) and bool(earlier or not _bare(before))
    kinds = {_kind(answer)} if has_or or stands_alone else {_kind(answer)} - {"word"}
    if "word" in kinds or (kinds == {"name"} and stands_alone and not earlier):
        kinds = {"word", "name"}  # a capital may only open the sentence
    peers = sum(candidate(item) in known or _kind(item) in kinds for item in wrong)
    if has_or:
        may_be_gloss = len(items) == 1 and items[0].separator.startswith(",")  # "salt, or sodium chloride"
        return peers > 0 and (not may_be_gloss or bool(known or _DOUBT.search(before + after)))
    series = [*(item.text for item in reversed(earlier)), answer, *(item.text for item in later)]
    return peers > 1 and not _is_address(series)


def _items(side: str, answer: str, outward: Literal[1, -1]) -> Iterator[_Item]:
    """The items of a list on one `side` of the answer, the nearest first."""
    gap, *parts = _SEPARATOR.split(side)[::outward]
    if _bare(gap) and not (_bare(gap).istitle() and answer.istitle()):  # the rest of a name may stand there
        return
    for separator, part in zip(parts[::2], map(_bare, parts[1::2]), strict=True):
        words = part.split()
        if not words or (outward == -1 and separator == "," and part.casefold() in _OPENERS):
            return
        if _kind(part) == "name" or len(words) <= len(answer.split()):
            yield _Item(separator, part, is_whole=True)
            continue
        # A bare comma may as well end a clause: "On July 20, 1969, 600 million watched".
        if separator != "," or (outward == -1 and _kind(answer) != "number"):
            yield _Item(separator, words[0 if outward == 1 else -1], is_whole=False)
        return


def _bare(text: str) -> str:
    return _FILLING.sub("", text).strip()


def _kind(text: str) -> Literal["number", "name", "word"]:
    """In a script without capitals, anything may be a name."""
    if text[0].isdigit():
        return "number"
    is_name = all(
        word[0].isupper() or is_unspaced(word[0]) for word in text.split() if word not in ("of", "de")
    )
    return "name" if is_name else "word"


def _is_address(series: list[str]) -> bool:
    """As "Honolulu, Hawaii, USA" is."""
    return candidate(series[-1]) in _countries() and _countries().isdisjoint(map(candidate, series[:-1]))


@cache
def _countries() -> frozenset[str]:
    from babel import Locale

    return frozenset([*map(candidate, Locale("en").territories.values()), "us", "usa", "uk"])
