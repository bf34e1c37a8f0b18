"""The four ways to hold an output to a right answer."""

import unicodedata
from collections.abc import Callable, Sequence, Set
from fractions import Fraction

from omnibench_spec import Match, suits

from .asserted import asserted
from .listed import candidate
from .numbers_in_text import final_number, values_in
from .options_in_text import chosen_option
from .reasoning import answer_text
from .term_matching import TermMatcher


def is_right(output: str | None, answers: Sequence[str], match: Match, language: str) -> bool:
    """Whether `output`, less its reasoning, gives any of the `answers`. None is a failure."""
    return are_right([output], [answers], match, language)[0]


def are_right(
    outputs: Sequence[str | None], answers: Sequence[Sequence[str]], match: Match, language: str
) -> list[bool]:
    """`is_right` for each sample of a dataset. All its answers are candidates that an output might list."""
    candidates = {candidate(answer) for own in answers for answer in own} if match == "contains" else set()

    def gives(text: str, own: Sequence[str]) -> bool:
        if match != "contains":
            return any(_WAYS[match](text, answer.strip(), language) for answer in own)
        right = set(map(candidate, own))
        return any(_contains(text, answer.strip(), language, right, candidates) for answer in own)

    texts = (answer_text(output or "") for output in outputs)
    return [bool(text) and gives(text, own) for text, own in zip(texts, answers, strict=True)]


def _contains(text: str, answer: str, language: str, right: Set[str], candidates: Set[str]) -> bool:
    """A number is found by its value, and an option's letter is no article, even among answers in words."""
    if suits("choice", answer) and (chosen_option(text) or _letter(answer) in ("A", "I")):
        return _choice(text, answer, language)
    matcher = TermMatcher([answer])
    if matcher.spelling(answer) is None:
        return answer in text
    text = asserted(text, answer, right, candidates)
    if suits("number", answer):
        return not _readings(answer, language).isdisjoint(values_in(text, language))
    return bool(matcher.count(text))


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
    "number": _number,
    "choice": _choice,
    "exact": _exact,
}
