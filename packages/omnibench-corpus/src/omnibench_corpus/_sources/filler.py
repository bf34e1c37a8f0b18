"""Made-up diary entries, for prompts of any length."""

import hashlib

_PARTS = (
    ("At dawn", "Before noon", "Later that day", "The next morning", "Toward evening", "A week later",
     "During the night", "After supper", "On the third day", "In the afternoon", "Soon afterwards"),
    ("the carpenter", "a young nurse", "the oldest guide", "two brothers", "a tired clerk", "the new cook",
     "a passing trader", "the night guard", "a retired sailor", "the teacher", "three children"),
    ("repaired", "carried away", "measured", "painted", "searched for", "borrowed", "cleaned", "sold",
     "uncovered", "made a drawing of", "argued about", "locked up", "brought back"),
    ("a broken ladder", "the iron stove", "an old map", "the spare lamp", "a box of letters", "the big clock",
     "a coil of rope", "the water barrel", "a wooden chest", "the brass bell", "a torn sail", "the best saw"),
    ("while the others slept", "in spite of the wind", "and told no one", "as the rain began",
     "with a good deal of help", "before the light failed", "for the second time", "to settle a bet",
     "and was late for dinner", "because no one else would", "as had been agreed"),
)  # fmt: skip


def filled_to(opening: str, chars: int) -> str:
    """`opening`, and sentences after it until there are `chars` characters. Another opening gives other sentences."""
    # A digest, unlike the random module, is promised to be the same in every Python.
    pieces, length, digest = [opening], len(opening), hashlib.sha256(opening.encode())
    while length < chars:
        when, *rest = (part[draw % len(part)] for part, draw in zip(_PARTS, digest.digest(), strict=False))
        pieces.append(f" {when}, {' '.join(rest)}.")
        length += len(pieces[-1])
        digest.update(pieces[-1].encode())
    return "".join(pieces)
