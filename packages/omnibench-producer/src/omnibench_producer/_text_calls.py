"""What a text host is handed: a plain prompt goes to `generate`, and a chat's messages to `chat`."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace

from omnibench_spec import Input, PromptInput, Task, check_prompt

from ._seams import ChatMessage

WARMUP_PROMPT = "Warm-up: name three colours of the rainbow."


def text_methods(samples: Sequence[Input]) -> list[str]:
    """The names of the methods that these samples need."""
    return sorted({"chat" if s.messages else "generate" for s in samples if isinstance(s, PromptInput)})


def prompt_or_chat(host: Any) -> Callable[[object, Task], Any]:
    """One method, for a dataset that holds both."""
    return lambda content, task: (host.generate if isinstance(content, str) else host.chat)(content, task)


def text_arguments(sample: PromptInput, task: Task) -> tuple[str | list[ChatMessage], Task]:
    check_prompt(sample)
    task = task if sample.max_tokens is None else replace(task, max_tokens=sample.max_tokens)
    if sample.prompt is not None:
        return sample.prompt, task
    return [ChatMessage(role=m.role, content=m.content) for m in sample.messages or ()], task


def warm_up_arguments(sample: PromptInput, task: Task) -> tuple[str | list[ChatMessage], Task]:
    """A prompt outside the dataset, for the method that `sample` goes to."""
    return [ChatMessage(role="user", content=WARMUP_PROMPT)] if sample.messages else WARMUP_PROMPT, task


def primers(samples: Sequence[Input], succeeded: Callable[[str], bool]) -> dict[str, PromptInput]:
    """For each sample that a resume may begin with, the last finished one of its prefix group.

    Running that again, unrecorded, fills the new process's cache as it was.
    """
    found: dict[str, PromptInput] = {}
    last = None
    for sample in samples:
        if not isinstance(sample, PromptInput):
            break
        if succeeded(sample.id):
            last = sample
        elif last and last.prefix_group == sample.prefix_group:
            found[sample.id] = last
    return found
