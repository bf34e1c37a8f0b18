"""Writing documents: the same bytes for the same content, whole or not at all."""

import contextlib
import mmap
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO, TypeAlias

import msgspec

from ._errors import InputError
from ._generated.comparison_schema import Comparison
from ._generated.load_schema import LoadTest
from ._generated.manifest_schema import Manifest
from ._generated.parity_report_schema import ParityReport
from ._generated.result_schema import Result

Document: TypeAlias = Manifest | Result | ParityReport | Comparison | LoadTest

_ENCODER = msgspec.json.Encoder(order="sorted")
_PRESORTED = msgspec.json.Encoder(order="deterministic")  # for a `ScoredSample`, whose fields are in order
_TELLTALE_FIELDS = {
    Manifest: b"source",
    Result: b"scoring",
    ParityReport: b"verdict",
    Comparison: b"setups",
    LoadTest: b"levels",
}
_ONE_A_LINE = {"samples", "divergences"}


def encode_line(value: object) -> bytes:
    """One line of JSON Lines, with sorted keys."""
    return _ENCODER.encode(value) + b"\n"


def document_chunks(document: Document) -> Iterator[bytes]:
    """A document's bytes, in pieces: indented for people, with one sample a line."""
    separator, rows = b"{", _PRESORTED if isinstance(document, Result) else _ENCODER
    for field in sorted(document.__struct_fields__):
        yield b'%s\n  "%s": ' % (separator, field.encode())
        value, separator = getattr(document, field), b","
        if field in _ONE_A_LINE and value:
            for start in range(0, len(value), 256):
                yield b",\n    " if start else b"[\n    "
                yield rows.encode_lines(value[start : start + 256])[:-1].replace(b"\n", b",\n    ")
            yield b"\n  ]"
        else:
            yield msgspec.json.format(_ENCODER.encode(value), indent=2).replace(b"\n", b"\n  ")
    yield b"\n}\n"


def without_samples(path: Path) -> bytes | None:
    """A document that `document_chunks` laid out, with its samples left on the disk. None for any other layout."""
    opening = b'\n  "samples": ['
    with (
        contextlib.suppress(OSError, ValueError),  # a pipe or an empty file cannot be mapped
        path.open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
    ):
        start, end = data.find(opening), data.rfind(b'\n  ],\n  "schema_version": ')
        if 0 < start < end:
            return data[:start] + opening + data[end:]
    return None


def write_document(path: str | os.PathLike[str], document: Document) -> None:
    """Write a document. It replaces one of its own kind, from any release, and no other file."""
    fields = (b"schema_version", _TELLTALE_FIELDS[type(document)])
    with whole_file(path, replaces=b'{\n  "', holding=[b'\n  "%s": ' % field for field in fields]) as file:
        file.writelines(document_chunks(document))


@contextlib.contextmanager
def whole_file(
    path: str | os.PathLike[str], *, replaces: bytes, holding: Sequence[bytes] = ()
) -> Iterator[BinaryIO]:
    """A file that takes its place once all of it is written.

    An existing file is replaced only when it is empty, or starts with `replaces` and has all of `holding` in it.
    """
    target = Path(path)
    if target.exists() and not target.is_file():  # a pipe or a device must not be renamed over
        with target.open("wb") as file:
            yield file
        return
    target = target.resolve()
    if target.exists() and target.stat().st_size:
        with target.open("rb") as existing, mmap.mmap(existing.fileno(), 0, access=mmap.ACCESS_READ) as data:
            ours = data[: len(replaces)] == replaces and all(data.rfind(part) >= 0 for part in holding)
        if not ours:
            raise InputError(f"{path} exists and is another kind of file. Choose another name, or move it.")
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            yield file
        draft.replace(target)
    except OSError as error:
        error.filename = os.fspath(path)  # a failed write names no file, and a failed open only the draft
        raise
    finally:
        draft.unlink(missing_ok=True)
