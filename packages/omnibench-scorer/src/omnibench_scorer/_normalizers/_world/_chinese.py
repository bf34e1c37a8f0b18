"""Traditional and simplified Chinese, as one script."""

import re
from collections.abc import Callable
from functools import cache

from opencc import OpenCC

# OpenCC keeps these apart, though each region writes one for the other.
_REGIONAL = {"著": "着", "妳": "你", "牠": "它"}
_HAN = range(0x4E00, 0xA000)


@cache
def simplifier() -> Callable[[str], str]:
    """A function that writes Chinese in simplified characters."""
    convert = OpenCC("t2s").convert
    simple = _simple_characters()
    close_up = re.compile(r" (?<=[\u4e00-\u9fff] )\s*(?=[\u4e00-\u9fff])").sub
    replace_the_rest = re.compile(f"[{''.join(simple)}]").sub

    def simplify(text: str) -> str:
        # Phrases go first, as `回覆` is `回复`. Then each character, so that a wrong neighbour cannot change it.
        try:
            text = convert(close_up("", text) if " " in text else text)
        except UnicodeEncodeError:  # OpenCC takes no lone surrogate
            return simplify(text.encode(errors="replace").decode())
        return replace_the_rest(lambda found: simple[found[0]], text).replace("甚么", "什么")

    return simplify


def _simple_characters() -> dict[str, str]:
    """The simplified form of each character that has one, with the variants of Taiwan and Hong Kong."""
    characters = list(map(chr, _HAN))
    converted = (OpenCC(name).convert(" ".join(characters)).split() for name in ("t2s", "tw2s", "hk2s"))
    table = {}
    for character, simple, taiwan, hong_kong in zip(characters, *converted, strict=True):
        if simple != character:
            table[character] = simple
        elif not character == taiwan == hong_kong and not character.encode("gb2312", "ignore"):
            table[character] = (
                hong_kong if taiwan == character else taiwan
            )  # it is not one of the mainland's own
    return table | _REGIONAL
