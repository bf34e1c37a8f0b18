"""A chat as OpenAI's `messages` or ShareGPT's `conversations` hold it."""

from collections import Counter
from typing import Any, Literal

from omnibench_spec import InputError, Message
from omnibench_spec.limits import MAX_MESSAGES

from .._readers.text import shown

_ROLES: dict[str, Literal["system", "user", "assistant"]] = {
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "gpt", "chatgpt", "bing", "bard", "model"), "assistant"),
}
_FORM = 'Write a chat as in [{"role": "user", "content": "Hi"}].'


def read_chat(turns: object, left_out: Counter[str]) -> list[Message]:
    """The turns up to the user's last one, which the model is to answer. `left_out` counts what is dropped."""
    if not isinstance(turns, list) or not all(isinstance(turn, dict) for turn in turns):
        raise InputError(f"the chat is not a list of messages. {_FORM}")
    if len(turns) > MAX_MESSAGES:
        raise InputError(f"the chat has more than the limit of {MAX_MESSAGES:,} messages. Shorten it.")
    messages = [_message(turn, left_out) for turn in turns]
    end = max((place for place, turn in enumerate(messages, 1) if turn.role == "user"), default=0)
    if 0 < end < len(messages):
        left_out["what follows the user's last turn"] += 1
    return messages[:end]


def _message(turn: dict[str, Any], left_out: Counter[str]) -> Message:
    # Parquet gives every message all the keys that any of them has.
    fields = {key: value for key, value in turn.items() if value not in (None, [])}
    role = fields.pop("role" if "role" in fields else "from", None)
    content = fields.pop("content" if "content" in fields else "value", None)
    if not isinstance(role, str):
        raise InputError(f"a message has no role. {_FORM}")
    if (known := _ROLES.get(role.strip().lower())) is None or fields.keys() & {"tool_calls", "function_call"}:
        raise InputError(
            f"a message of {shown(role)} is not plain text from the system, the user or the assistant. "
            "Tool calls cannot be sent: remove the row, or write them as text."
        )
    left_out.update(f"the key {shown(str(key))} of a message" for key in fields)
    return Message(role=known, content=_text(content))


def _text(content: object) -> str:
    parts = content if isinstance(content, list) else [{"text": content}]
    texts = [part.get("text") if isinstance(part, dict) else part for part in parts]
    if not all(isinstance(text, str) for text in texts):
        raise InputError(
            "a message has no text, or holds an image or sound. Only text can be sent: remove the row."
        )
    return "\n".join(map(str, texts))
