"""What `standard` shares between English, in `_english`, and the other languages, in `_world`."""

import re

STANDARD_ID = "standard.v2"


def without_grouping(number: str) -> str:
    """`12,000` and `1,20,000` without their commas; `1,2,3` with spaces for them."""
    if "," not in number:
        return number
    grouped = re.fullmatch(r"-?[1-9][0-9]{0,2}(,[0-9]{2})*(,[0-9]{3})+(\.[0-9]+)?", number)
    return number.replace(",", "" if grouped else " ")
