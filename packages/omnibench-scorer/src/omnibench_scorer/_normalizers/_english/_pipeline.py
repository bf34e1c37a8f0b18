"""`standard` for English: the rules in order, and the marks that send each only where it is needed.

On the text:
1. tags: `drop_tags`
2. endings written apart (`it 's`): `_DETACHED_ENDING`

On each distinct token, once:
3. Unicode forms and letter case: `Folder`
4. punctuation, symbols and written numbers: `scan`
5. fillers, spellings, abbreviations and plain contractions: `load_rewrites`, `expand_contraction`

On the words that call for it:
6. words whose neighbours decide (`it's`, `St`): `rule_for`
7. in a run of letters, number words and units: `join_letters`, `read_numbers`, `join_digits`, `write_amounts`

A token is cached as its words, with marks around those of steps 6 and 7. The marks are white space to
`str.split`, so a text that calls for neither step is finished by one join and one split.
"""

import functools
import re
from collections.abc import Mapping
from itertools import pairwise

from .._folding import PAUSE, Folder
from .._memo import Memo
from .._standard import STANDARD_ID
from .._tags import drop_tags
from .._unicode import join_spaced
from ._acronyms import is_letter, join_letters
from ._amounts import AMOUNT_WORDS, write_amounts
from ._contractions import expand_contraction
from ._digit_strings import DIGIT_STRING_WORDS, join_digits, read_zeros
from ._neighbours import JOINED_TO_NEXT, NEIGHBOUR_RULES, TITLES_WITH_PERIOD, rule_for
from ._numbers import CONNECTIVES, NUMBER_WORDS, read_numbers
from ._rewrites import load_rewrites
from ._scanning import scan

_RUN = "\x1c"  # on each side of a word of step 7, so doubled where two of them meet
_RUN_FOUND = _RUN * 2
_NEIGHBOURLY = "\x1d"  # before a word of step 6

_DETACHED_ENDING = r" (?=(?:'(?:s|d|m|t|ll|re|ve)|n't)(?![\w'-]))"
_RUN_WORDS = NUMBER_WORDS | CONNECTIVES | DIGIT_STRING_WORDS | AMOUNT_WORDS
_PLAIN_PUNCTUATION = '.,;:!?"'
_CONTEXT_CHARS = 60


@functools.cache
def _word_tables() -> tuple[Mapping[str, str], frozenset[str]]:
    """The rewrites, and every word that some rule knows. They never change, so all calls share them."""
    rewrites = load_rewrites()
    return rewrites, frozenset({*rewrites, *_RUN_WORDS, *NEIGHBOUR_RULES, *TITLES_WITH_PERIOD})


class EnglishNormalizer:
    """Ignores differences of writing, never of meaning."""

    id = STANDARD_ID

    def __init__(self) -> None:
        self._fold = Folder("en").fold
        self._rewrites, self._special = _word_tables()
        self._token = Memo(self._mark_token).__getitem__
        self._run = Memo(_read_run).__getitem__
        self._settled = Memo(self._mark_settled).__getitem__
        self._replace_neighbourly = re.compile(f"{_NEIGHBOURLY}([^ ]+) ").sub

    def words(self, text: str) -> list[str]:
        text = drop_tags(text)
        if "’" in text:
            text = text.replace("’", "'")
        if "'" in text and (" '" in text or " n't" in text):
            text = re.sub(_DETACHED_ENDING, "", text, flags=re.IGNORECASE)
        marked = "".join(map(self._token, text.split()))
        if _NEIGHBOURLY in marked:
            marked = self._replace_neighbourly(self._ask_neighbours, marked)
        if _RUN_FOUND in marked:
            parts = marked.replace(_RUN_FOUND, " ").split(_RUN)
            parts[1::2] = map(self._run, parts[1::2])
            marked = " ".join(parts)
        return marked.split()

    def characters(self, words: list[str]) -> str:
        return join_spaced(words)

    def _mark_token(self, token: str) -> str:
        bare = token.strip(_PLAIN_PUNCTUATION).lower()
        if len(bare) > 1 and bare.isascii() and bare.isalpha() and bare not in self._special:
            return bare + " "
        if bare in TITLES_WITH_PERIOD and token.endswith(".") and token.istitle():
            return f"{_NEIGHBOURLY}{bare}. "
        words = [word for written in scan(self._fold(token)) for word in self._rewrite(written)]
        marked = []
        for word, following in pairwise([*words, ""]):
            paused = following == PAUSE
            if rule_for(word) and not (paused and word == "point"):  # its rule would lose the pause
                marked.append(f"{_NEIGHBOURLY}{word} ")
            elif word != PAUSE:
                marked.append(_mark(word, paused))
        return "".join(marked)

    def _rewrite(self, word: str) -> list[str]:
        if word == PAUSE:
            return [word]
        parts = [word] if word in self._rewrites else expand_contraction(word)
        return " ".join(map(self._respell, parts)).split()

    def _respell(self, word: str) -> str:
        if word.endswith("'s") and (owner := self._rewrites.get(word[:-2])):
            return owner + "'s"
        return self._rewrites.get(word, word)

    def _ask_neighbours(self, found: re.Match[str]) -> str:
        start, end = found.span()
        before = found.string[max(start - _CONTEXT_CHARS, 0) : start].rsplit(None, 1)
        after = found.string[end : end + _CONTEXT_CHARS].split(None, 3)[:3]
        rule = rule_for(found[1])
        return self._settled(rule(found[1], before[-1] if before else "", after)) if rule else found[0]

    def _mark_settled(self, words: str) -> str:
        if words.endswith(JOINED_TO_NEXT):
            return words[:-1]
        if words.endswith(PAUSE):
            return _mark(words[:-1], paused=True)
        return "".join(_mark(word, paused=False) for word in words.split())


def _mark(word: str, paused: bool) -> str:
    """The word as it is cached. One that changes even alone, like `twenty`, brings its own doubled mark."""
    if is_letter(word) or word == "and":
        return f"{_RUN}{word}{_RUN}"
    if word not in _RUN_WORDS and not "0" <= word[0] <= "9":
        return word + " "
    changes_alone = word == "1" if word.isdigit() else _read_run(word) != word
    return f"{_RUN_FOUND * changes_alone}{_RUN}{word}{PAUSE * paused}{_RUN}"


def _read_run(run: str) -> str:
    words = [word for word in run.replace(PAUSE, f" {PAUSE} ").split(" ") if word]
    return " ".join(write_amounts(join_digits(read_numbers(read_zeros(join_letters(words))))))
