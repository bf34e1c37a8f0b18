"""Unrelated prompts at several lengths, each asking for more text than `max_tokens` allows."""

import itertools

from .._entries import Prompt
from .._listing import Listing, Request, generation_task
from .filler import filled_to

TASK = "textgen.throughput.en.v1"

# Results group prompts by their characters. A prompt passes its target by less than one sentence, which
# leaves it inside its group.
_TARGET_CHARS = (320, 1400, 2900, 6500)
INSTRUCTION = (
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


def list_throughput(request: Request) -> Listing:
    """The lengths take turns, so that a machine that heats up slows all of them alike."""
    prompts = [
        Prompt(id=f"prompt-{number:02d}", prompt=filled_to(opening, chars - len(INSTRUCTION)) + INSTRUCTION)
        for number, (opening, chars) in enumerate(zip(_OPENINGS, itertools.cycle(_TARGET_CHARS)), 1)
    ]
    task = generation_task(TASK, "en", shared_prefix=False, max_tokens=128)
    return Listing(task=task, entries=prompts, kind="none", remakeable=True)
