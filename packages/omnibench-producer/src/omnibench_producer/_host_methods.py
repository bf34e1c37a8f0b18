"""Finding the methods that a run calls on its host, and refusing a host that lacks them."""

import contextlib
import inspect
from typing import Any

from omnibench_spec import InputError, Manifest, RunProfile

from ._seams import is_async
from ._text_calls import prompt_or_chat, text_methods

_ARGUMENTS = {
    "transcribe": ("audio", "language", "task"),
    "open_stream": ("language", "task"),
    "generate": ("prompt", "task"),
    "chat": ("messages", "task"),
}


def host_methods(host: object, manifest: Manifest, profile: RunProfile, awaits: bool) -> tuple[Any, Any]:
    """The host's method for this task, and its `reset_cache`, which a recognizer may lack."""
    is_text = manifest.task.modality == "textgen"
    mains = text_methods(manifest.samples) if is_text else ["transcribe"]
    if profile.stream and callable(getattr(host, "open_stream", None)):
        mains = ["open_stream"]
    for name in [*mains, "reset_cache"] if is_text or profile.all_cold else mains:
        if not callable(getattr(host, name, None)):
            advice = (
                " A ready adapter has it only for a model with a chat template." if name == "chat" else ""
            )
            raise InputError(
                f"{manifest.task.id} needs a host with a {name} method; {type(host).__name__} has none. "
                f"Add {name}({', '.join(('self', *_ARGUMENTS.get(name, ())))}).{advice}"
            )
    if not awaits and is_async(host):
        raise InputError("The host is async. Use `await producer.arun(...)`.")
    for name in mains:
        _check_signature(host, name)
    return prompt_or_chat(host) if mains[1:] else getattr(host, mains[0]), getattr(host, "reset_cache", None)


def _check_signature(host: object, name: str) -> None:
    try:
        with contextlib.suppress(ValueError):  # an extension's method may not tell
            inspect.signature(getattr(host, name), follow_wrapped=False).bind(*_ARGUMENTS[name])
    except TypeError:
        fix = "Pass an instance, not the class." if isinstance(host, type) else "They are passed by position."
        raise InputError(f"The host's {name} must take ({', '.join(_ARGUMENTS[name])}). {fix}") from None
