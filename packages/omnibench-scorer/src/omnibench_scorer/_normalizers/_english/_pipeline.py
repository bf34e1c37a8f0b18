"""`standard` for English: the rules in order.

1. Tags are dropped, and an ending that was written apart (`it 's`) goes back on its word.
2. Each token is read alone: `_tokens`.
3. Words such as `it's` and `St` are read by their neighbours: `_neighbours`.
4. Each run of number words, units and signs is read as a whole: `_runs`.

Most tokens are one plain word, which steps 3 and 4 leave alone, so those steps see only the stretches
between plain words. Each token and each stretch is read once and then remembered.
"""

import re
from collections.abc import Sequence

from .._joins import JoinRule
from .._memo import Memo
from .._standard import STANDARD_ID
from .._tags import drop_tags
from .._tokenized import Tokenized
from .._unicode import join_spaced
from ._neighbours import WORDS_AFTER, read_by_neighbours, rule_for
from ._runs import LINKING_WORDS, is_run_word, read_runs
from ._spoken_pieces import digits_of
from ._tokens import TokenReader

# A word takes one ending, so that a loop of endings does not become one word.
_DETACHED_ENDING = r"(?i) (?<!'[sdmt] )(?<!'(?:ll|re|ve) )(?=(?:'(?:s|d|m|t|ll|re|ve)|n't)(?![\w'-]))"

_IN_A_STRETCH = LINKING_WORDS | {""}


class EnglishNormalizer:
    """Ignores differences of writing, never of meaning."""

    id = STANDARD_ID
    characters = staticmethod(join_spaced)

    def __init__(self) -> None:
        self.joins = JoinRule("en", digits_of)
        self._tokens = TokenReader()
        self._token = Memo(self._tokens.read).__getitem__
        self._plain_word = Memo(self._as_plain_word).__getitem__
        self._stretch = Memo(self._read_alone).__getitem__
        self._runs = Memo(read_runs).__getitem__

    def words(self, text: str) -> list[str]:
        text = drop_tags(text)
        return self._read(text, text.split())

    def words_of_each(self, texts: Tokenized) -> list[Sequence[str]]:
        return list(map(self._read, texts.untagged, texts.tokens))

    def _read(self, text: str, tokens: list[str]) -> list[str]:
        """The words of a text without tags, which is already split into `tokens`."""
        if "’" in text:
            text = text.replace("’", "'")
            tokens = text.split()
        if "'" in text and (" '" in text or " n't" in text):
            tokens = re.sub(_DETACHED_ENDING, "", text).split()
        words = [*map(self._plain_word, tokens), ""]  # the last stops the search for a stretch
        done, last = 0, len(tokens)
        lost = 0  # how far `words` is behind `tokens`, as each stretch is replaced by its reading
        while (start := words.index("", done)) < last:
            end = start + 1
            while start > done and words[start - 1] in LINKING_WORDS:
                start -= 1
            while end < last and words[end] in _IN_A_STRETCH:
                end += 1
            if end == start + 1:
                read, is_final = self._stretch(tokens[start + lost])
            else:
                read, is_final = self._stretch(" ".join(tokens[start + lost : end + lost]))
            if not is_final:
                before, after = words[start - 1] if start else "", words[end : end + WORDS_AFTER]
                if not all(after):  # a filler is no word, so look further
                    after = self._words_of(tokens[end + lost : end + lost + 2 * WORDS_AFTER])
                read = self._runs(read_by_neighbours(before, read, after))
            words[start:end] = read
            done = start + len(read)
            if done != end:
                lost, last = lost + end - done, last - end + done
        words.pop()
        return words

    def _as_plain_word(self, token: str) -> str:
        """The token's word, or an empty string unless it has just one, which starts no stretch."""
        if word := self._tokens.ordinary_word(token):
            return word
        words = self._token(token)
        if len(words) != 1 or rule_for(word := words[0]):
            return ""
        return word if word in LINKING_WORDS or not is_run_word(word) else ""

    def _read_alone(self, stretch: str) -> tuple[list[str], bool]:
        """The words of a stretch, and whether they are final. If not, they depend on its neighbours."""
        words = self._words_of(stretch.split())
        return (words, False) if any(map(rule_for, words)) else (self._runs(" ".join(words)), True)

    def _words_of(self, tokens: list[str]) -> list[str]:
        return [word for token in tokens for word in self._token(token)]
