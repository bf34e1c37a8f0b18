"""Samples of text generation: a plain prompt, or the messages of a chat."""

from collections.abc import Sequence

from ._errors import InputError
from ._generated.manifest_schema import Message, PromptInput
from ._identity import canonical_json, sha256

LOAD_TASK = "textgen.load.en.v1"
"""Its outputs are to be as long as their limit, where an engine can be told so."""


def prompt_input(
    id: str,
    content: str | Sequence[Message],
    *,
    max_tokens: int | None = None,
    prefix_group: str | None = None,
    tags: dict[str, str] | None = None,
) -> PromptInput:
    """The sample that holds a prompt or a chat, with its digest."""
    prompt, messages = (content, None) if isinstance(content, str) else (None, list(content))
    return PromptInput(
        id=id,
        prompt=prompt,
        messages=messages,
        max_tokens=max_tokens,
        sha256=_digest(prompt, messages, max_tokens),
        prefix_group=prefix_group,
        tags=tags,
    )


def prompt_text(sample: PromptInput) -> str:
    """All the text that the model reads: the prompt, or the messages' contents, each on a new line."""
    return sample.prompt or "\n".join(message.content for message in sample.messages or ())


def check_prompt(sample: PromptInput) -> None:
    """Raise unless the prompt is the one that its digest, and so the dataset's id, stands for."""
    if _digest(sample.prompt, sample.messages, sample.max_tokens) != sample.sha256:
        raise InputError("The prompt does not match its digest. Prepare the dataset again.")


def _digest(prompt: str | None, messages: list[Message] | None, max_tokens: int | None) -> str:
    if prompt is not None and messages is None and max_tokens is None:
        return sha256(prompt.encode())
    return sha256(canonical_json({"max_tokens": max_tokens, "messages": messages, "prompt": prompt}))
