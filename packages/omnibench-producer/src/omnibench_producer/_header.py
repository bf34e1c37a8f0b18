"""From what a host declares to the artifact's header."""

import os
import sys
import warnings
from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec

import omnibench_spec as spec
from omnibench_spec import SCHEMA_VERSION, Header, Identity, InputError, Manifest, RunProfile, identity_sha256
from omnibench_spec.limits import MAX_LINE_BYTES

from ._declarations import Location
from ._machine import collect_hardware, collect_os
from ._outputs import plain_number
from ._privacy import Scrubber

T = TypeVar("T")


def checked(value: object, type_: type[T], name: str, scrubber: Scrubber | None = None) -> T:
    """A struct or mapping as a valid `type_`, scrubbed if asked."""
    try:
        values = msgspec.to_builtins(value, enc_hook=_plain, str_keys=True, order="deterministic")
        return msgspec.convert(scrubber.setting(values) if scrubber else values, type_)
    except (TypeError, ValueError, RecursionError, msgspec.ValidationError) as error:
        raise InputError(f"The {name} is not valid: {error}.") from None


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    return os.fspath(value) if isinstance(value, os.PathLike) else plain_number(value)


def machine(
    declared: spec.Hardware | Mapping[str, Any] | None, location: Location, backend: spec.Backend
) -> tuple[spec.Hardware, spec.Os | None]:
    """The hardware and system to record: this machine's, with the declared fields in their place."""
    fields = msgspec.structs.asdict(declared) if isinstance(declared, spec.Hardware) else declared or {}
    given = {name: value for name, value in fields.items() if value is not None}
    if location == "remote_server":
        if not given:
            raise InputError(
                "The server is on another machine, so this one's hardware would be the wrong identity. "
                "Declare the server's, as in --hardware soc=EPYC-9354 --hardware accelerator=H100."
            )
        return checked(
            dict.fromkeys(spec.Hardware.__struct_fields__) | given, spec.Hardware, "hardware"
        ), None
    hardware = checked(msgspec.structs.asdict(collect_hardware()) | given, spec.Hardware, "hardware")
    if sys.platform != "darwin" and hardware.accelerator is None and backend.device != "cpu":
        warnings.warn(
            "No accelerator was found or declared, and the backend's device is not 'cpu'. "
            "Name the accelerator with --hardware accelerator=NAME, or give none as NAME, so that machines are told apart.",
            stacklevel=4,
        )
    return hardware, collect_os()


def make_header(
    manifest: Manifest,
    profile: RunProfile,
    model: spec.Model,
    backend: spec.Backend,
    hardware: spec.Hardware,
    os_: spec.Os | None,
    decode: dict[str, Any],
    label: str | None,
) -> Header:
    identity = Identity(
        model=model,
        backend=backend,
        hardware=hardware,
        os=os_,
        task=manifest.task,
        dataset=manifest.dataset,
        run_profile=spec.DecodeProfile(decode=decode),
    )
    digest = identity_sha256(identity)
    if len(spec.encode_line(identity)) > MAX_LINE_BYTES // 2:
        raise InputError(
            f"The decode settings take over {MAX_LINE_BYTES >> 21} MiB. Declare a digest of them."
        )
    return Header(
        schema_version=SCHEMA_VERSION,
        label=spec.checked_label(label),
        identity=identity,
        identity_sha256=digest,
        run_profile=profile,
    )


def refuse_inexact_integers(value: object, name: str = "decode") -> None:
    """RFC 8785 knows only doubles, so two such seeds could share one identity."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            refuse_inexact_integers(item, f"{name}.{key}")
    elif isinstance(value, int) and abs(value) >= 2**53:
        raise InputError(
            f"{name} is {value}, and JSON holds integers exactly only below 2**53. Give it as a string."
        )
