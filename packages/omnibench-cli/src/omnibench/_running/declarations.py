"""What a run's identity says of its host: the host's own attributes, or else the flags."""

import contextlib
import dataclasses
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import unquote, urlsplit

import msgspec
from msgspec.structs import asdict, replace

import omnibench_spec as spec
from omnibench_producer import Backend, Location, Model, Producer
from omnibench_spec import InputError

from .._content import content_digest, digest, existing_path
from .._sharing import LEFT_OUT, credentials_in, shareable, shareable_echoes
from ..adapters._table import ADAPTERS
from ..adapters._weights import weight_files
from .plan import Plan

T = TypeVar("T", Model, Backend)


def secrets_of(plan: Plan) -> list[str]:
    found = [*credentials_in(plan.settings), os.environ.get(str(plan.settings.get("key_env")), "").strip()]
    for value in plan.settings.values():
        with contextlib.suppress(ValueError):
            if isinstance(value, str) and (password := urlsplit(value).password):
                found += [password, unquote(password)]
    return found


def location_of(host: object) -> Location:
    location: Any = getattr(host, "location", None)
    return location if location in ("local_server", "remote_server") else "in_process"


def producer_for(plan: Plan, host: object) -> Producer:
    """Under the same names a host may also keep its engine or a method, which declare nothing."""
    model, backend, decode = (getattr(host, name, None) for name in ("model", "backend", "decode"))
    if plan.stream or plan.fast_forward:
        decode = getattr(host, "stream_decode", decode)
    if dataclasses.is_dataclass(decode) or isinstance(decode, msgspec.Struct):
        decode = msgspec.to_builtins(decode, order="deterministic")
    declares_model = isinstance(model, spec.Model)
    if not isinstance(model, spec.Model):
        model = _with_weights(_declared(model, Model, plan.model or plan.adapter))
    if not isinstance(backend, spec.Backend):
        backend = _declared(backend, Backend, plan.backend or plan.adapter)
    place = plan.model or model.id
    # A server's own name for its model, or a path from its folder, says nothing of a file in ours.
    is_ours = location_of(host) == "in_process" or not declares_model or Path(place).is_absolute()
    named, backend = _by_content(model, backend, place) if is_ours else (model, backend)
    has_decode = isinstance(decode, Mapping)
    given: Any = decode if has_decode else plan.settings
    takes_paths = plan.adapter not in ADAPTERS  # so `language=en` is a word, even beside a folder `en`
    recorded = (
        shareable_echoes(given, plan.settings, may_be_path=takes_paths) if has_decode else shareable(given)
    )
    if has_decode and takes_paths:  # a ready adapter declares all that it takes
        recorded |= _undeclared(plan.settings, recorded, named, backend)
    return Producer(
        model=named,
        backend=backend,
        decode=recorded,
        hardware=plan.hardware,
        location=location_of(host),
        secrets=secrets_of(plan),
        verbatim=(model, given),
    )


def _undeclared(
    settings: Mapping[str, Any], decode: Mapping[str, Any], model: spec.Model, backend: spec.Backend
) -> dict[str, Any]:
    """The settings that a host's own declarations leave out. Two runs that differ in one are not the same run."""
    declared = asdict(model) | asdict(backend) | (backend.settings or {})
    rest = {
        key: value
        for key, value in settings.items()
        if key not in decode and (key, value) not in declared.items()
    }
    return {key: value for key, value in shareable(rest).items() if value not in LEFT_OUT}


def _with_weights(model: spec.Model) -> spec.Model:
    """Else v1/final and v2/final would be one model, once their folders are left out."""
    with contextlib.suppress(OSError):
        if model.revision is None and (path := existing_path(model.id)) and (files := weight_files(path)):
            return replace(model, revision=digest(files))
    return model


def _by_content(model: spec.Model, backend: spec.Backend, given: str) -> tuple[spec.Model, spec.Backend]:
    """A model on this disk goes by its last name. A digest covers what its revision does not, such as a tokenizer."""
    if not (path := existing_path(given)):
        return model, backend
    if existing_path(model.id) == path:
        model = replace(model, id=path.name)
    if model.revision is None:
        return replace(model, revision=content_digest(path)), backend
    if path.is_dir():
        others = {"model_files": content_digest(path, without=weight_files(path))}
        backend = replace(backend, settings=(backend.settings or {}) | others)
    return model, backend


def _declared(value: object, type_: type[T], fallback: str) -> T:
    """From a name, or from a mapping of the struct's fields."""
    key = type_.__struct_fields__[0]
    if not (isinstance(value, Mapping) and key in value):
        value = {key: value if isinstance(value, str) and value else fallback}
    try:
        return msgspec.convert(value, type_)
    except msgspec.ValidationError as error:
        raise InputError(
            f"The host's {type_.__name__.lower()} is not a valid {type_.__name__}: {error}."
        ) from None
