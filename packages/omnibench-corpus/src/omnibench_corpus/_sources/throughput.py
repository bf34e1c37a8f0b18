"""Unrelated prompts at several lengths, each asking for more text than `max_tokens` allows."""

import hashlib
import itertools

from .._entries import Prompt
from .._listing import Listing, Request, generation_task

TASK = "textgen.throughput.en.v1"

# Results group prompts by the power of two below their characters. A prompt passes its target by less
# than one sentence, which leaves it well inside its group.
_TARGET_CHARS = (320, 1400, 2900, 6500)
_INSTRUCTION = (
    "\n\nWrite a long, detailed story of at least 800 words about these people and what they did next."
)

# No two start with the same word, so that no prompt finds another's beginning in a cache.
_OPENINGS = (
    "Snow closed the mountain pass for a month, and the inn kept a diary.",
    "Fishermen on the northern quay wrote down all that happened that season.",
    "During the long drought, the clerk of the village made these notes.",
    "Rehearsals at the old theatre went badly, as the prompter's book shows.",
    "Nobody expected the canal to reopen, but the lock keeper kept a record.",
    "Twelve wagons set out across the plain, and the cook described the journey.",
    "After the flood, the staff of the museum listed each day's work.",
    "Lighthouse records from that stormy autumn are still easy to read.",
    "Building the new school took a year, according to the foreman's notebook.",
    "When the circus wintered by the river, its manager wrote every evening.",
    "Miners in the eastern hills left this account of their last summer.",
    "Our island had no telephone then, so news was pinned to a door.",
    "Gardeners at the great house noted every task, however small.",
    "Before the railway came, the coach station kept a book of events.",
    "Students restoring the windmill took turns to write up their progress.",
    "Market days were busy that spring, if the warden's papers are right.",
)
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


def list_throughput(request: Request) -> Listing:
    """The lengths take turns, so that a machine that heats up slows all of them alike."""
    prompts = [
        Prompt(id=f"prompt-{number:02d}", prompt=_prompt(opening, chars))
        for number, (opening, chars) in enumerate(zip(_OPENINGS, itertools.cycle(_TARGET_CHARS)), 1)
    ]
    task = generation_task(TASK, "en", shared_prefix=False, max_tokens=128)
    return Listing(task=task, entries=prompts, kind="none", remakeable=True)


def _prompt(opening: str, chars: int) -> str:
    text = opening
    while len(text) + len(_INSTRUCTION) < chars:
        # A digest, unlike the random module, is promised to be the same in every Python.
        draws = hashlib.sha256(text.encode()).digest()
        when, *rest = (part[draw % len(part)] for part, draw in zip(_PARTS, draws, strict=False))
        text += f" {when}, {' '.join(rest)}."
    return text + _INSTRUCTION
