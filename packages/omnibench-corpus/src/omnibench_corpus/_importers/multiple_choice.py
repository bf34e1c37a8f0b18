"""Questions with options: how they are asked, and which option's letter each answer means."""

from collections.abc import Callable, Sequence

from omnibench_spec import InputError

LETTERS = "ABCDEFGHIJ"


def with_options(question: str, options: Sequence[str]) -> str:
    if not 2 <= len(options) <= len(LETTERS):
        raise InputError(f"a question needs 2 to {len(LETTERS)} options, and this one has {len(options):,}.")
    listed = "\n".join(f"{letter}. {option}" for letter, option in zip(LETTERS, options, strict=False))
    return f"{question}\n\n{listed}\n\nAnswer with the letter of the right option."


# Each gives the names by which a table may call a question's options.
_NAMINGS: dict[str, Callable[[Sequence[str]], list[str]]] = {
    "the option's text": lambda options: [option.strip().upper() for option in options],
    "its place counted from 0": lambda options: [str(place) for place in range(len(options))],
    "its place counted from 1": lambda options: [str(place + 1) for place in range(len(options))],
}


def answer_letters(rows: Sequence[tuple[Sequence[str], Sequence[str]]]) -> list[list[str]]:
    """The letters that each row's answers stand for, given its options and answers. A table has one way to name them."""

    def reading(naming: Callable[[Sequence[str]], list[str]]) -> list[list[str]] | None:
        try:
            return [
                [LETTERS[naming(options).index(each.upper())] for each in answers]
                for options, answers in rows
            ]
        except ValueError:
            return None

    if letters := reading(lambda options: list(LETTERS[: len(options)])):
        return letters
    readings = {name: found for name, naming in _NAMINGS.items() if (found := reading(naming))}
    if not readings:
        raise InputError("not every answer names one of its question's options. Write each as its letter.")
    first, *others = readings.values()
    if any(other != first for other in others):
        raise InputError(f"an answer could be {' or '.join(readings)}. Write each as its letter.")
    return first
