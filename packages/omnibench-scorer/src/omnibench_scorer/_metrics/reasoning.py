"""Telling a model's answer from the reasoning that it wrote inline."""

import re
from collections.abc import Iterator

_NAMES = "think|thinking|thought|reasoning|seed:think"
_OPENS = (
    rf"<(?:{_NAMES})>",
    r"\[THINK\]",
    "◁think▷",
    r"<\|begin_of_thought\|>",
    r"<\|channel\|>analysis<\|message\|>",
)
_CLOSES = (
    rf"</(?:{_NAMES})>",
    r"\[/THINK\]",
    "◁/think▷",
    r"<\|end_of_thought\|>",
    r"<\|channel\|>final<\|message\|>",
)
_TAG_STARTS = "<[◁"  # most outputs have none, and the search is slow
_TAG = re.compile(f"(?P<opens>{'|'.join(_OPENS)})|{'|'.join(_CLOSES)}", re.IGNORECASE)


def answer_text(output: str) -> str:
    """`output` without its reasoning, stripped. It is empty where the model never got past reasoning.

    Reasoning that is never closed runs to the end. A closing tag alone ends reasoning that began with the
    output, as some chat templates put the opening tag in the prompt.
    """
    return "\n".join(output[part] for part in _answer_parts(output)).strip()


def answer_start(output: str) -> int | None:
    """Where the answer begins: 0 unless reasoning comes first, and None where there is no answer."""
    for part in _answer_parts(output):
        if answer := output[part].lstrip():
            return int(part.stop) - len(answer) if part.start else 0
    return None


def opening_tag(prompt: str) -> str:
    """The tag with which a chat template begins the model's reasoning for it. Empty if there is none."""
    ending = prompt.rstrip()[-100:]
    return next((tag[0] for tag in _TAG.finditer(ending) if tag["opens"] and tag.end() == len(ending)), "")


def ends_unopened_reasoning(output: str) -> bool:
    """Whether its first tag is a closing one, as when the chat template has opened the reasoning."""
    return (tag := next(_tags(output), None)) is not None and not tag["opens"]


def without_opening_tag(output: str) -> str:
    tag = _TAG.match(output)
    return output[tag.end() :] if tag and tag["opens"] else output


def has_reasoning_tag(output: str) -> bool:
    return any(_tags(output))


def _tags(output: str) -> Iterator[re.Match[str]]:
    return _TAG.finditer(output) if any(mark in output for mark in _TAG_STARTS) else iter(())


def _answer_parts(output: str) -> list[slice]:
    kept: list[slice] = []
    start: int | None = 0  # None within reasoning
    for tag in _tags(output):
        if start is not None and tag["opens"]:
            kept.append(slice(start, tag.start()))
        elif start is not None:
            kept.clear()
        start = None if tag["opens"] else tag.end()
    return kept if start is None else [*kept, slice(start, len(output))]
