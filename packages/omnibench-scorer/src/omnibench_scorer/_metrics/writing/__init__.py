"""Punctuation and casing: how the words are written, as WER is about which they are."""

from .codes import Coder
from .counts import WritingCounts, WritingTally, casing_block, count_writing, per_sample, punctuation_block
from .style import Style, spread, style_of

__all__ = [
    "Coder",
    "Style",
    "WritingCounts",
    "WritingTally",
    "casing_block",
    "count_writing",
    "per_sample",
    "punctuation_block",
    "spread",
    "style_of",
]
