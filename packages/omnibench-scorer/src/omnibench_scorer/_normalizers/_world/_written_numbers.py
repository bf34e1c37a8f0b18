"""Numbers in digits, as a region writes them."""

import re
from collections.abc import Collection

from babel import Locale
from babel.numbers import get_decimal_symbol

from .._standard import without_grouping

_MAX_SPACED_GROUPS = 4
_CURRENCY = r"(?:[A-Za-z]{1,2}\$|[$£¥￥\u20a0-\u20bf]|(?i:chf|eur|usd|gbp|rs\.?|rp\.?|fr\.?))"
_HAN_DIGIT = "[〇零一二两三四五六七八九十百点]"
_NUMBER = r"\d+(?:[.,٫٬]\d+)*"


class NumberFormat:
    """Reads the separators of one locale. `scales` are the words, such as `millones`, that belong to a number."""

    def __init__(self, locale: Locale, scales: Collection[str], percent_first: bool) -> None:
        self.decimal_comma = get_decimal_symbol(locale) == ","
        # Mexico and Switzerland write a point, but a model that knows only the language may write a comma.
        self._may_have_comma = self.decimal_comma or get_decimal_symbol(locale.language) == ","
        self._comma_groups = not self.decimal_comma and locale.territory not in ("CH", "LI")
        space = r"\s" if self._may_have_comma else r"\xa0\u2009\u202f"
        self._groups = re.compile(rf"\d(?<![\d.,]\d)(?<!0)\d{{0,2}}(?:[{space}'’٬]\d{{3}}(?!\d))+")
        scale = "|".join(map(re.escape, sorted(scales, key=len, reverse=True))) or "(?!)"
        # In `3 € 50` the sign is already where it is said.
        self._currency_first = re.compile(
            rf"(?<![A-Za-z\d])({_CURRENCY}(?=\d)|(?<!\d\s){_CURRENCY})\s?({_NUMBER}(?:\s?(?i:{scale})(?![^\W\u3000-\ud7af]))?)"
        )
        self._percent_last = (
            re.compile(rf"((?<![\d.,])-?{_NUMBER}|(?<!{_HAN_DIGIT}){_HAN_DIGIT}+)\s?[%％]")
            if percent_first
            else None
        )
        self._has_currency = re.compile(r"[$£¥￥\u20a0-\u20bf]|[fFrRdDpPsS]\.?\s?\d").search

    def in_spoken_order(self, text: str) -> str:
        """The text with each number in one piece, and its sign on the side where it is said: `$5` as `5 $`."""
        text = self._groups.sub(_in_one_piece, text)
        if "٫" in text:
            text = text.replace("٫", "," if self.decimal_comma else ".")
        if self._has_currency(text):
            text = self._currency_first.sub(r"\2 \1 ", text)
        if self._percent_last and ("%" in text or "％" in text):
            text = self._percent_last.sub(r" % \1 ", text)
        return text

    def may_be_time(self, number: str) -> bool:
        """Whether it is like `14.30`, in a language whose decimal mark is the comma."""
        return self._may_have_comma and bool(re.fullmatch(r"([01]?[0-9]|2[0-4])\.[0-5][0-9]", number))

    def plain(self, number: str) -> str:
        """The number with a decimal point and no thousands separators. A list's commas become spaces."""
        grouped = re.fullmatch(r"-?[1-9][0-9]{0,2}(\.[0-9]{3})+(,[0-9]+)?", number)
        if grouped and (self.decimal_comma or grouped[2] or number.count(".") > 1):
            return number.replace(".", "").replace(",", ".")
        ungrouped = without_grouping(number)
        if self._may_have_comma and re.fullmatch("-?[0-9]+,[0-9]+", number):
            return ungrouped if self._comma_groups and " " not in ungrouped else number.replace(",", ".")
        return ungrouped


def _in_one_piece(number: re.Match[str]) -> str:
    """`12 000` as `12000`. A longer row of groups is a list or a loop."""
    groups = re.split(r"\D", number[0])
    return "".join(groups) if len(groups) <= _MAX_SPACED_GROUPS else number[0]
