"""Keeping what users wrote from steering a terminal or a page."""

# Controls, line separators, and the marks that reorder the rest of a line.
_UNSAFE = [*range(0x20), *range(0x7F, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A)]
_VISIBLE = {code: repr(chr(code))[1:-1] for code in _UNSAFE}


def plain(text: str, most: int | None = None) -> str:
    """`text` on one line with its control characters spelled out, cut to `most` characters."""
    if most is not None and len(text) > most:
        text = text[: most - 1] + "…"
    return text if text.isprintable() else text.translate(_VISIBLE)
