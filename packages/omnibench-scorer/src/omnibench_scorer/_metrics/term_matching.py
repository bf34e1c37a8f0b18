"""Finding terms in a text: whole, spelled right, in any case."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import reduce
from itertools import chain, pairwise
from operator import iadd

from .._normalizers._folding import APOSTROPHES
from .._normalizers._memo import Memo
from .._normalizers._unicode import is_invisible, is_unspaced, normalize

_ALPHANUMERIC = r"[^\x00-/:-`{-\x7f]"  # in folded text
_WORD = rf"""(?x)
    (?: (?<![^ "'(\[*]) (?: \. | -(?=[0-9]) ) )?             # .NET, -5
    {_ALPHANUMERIC}+
    (?: ['.&_] {_ALPHANUMERIC}+                              # aunt's, Node.js, AT&T
      | (?<=[0-9]) , [0-9]{{3}} (?![0-9])                    # 12,000
      | \+\+ | [+\#] (?!{_ALPHANUMERIC})                     # C++, C#
    )*
    (?: (?<=[ns]) ' )?                                       # mornin', aunts'
  | [$%&+=@]
"""

# A word keeps a final apostrophe, so a quotation first loses its closing mark.
# A mark either opens one or can stand inside one, never both, which keeps the search linear.
_QUOTATION = (
    r"['‘](?<![0-9A-Za-zÀ-ɏ].)((?:[^'‘’]++|(?<=[0-9A-Za-zÀ-ɏ])['’](?=[0-9A-Za-z]))*+)['’](?![0-9A-Za-z])"
)

_is_plain = re.compile("[A-Za-z ]*+").fullmatch
_JOINS_PREVIOUS = "\0"
_PLAIN_PUNCTUATION = ",;:!?."


class TermMatcher:
    """Counts a vocabulary's words and phrases, in time that depends on the text alone.

    Spellings with the same words, such as `Coca-Cola` and `coca cola`, are one term, named by the first given.
    """

    def __init__(self, terms: Iterable[str]) -> None:
        self._characters = Memo(_fold_character)
        self._token = Memo(self._split_token).__getitem__
        self._unquote = re.compile(_QUOTATION).sub
        self._spellings: dict[str, str] = {}
        self._given: dict[str, str] = {}
        for term in terms:
            if words := self._words(term):
                self._given[term] = self._spellings.setdefault(" ".join(words), term)
        phrases = {key: term for key, term in self._spellings.items() if " " in key}
        self._phrases = _Phrases(phrases) if phrases else None
        self._key_words = _key_words(self._spellings)

    def spelling(self, term: str) -> str | None:
        """The name under which `count` reports the term. None if it holds no word or was not given."""
        return self._given.get(term)

    def count(self, text: str) -> dict[str, int]:
        """How often each term occurs, leaving out those that do not. Occurrences may overlap."""
        words = self._words(text)
        if self._key_words.isdisjoint(words):
            return {}
        counts = self._phrases.count(words) if self._phrases else {}
        for term in filter(None, map(self._spellings.get, words)):
            counts[term] = counts.get(term, 0) + 1
        return counts

    def in_order(self, text: str) -> list[str]:
        """The terms that occur, by where each first does."""
        spaced = f" {' '.join(self._words(text))} "
        return sorted(self.count(text), key=lambda term: spaced.find(f" {' '.join(self._words(term))} "))

    def _words(self, text: str) -> list[str]:
        if _is_plain(text):
            return text.lower().split()
        if "'" in text or "‘" in text:
            text = self._unquote(_inside, text)
        return reduce(iadd, map(self._token, text.split()), [])

    def _split_token(self, token: str) -> list[str]:
        bare = token.rstrip(_PLAIN_PUNCTUATION)
        if bare.isascii() and bare.isalnum():
            return [bare.lower()]
        folded = normalize("NFC", normalize("NFC", token).translate(self._characters))
        return re.findall(_WORD, folded.replace(f" {_JOINS_PREVIOUS}", ""))


def _key_words(spellings: Iterable[str]) -> set[str]:
    """One word of each term, without which a text needs no search. It is the one that the fewest terms share."""
    terms = [spelling.split() for spelling in spellings]
    uses = Counter(chain.from_iterable(words for words in terms if len(words) > 1))
    return {words[0] if len(words) == 1 else min(words, key=lambda w: (uses[w], -len(w))) for words in terms}


def _inside(quotation: re.Match[str]) -> str:
    return f" {quotation[1]} "


def _fold_character(code: int) -> str:
    """Lower case. Outside ASCII only what can be in a word is left, and an unspaced letter stands alone."""
    character = chr(code)
    category = unicodedata.category(character)
    if character in APOSTROPHES:
        return "'"
    if is_invisible(character):
        return ""
    if category[0] not in "LMN":
        if character.isascii():
            return character if character.isprintable() else " "
        return f" {character} " if category == "Sc" else "-" if character == "−" else " "
    if is_unspaced(character):  # a term must not end between a letter and its tone mark
        return f"{_JOINS_PREVIOUS if category[0] == 'M' else ' '}{character} "
    return "i" if character == "İ" else character.casefold()


class _Phrases:
    """An Aho-Corasick automaton over words. A state is the start of a phrase; state 0 is the empty one."""

    def __init__(self, phrases: dict[str, str]) -> None:
        self._next: list[dict[str, int]] = [{}]
        self._terms: dict[int, str] = {}
        self._first_pairs = {tuple(words.split()[:2]) for words in phrases}
        for words, term in phrases.items():
            state = 0
            for word in words.split():
                state = self._next[state].setdefault(word, len(self._next))
                if state == len(self._next):
                    self._next.append({})
            self._terms[state] = term
        # For each state, its longest proper ending that is a state, and its longest ending that is a phrase.
        self._fallback = [0] * len(self._next)
        self._phrase = [0] * len(self._next)
        queue = list(self._next[0].values())
        for state in queue:
            self._phrase[state] = state if state in self._terms else self._phrase[self._fallback[state]]
            for word, longer in self._next[state].items():
                self._fallback[longer] = self._step(self._fallback[state], word)
                queue.append(longer)

    def count(self, words: list[str]) -> dict[str, int]:
        starts = self._next[0]
        if self._first_pairs.isdisjoint(pairwise(words)):
            return {}
        ends = []
        state = 0
        for word in words:
            if state or word in starts:
                state = self._step(state, word)
                if self._phrase[state]:
                    ends.append(self._phrase[state])
        counts: dict[str, int] = {}
        for phrase, times in Counter(ends).items() if ends else ():
            while phrase:
                counts[self._terms[phrase]] = counts.get(self._terms[phrase], 0) + times
                phrase = self._phrase[self._fallback[phrase]]
        return counts

    def _step(self, state: int, word: str) -> int:
        while state and word not in self._next[state]:
            state = self._fallback[state]
        return self._next[state].get(word, 0)
