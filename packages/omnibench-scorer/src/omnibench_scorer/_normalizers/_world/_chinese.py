"""Traditional and simplified Chinese, as one script."""

import re

from opencc import OpenCC

from .._memo import Memo

# OpenCC keeps these apart, though each region writes one for the other.
_REGIONAL = {"著": "着", "妳": "你", "牠": "它"}


class Simplifier:
    """Writes Chinese in simplified characters."""

    def __init__(self) -> None:
        self._convert, *self._convert_regional = (OpenCC(name).convert for name in ("t2s", "tw2s", "hk2s"))
        self._characters: Memo[int, str] = Memo(lambda code: self._simplify_character(chr(code)))
        self._close_up = re.compile(r" (?<=[\u4e00-\u9fff] )\s*(?=[\u4e00-\u9fff])").sub

    def simplify(self, text: str) -> str:
        """Phrases go first, as `回覆` is `回复`. Then each character, so that a wrong neighbour cannot change it."""
        text = self._close_up("", text).encode(errors="replace").decode()  # OpenCC takes no lone surrogate
        converted: str = self._convert(text)
        return converted.translate(self._characters).replace("甚么", "什么")

    def _simplify_character(self, character: str) -> str:
        simple: str = self._convert(character)
        for convert in self._convert_regional:
            if not simple.encode(
                "gb2312", "ignore"
            ):  # the mainland's own characters are no regional variants
                simple = convert(simple)
        return _REGIONAL.get(simple, simple)
