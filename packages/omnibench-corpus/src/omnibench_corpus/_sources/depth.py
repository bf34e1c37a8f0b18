"""Prompts of doubling lengths, each asking for one fact that lies at a known depth."""

import hashlib
import itertools
import re

from .._entries import Prompt
from .._listing import Listing, Request, generation_task
from .filler import filled_to

TASK = "textgen.depth.en.v1"

# Each is a little under a power of two, so that a context of that size has room for the output too.
_TOKENS = (250, 500, 1000, 2000, 4000, 8000, 16000, 32000)
_CHARS_PER_TOKEN = 4.45
# Each depth, in percent, has its own lock. An answer repeats the long name, which gives the decode rate more tokens.
_LOCKS = {
    10: "green safe in the back room of the harbour office",
    30: "wine cellar under the kitchen of the white house",
    50: "garden gate at the far end of the apple orchard",
    70: "stone tower on the hill above the fish market",
    90: "small workshop behind the bakery on the main square",
}
# No two prompts start alike, so that none finds another's beginning in a cache.
_KEEPERS = (
    "Ada Boris Chen Dara Elif Femi Greta Hugo Ines Jonas Kiran Lena Mateo Nadia Omar Priya Quinn Rosa Sami Tomas "
    "Uma Vera Wen Xavier Yara Zeno Amir Bea Carlos Dmitri Emma Farid Gwen Hana Ivan Jade Kofi Luis Mei Noor"
)


def list_depth(request: Request) -> Listing:
    """The lengths take turns, so that a machine that heats up slows all of them alike."""
    plan = zip(_KEEPERS.split(), itertools.product(_LOCKS, _TOKENS), strict=True)
    prompts = [_prompt(keeper, depth, tokens) for keeper, (depth, tokens) in plan]
    task = generation_task(TASK, "en", shared_prefix=False, max_tokens=64)
    return Listing(task=task, entries=prompts, kind="answer", match="contains", remakeable=True)


def _prompt(keeper: str, depth: int, tokens: int) -> Prompt:
    name, lock = f"depth-{depth}-tokens-{tokens:05}", _LOCKS[depth]
    code = str(10_000 + int.from_bytes(hashlib.sha256(name.encode()).digest()) % 90_000)
    fact = f" The secret code of the {lock} is {code}."
    question = (
        f"\n\nQuestion: What is the secret code of the {lock}?\n"
        "Answer in one full sentence, using the text above."
    )
    diary = filled_to(f"{keeper} kept this diary.", round(tokens * _CHARS_PER_TOKEN) - len(fact + question))
    sentence_ends = (found.end() for found in re.finditer(r"\.", diary))
    place = min(sentence_ends, key=lambda end: abs(end - len(diary) * depth / 100))
    text = diary[:place] + fact + diary[place:] + question
    return Prompt(id=name, prompt=text, answers=[code], tags={"depth": f"{depth}%"})
