"""How a host is to be run, checked before any model loads."""

import os
from typing import Annotated, Any, TypeAlias

import msgspec
from msgspec import Meta, Struct

from omnibench_producer import (
    AsyncChatGenerator,
    AsyncGenerator,
    AsyncStreamingTranscriber,
    AsyncTranscriber,
    ChatGenerator,
    Generator,
    StreamingTranscriber,
    Transcriber,
    checked_load,
    checked_shard,
)
from omnibench_spec import Hardware, InputError, Load, checked_label

from .._sharing import addresses_in

Host: TypeAlias = (
    StreamingTranscriber
    | AsyncStreamingTranscriber
    | Transcriber
    | Generator
    | ChatGenerator
    | AsyncTranscriber
    | AsyncGenerator
    | AsyncChatGenerator
)


class Plan(Struct, frozen=True, kw_only=True):
    """`adapter` is a ready one's name, a `module:factory`, or the class name of a host object.

    `python` is the interpreter of the child process, where it is not this one's. `url` is a host object's own.
    """

    adapter: str
    model: str | None = None
    backend: str | None = None
    settings: dict[str, Any] = {}
    hardware: dict[str, Any] = {}
    label: str | None = None
    warmup: Annotated[int, Meta(ge=0)] = 1
    all_cold: bool = False
    stream: bool = False
    fast_forward: bool = False
    timeout: Annotated[float, Meta(gt=0)] | None = None
    shard: tuple[int, int] | None = None
    concurrency: int | None = None
    rate: float | None = None
    unseen_prompts: bool = False
    resume: bool = False
    retry_errors: bool = False
    python: str | None = None
    url: str | None = None

    @property
    def load(self) -> Load | None:
        return checked_load(self.concurrency, self.rate)

    @property
    def addresses(self) -> list[str]:
        return addresses_in({"settings": self.settings, "url": self.url})


def make_plan(adapter: str | Host, **fields: object) -> Plan:
    """A plan from a caller's arguments. The producer refuses much of this too, but only once a model has loaded."""
    name = adapter if isinstance(adapter, str) else type(adapter).__name__
    fields = {key: value for key, value in fields.items() if value is not None}
    if isinstance(url := getattr(adapter, "url", None), str):
        fields["url"] = url
    try:
        plan = msgspec.convert(msgspec.to_builtins({"adapter": name, **fields}, enc_hook=_plain), Plan)
        msgspec.json.encode(plan)
    except UnicodeEncodeError:
        raise InputError(
            "A flag or a path holds bytes that are not UTF-8. Type it again, or rename it."
        ) from None
    except (TypeError, msgspec.ValidationError) as error:
        raise InputError(f"An argument is not valid: {error}.") from None
    checked_label(plan.label)
    if plan.model is not None and "model" in plan.settings:
        raise InputError("--model and --set model= say the same thing. Give only --model.")
    checked_shard(plan.shard)
    if not plan.load and plan.timeout and not isinstance(adapter, str):
        raise InputError(
            "A host object runs in this process, where no timeout can stop it. Give module:factory."
        )
    _check_hardware(plan.hardware)
    return plan


def _plain(value: Any) -> object:
    """Paths, and numpy's values, are welcome as settings."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} is not a JSON value")


def _check_hardware(hardware: dict[str, Any]) -> None:
    for key in ("mem_gb", "cores"):
        if isinstance(hardware.get(key), str):
            raise InputError(f"--hardware {key} takes a bare number, as in {key}=16.")
    if unknown := hardware.keys() - Hardware.__struct_fields__:
        raise InputError(
            f"--hardware has no key {min(unknown)!r}. It takes {', '.join(Hardware.__struct_fields__)}."
        )
