"""Telling a model's answer from the reasoning that it wrote inline."""

import re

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
_TAG = re.compile(f"(?P<opens>{'|'.join(_OPENS)})|{'|'.join(_CLOSES)}", re.IGNORECASE)


def answer_text(output: str) -> str:
    """`output` without its reasoning, stripped. It is empty where the model never got past reasoning.

    Reasoning that is never closed runs to the end. A closing tag alone ends reasoning that began with the
    output, as some chat templates put the opening tag in the prompt.
    """
    kept: list[str] = []
    start: int | None = 0  # None within reasoning
    for tag in _TAG.finditer(output):
        if start is not None and tag["opens"]:
            kept.append(output[start : tag.start()])
        elif start is not None:
            kept.clear()
        start = None if tag["opens"] else tag.end()
    if start is not None:
        kept.append(output[start:])
    return "\n".join(kept).strip()
