"""As many prompts as a load needs, all of one length. No two start alike, so none finds another in a cache."""

import hashlib

from omnibench_spec import LOAD_TASK, InputError

from .._entries import Prompt
from .._listing import Listing, Request, generation_task
from .filler import filled_to
from .throughput import INSTRUCTION

_PROMPTS, _WORDS = 200, 150
_WORD_RANGE = range(30, 100_001)
_MOST_CHARS_A_WORD = 7
_MOST_PROMPTS, _MOST_WORDS_IN_ALL = 999_999, 10**8


def list_load_prompts(request: Request) -> Listing:
    """A higher `--limit` only adds prompts. Another seed gives other prompts, with other ids."""
    count, seed = request.limit or _PROMPTS, request.seed or 0
    words = _WORDS if request.prompt_words is None else request.prompt_words
    if type(words) is not int or words not in _WORD_RANGE:
        raise InputError(f"--prompt-words is {words!r}. Give {_WORD_RANGE[0]} to {_WORD_RANGE[-1]:,}.")
    if type(seed) is not int or not 0 <= seed < 2**53:
        raise InputError(f"--seed is {seed!r}. Give a whole number from 0 to 2**53.")
    if count > _MOST_PROMPTS or count * words > _MOST_WORDS_IN_ALL:
        raise InputError(
            f"{LOAD_TASK} makes at most {_MOST_PROMPTS:,} prompts and {_MOST_WORDS_IN_ALL:,} words. Ask for fewer."
        )
    ids = (f"{seed}-{number:06d}" for number in range(1, count + 1))
    prompts = [Prompt(id=name, prompt=_prompt(name, words)) for name in ids]
    task = generation_task(LOAD_TASK, "en", shared_prefix=False, max_tokens=128)
    return Listing(task=task, entries=prompts, kind="none", remakeable=True)


def _prompt(name: str, words: int) -> str:
    """It has just that many words, so its last sentence may be cut short."""
    opening = (
        f"{int.from_bytes(hashlib.sha256(name.encode()).digest()[:5]):013d} is the number of this diary."
    )
    diary = filled_to(opening, words * _MOST_CHARS_A_WORD).split()[: words - len(INSTRUCTION.split())]
    return " ".join(diary).rstrip(".,") + "." + INSTRUCTION
