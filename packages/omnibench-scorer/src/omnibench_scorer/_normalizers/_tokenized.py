"""Texts that are split once, for everything that reads them token by token."""

from functools import cached_property

from ._tags import drop_tags


class Tokenized:
    """Some `texts`. Each view of them is made when it is first asked for."""

    def __init__(self, texts: list[str]) -> None:
        self.texts = texts

    @cached_property
    def untagged(self) -> list[str]:
        return list(map(drop_tags, self.texts))

    @cached_property
    def tokens(self) -> list[list[str]]:
        """What stands between the spaces of each untagged text."""
        return list(map(str.split, self.untagged))
