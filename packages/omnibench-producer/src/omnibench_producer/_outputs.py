"""Turning whatever a host returned into a record."""

from types import CoroutineType
from typing import Any

import msgspec

import omnibench_spec as spec
from omnibench_spec import Phase, SampleRecord
from omnibench_spec.limits import MAX_ID_CHARS, MAX_TEXT_CHARS

from ._failures import ShareableError
from ._privacy import Scrubber
from ._seams import Generation, Transcript

MAX_STAGES = 100
_SURROGATE = "The output holds a lone surrogate, which is not Unicode text."


class InvalidOutput(ShareableError):
    """A host returned something that an artifact cannot hold."""


def sample_record(
    sample_id: str,
    output: object,
    expected: type[Transcript] | type[Generation],
    latency_s: float,
    phase: Phase | msgspec.UnsetType,
    scrubber: Scrubber,
) -> SampleRecord:
    """Constructors check nothing, and NaN would be written as null, so the values are checked here."""
    _refuse_coroutine(output)
    if not isinstance(output, Transcript | Generation) or not isinstance(output, expected):
        raise InvalidOutput(f"The host returned {type(output).__name__}, not a {expected.__name__}.")
    if latency_s < 0:
        raise InvalidOutput("The clock ran backwards.")
    text = checked_text(output.text, "text")
    try:
        native = None if output.backend_native is None else _checked(output.backend_native, scrubber)
    except UnicodeEncodeError:
        raise InvalidOutput(_SURROGATE) from None
    return SampleRecord(id=sample_id, text=text, latency_s=latency_s, backend_native=native, phase=phase)


def checked_text(text: object, name: str) -> str:
    _refuse_coroutine(text)
    if not isinstance(text, str):
        raise InvalidOutput(f"{name} is {type(text).__name__}, not str.")
    if len(text) > MAX_TEXT_CHARS:
        raise InvalidOutput(f"{name} is longer than the limit of {MAX_TEXT_CHARS:,} characters.")
    try:
        return text.encode().decode()  # also turns a subclass, such as numpy's, into str
    except UnicodeEncodeError:
        raise InvalidOutput(_SURROGATE) from None


def _refuse_coroutine(output: object) -> None:
    if isinstance(output, CoroutineType):
        output.close()
        raise InvalidOutput(
            "The host returned a coroutine. Make its method, and any decorator's wrapper, `async def`."
        )


def _checked(native: object, scrubber: Scrubber) -> spec.BackendNative:
    if not isinstance(native, spec.BackendNative):
        raise InvalidOutput(f"backend_native is {type(native).__name__}, not a BackendNative.")
    try:
        values = msgspec.to_builtins(native, enc_hook=plain_number)
        if any(
            "/" in name or "\\" in name for name in values["stages"] or ()
        ):  # named for the file that it runs
            values["stages"] = scrubber.setting(values["stages"])
        checked = msgspec.convert(values, spec.BackendNative)
    except (TypeError, ValueError, RuntimeError, msgspec.ValidationError) as error:
        raise InvalidOutput("backend_native is not valid.", f"{error}.") from None
    if checked.stages and len(checked.stages) > MAX_STAGES:
        raise InvalidOutput(f"There are more than {MAX_STAGES} stages.")
    if checked.stages and any(len(name.encode()) > MAX_ID_CHARS for name in checked.stages):
        raise InvalidOutput(f"A stage's name is longer than {MAX_ID_CHARS} bytes.")
    return checked


def plain_number(value: Any) -> Any:
    """Numpy's and torch's scalars are welcome wherever a number is."""
    if not hasattr(value, "item"):
        raise TypeError(f"{type(value).__name__} is not a JSON value")
    return value.item()
