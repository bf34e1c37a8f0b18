"""A run of number words, units and signs, taken through the rules for numbers in order."""

from itertools import groupby

from ._amounts import AMOUNT_WORDS, write_amounts
from ._numbers import CONNECTIVES, NUMBER_WORDS, PAUSE, is_number, read_numbers
from ._spoken_pieces import mark_pieces, write_pieces
from ._zeros import ZERO_AND_REPEAT_WORDS, read_repeats, read_zeros

# These change nothing unless their run has another word, as in `a hundred`, `20 degrees C`, `50p` and `9 k p h`.
LINKING_WORDS = frozenset({"a", "and", "c", "f", "k", "p"})

# Besides numbers in digits, a run is made of these.
RUN_WORDS = NUMBER_WORDS | CONNECTIVES | ZERO_AND_REPEAT_WORDS | AMOUNT_WORDS | LINKING_WORDS | {PAUSE}


def is_run_word(word: str) -> bool:
    return word in RUN_WORDS or is_number(word)


def read_runs(text: str) -> list[str]:
    """The words of a text that has been through the other rules, with each run in its one form."""
    words: list[str] = []
    for is_run, same in groupby(text.split(), is_run_word):
        group = list(same)
        words += _read_run(group) if is_run else group
    return words


def _read_run(run: list[str]) -> list[str]:
    if len(run) == 1 and (run[0] in LINKING_WORDS or (is_number(run[0]) and run[0].isdigit())):
        return run
    if not ZERO_AND_REPEAT_WORDS.isdisjoint(run):
        run = read_repeats(read_zeros(run))
    return write_pieces(write_amounts(mark_pieces(read_numbers(run))))
