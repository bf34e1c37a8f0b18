"""The four ways to hold an output to a right answer."""

import unicodedata
from collections.abc import Callable, Sequence
from fractions import Fraction

from omnibench_spec import Match, suits

from .asserted import asserted
from .numbers_in_text import final_number, values_in
from .options_in_text import chosen_option
from .reasoning import answer_text
from .term_matching import TermMatcher


def is_right(output: str | None, answers: Sequence[str], match: Match, language: str) -> bool:
    """Whether `output`, less its reasoning, gives any of the `answers`. None is a failure."""
    text = answer_text(output or "")
    return bool(text) and any(_WAYS[match](text, answer.strip(), language) for answer in answers)


def _contains(text: str, answer: str, language: str) -> bool:
    """A number is found by its value, and an option's letter is no article, even among answers in words."""
    if suits("number", answer):
        return not _readings(answer, language).isdisjoint(values_in(text, language))
    if suits("choice", answer) and (chosen_option(text) or _letter(answer) in ("A", "I")):
        return _choice(text, answer, language)
    matcher = TermMatcher([answer])
    has_words = matcher.spelling(answer) is not None
    return bool(matcher.count(asserted(text, answer))) if has_words else answer in text


def _number(text: str, answer: str, language: str) -> bool:
    return final_number(text, language) in _readings(answer, language)


def _readings(answer: str, language: str) -> set[Fraction]:
    """A German table may hold 1.125 as a program writes it, or as a German does."""
    return values_in(answer, "en") | values_in(answer, language)


def _choice(text: str, answer: str, language: str) -> bool:
    return chosen_option(text) == _letter(answer)


def _letter(answer: str) -> str:
    return answer.strip("().").upper()


def _exact(text: str, answer: str, language: str) -> bool:
    return _bare(text) == _bare(answer)


def _bare(text: str) -> list[str]:
    return unicodedata.normalize("NFC", text).casefold().removesuffix(".").removesuffix("。").split()


_WAYS: dict[Match, Callable[[str, str, str], bool]] = {
    "contains": _contains,
    "number": _number,
    "choice": _choice,
    "exact": _exact,
}
