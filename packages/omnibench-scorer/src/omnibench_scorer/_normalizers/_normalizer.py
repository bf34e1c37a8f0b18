"""A normalizer: rules that read one text, and what is forgiven between two."""

from collections.abc import Callable, Sequence
from typing import Protocol

from ._english import is_number_word
from ._equivalents import merge_groups
from ._joins import JoinRule, digits_as_written
from ._languages import primary_language
from ._memo import Memo
from ._phrases import PhraseFinder
from ._respacing import Respacer
from ._tokenized import Tokenized


class TextRules(Protocol):
    """What each entry of `NORMALIZERS` makes."""

    @property
    def id(self) -> str:
        """The name and version. Any change of output is a new version."""

    @property
    def joins(self) -> JoinRule | None:
        """The rule that forgives differences of spacing, or None if they are errors."""

    def words(self, text: str) -> list[str]:
        """The words that WER is taken over, in a new list. No text raises, and no words are joined."""

    def characters(self, words: Sequence[str]) -> str:
        """The string that CER is taken over, from the result of `words` or `respace`."""


class Normalizer:
    """Turns texts into what is compared. It owns its caches: make one per scoring call and thread.

    `id`, `words` and `characters` are those of its `TextRules`. `align`, `respace` and `pieces` are a `Respacer`'s.
    """

    def __init__(
        self, rules_for: Callable[[str], TextRules], language: str, equivalents: Sequence[Sequence[str]] = ()
    ) -> None:
        rules = rules_for(language)
        self.language, self._rules = language, rules
        self._others = Memo(lambda other: Normalizer(rules_for, other, equivalents))
        self.id, self.words, self.characters = rules.id, rules.words, rules.characters
        self.equivalents = merge_groups(equivalents, rules.words)
        self._joins, self._is_english = rules.joins, primary_language(language) == "en"
        finder = self.phrase_finder() if self.equivalents else None
        if finder:
            for group in self.equivalents:
                for member in group:
                    finder.add(group[0], rules.words(member))
        respacer = Respacer(rules.joins, finder)
        self.align, self.respace, self.pieces = respacer.align, respacer.respace, respacer.pieces

    def in_language(self, language: str | None) -> "Normalizer":
        """The same normalizer for a sample's own language, if it has one."""
        return self._others[language] if language else self

    def words_of_each(self, texts: Tokenized) -> list[Sequence[str]]:
        """The words of many texts. Rules may have a quicker way to them than `words`, under this name."""
        in_bulk = getattr(self._rules, "words_of_each", None)
        return in_bulk(texts) if in_bulk else list(map(self.words, texts.texts))

    def is_number(self, word: str) -> bool:
        """Whether a normalized word is a number. Outside English, only `standard` knows number words."""
        if self._is_english:
            return is_number_word(word)
        return self._joins.is_number(word) if self._joins else bool(digits_as_written(word))

    def phrase_finder(self) -> PhraseFinder:
        """An empty finder of phrases among normalized words, which forgives spacing as `respace` does."""
        respace = Respacer(self._joins).respace
        if self._joins:
            return PhraseFinder(self._joins.spelling, respace, self._joins.is_inside_number)
        return PhraseFinder(str, respace)
