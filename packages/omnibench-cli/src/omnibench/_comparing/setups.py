"""From what a caller wants to vary to a list of named set-ups."""

import itertools
import math
import os
import re
import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from omnibench_corpus import Encoding, read_text
from omnibench_spec import InputError

from .._content import existing_path
from .._inputs import StrPath
from .._sharing import addresses_in, label_of

MOST_SETUPS = 64
_OWN_FIELDS = ("adapter", "model", "stream")
_EXAMPLE = (
    "Write a [[setups]] table for each, with any of label, adapter, model, backend, python, stream, settings and "
    "hardware."
)


class Setup(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One way to run a model. What it leaves out is as given to `compare`, and its settings add to those.

    `python` is an interpreter that has this release of omnibench, for comparing two builds of a library.
    """

    label: str | None = None
    adapter: str | None = None
    model: str | None = None
    backend: str | None = None
    python: str | None = None
    stream: bool | None = None
    settings: dict[str, Any] = {}
    hardware: dict[str, Any] = {}


class _SetupsFile(Struct, forbid_unknown_fields=True):
    setups: list[Setup]


def list_setups(
    base: Setup,
    setups: StrPath | Sequence[Setup | Mapping[str, Any]] | None,
    vary: Mapping[str, Sequence[object]],
    encoding: Encoding,
) -> list[Setup]:
    """Each of `setups` with each combination of `vary`, the last key changing fastest. Each has a label of its own."""
    for key, values in vary.items():
        if isinstance(values, str | bytes | Mapping) or not isinstance(values, Sequence) or not values:
            raise InputError(f"--vary {key} needs a list of values, as in --vary beam_size=1,5.")
    listed = [Setup()] if setups is None else _read(setups, encoding)
    count = len(listed) * math.prod(map(len, vary.values()))
    if not 2 <= count <= MOST_SETUPS:
        raise InputError(
            f"There {'is 1 set-up' if count == 1 else f'are {count:,} set-ups'}, and `compare` takes 2 to {MOST_SETUPS}. "
            "Give --vary KEY=V1,V2 or --setups FILE."
        )
    made = []
    for number, setup in enumerate(listed, 1):
        name = (
            ""
            if setups is None
            else setup.label or _describe(_own_choices(setup), number) or f"set-up {number}"
        )
        for choice in itertools.product(*map(enumerate, vary.values())):
            varied = [
                _describe({key: value}, place + 1) for key, (place, value) in zip(vary, choice, strict=True)
            ]
            chosen = {key: value for key, (_, value) in zip(vary, choice, strict=True)}
            made.append(
                replace(_combined(base, setup, chosen), label=", ".join(filter(None, [name, *varied])))
            )
    return _told_apart(made)


def folder_name(number: int, label: str) -> str:
    return f"{number}-{re.sub(r'[^A-Za-z0-9._]+', '-', label)[:60]}".rstrip("-.").replace("--", "-")


def _read(setups: StrPath | Sequence[Setup | Mapping[str, Any]], encoding: Encoding) -> list[Setup]:
    if not isinstance(setups, str | os.PathLike):
        try:
            return [each if isinstance(each, Setup) else Setup(**each) for each in setups]
        except TypeError as error:
            raise InputError(f"A set-up is not valid: {error}. Give each as a dict or a Setup.") from None
    try:
        listed = msgspec.convert(tomllib.loads(read_text(setups, encoding)), _SetupsFile).setups
    except (tomllib.TOMLDecodeError, msgspec.ValidationError, RecursionError) as error:
        raise InputError(f"{setups}: {error}. {_EXAMPLE}") from None
    return [replace(setup, python=_interpreter(setup.python, Path(setups).parent)) for setup in listed]


def _interpreter(python: str | None, folder: Path) -> str | None:
    """A relative path is from the file's folder. Links are not followed, as that would leave a virtual environment."""
    if python is None or Path(python).name == python:
        return python
    return str((folder / Path(python).expanduser()).absolute())


def _combined(base: Setup, setup: Setup, values: Mapping[str, Any]) -> Setup:
    fields = {name: value for name, value in asdict(setup).items() if value is not None}
    fields |= {name: values[name] for name in _OWN_FIELDS if name in values}
    settings = {key: value for key, value in values.items() if key not in _OWN_FIELDS}
    fields |= {
        "settings": base.settings | setup.settings | settings,
        "hardware": base.hardware | setup.hardware,
    }
    return replace(base, **fields)


def _own_choices(setup: Setup) -> dict[str, object]:
    own = {name: getattr(setup, name) for name in _OWN_FIELDS}
    return {name: value for name, value in own.items() if value not in (None, "")} | setup.settings


def _describe(choices: Mapping[str, object], number: int) -> str:
    """Labels are shared, so a value that may be private is given by its place among the alternatives."""
    words = []
    for key, value in choices.items():
        text = _shareable(key, value)
        words.append(
            f"{key} #{number}" if text is None else text if key in ("adapter", "model") else f"{key}={text}"
        )
    return ", ".join(words)


def _shareable(key: str, value: object) -> str | None:
    """A model or an adapter is named as in the identity, where a hub's `owner/name` is public."""
    if key not in ("adapter", "model"):
        return label_of(value, key)
    name = path.name if (path := existing_path(str(value))) else str(value)
    is_name = re.fullmatch(r"\w[\w.+-]{0,59}([/:][\w.+-]{1,60})?", name) and not addresses_in({key: name})
    return name if is_name else None


def _told_apart(setups: list[Setup]) -> list[Setup]:
    uses = Counter(setup.label for setup in setups)
    return [
        replace(setup, label=f"{setup.label} ({number})") if uses[setup.label] > 1 else setup
        for number, setup in enumerate(setups, 1)
    ]
