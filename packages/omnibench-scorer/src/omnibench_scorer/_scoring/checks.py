"""Holding a caller's own values to the limits of the spec."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Annotated, Any

import msgspec

from omnibench_spec import InputError, OutputSegment, Segment
from omnibench_spec.limits import MAX_ID_CHARS, MAX_TEXT_CHARS

Name = Annotated[str, msgspec.Meta(min_length=1, max_length=MAX_ID_CHARS)]
TagValue = Annotated[str, msgspec.Meta(max_length=MAX_ID_CHARS)]
Text = Annotated[str, msgspec.Meta(max_length=MAX_TEXT_CHARS)]
Seconds = Annotated[float, msgspec.Meta(ge=0, le=10**9)]


def checked(values: object, type_: Any, name: str) -> Any:
    """A caller's column of values as a list of `type_`."""
    if isinstance(values, list | tuple) and not values:
        return []
    try:
        return msgspec.convert(values, list[type_])
    except msgspec.ValidationError as error:
        raise InputError(f"Invalid {name}: {error}.") from None


def named_segments(segments: Sequence[Segment]) -> list[OutputSegment]:
    """The segments that have words, as a result would hold them, or none unless one of those names its speaker."""
    if not any(each.speaker and each.text for each in segments):
        return []
    spoken = [msgspec.structs.asdict(each) for each in segments if each.text]
    with refusing_surrogates():
        msgspec.json.encode(named := checked(spoken, OutputSegment, "segments"))
    return list(named)


@contextlib.contextmanager
def refusing_surrogates() -> Iterator[None]:
    """Python's strings can hold them, and UTF-8 cannot."""
    try:
        yield
    except UnicodeEncodeError as error:
        raise InputError(
            f"{error.object[:80]!r} holds a lone surrogate, which is not Unicode text."
        ) from None
