"""Text files, read once from start to end (so pipes work) and within the stated limits."""

import codecs
import io
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from os import PathLike
from pathlib import Path

from omnibench_spec import InputError, parse_equivalents
from omnibench_spec.limits import (
    MAX_DOCUMENT_BYTES,
    MAX_ID_CHARS,
    MAX_LINE_BYTES,
    MAX_SAMPLES,
    MAX_TEXT_CHARS,
)

from .encodings import Encoding, given_encoding

StrPath = str | PathLike[str]

_CHUNK_BYTES = 2**18
# Leaves room for blank rows and for cells that span lines.
_MAX_LINES = 4 * MAX_SAMPLES
# How zip (and so xlsx), Parquet and Excel's older xls begin. No --encoding would help with these.
ZIP_START, PARQUET_START = b"PK\x03\x04", b"PAR1\x15"
_NOT_TEXT = (ZIP_START, PARQUET_START, b"\xd0\xcf\x11\xe0")
_GZIP_START = b"\x1f\x8b"
# The codecs that `detect_encoding` names when it finds a byte-order mark.
_MARKED = ("utf-8-sig", "utf-16", "utf-32")
_BYTE_ORDER_MARK = "\ufeff"


def read_text(path: StrPath, encoding: Encoding = "utf-8") -> str:
    """Return one text, such as a transcript or a passage, with no byte-order mark and `\\n` for newlines."""
    text = ""
    for block in read_blocks(path, encoding):
        text += block
        if len(text) > MAX_TEXT_CHARS:
            raise InputError(
                f"{path}: the text is longer than the limit of {MAX_TEXT_CHARS:,} characters. Split it."
            )
    return text


def read_terms(path: StrPath, encoding: Encoding = "utf-8") -> list[str]:
    """Return a file's terms, one word or phrase a line, in order and once each."""
    terms: dict[str, None] = {}
    for number, line in enumerate(split_lines(path, read_blocks(path, encoding)), 1):
        if len(line) > MAX_ID_CHARS:
            raise InputError(
                f"{path}, line {number}: {shown(line)} is longer than the {MAX_ID_CHARS:,} characters "
                "that a term may have. Put one word or phrase on each line."
            )
        if words := line.split():
            terms[" ".join(words)] = None
    if not terms:
        raise InputError(f"{path}: the file holds no terms. Put one word or phrase on each line.")
    return list(terms)


def read_equivalents(path: StrPath, encoding: Encoding = "utf-8") -> list[list[str]]:
    """Return a file's groups of equal spellings, from lines such as `Kubernetes | K8s`."""
    groups = parse_equivalents(split_lines(path, read_blocks(path, encoding)), str(path))
    if not groups:
        raise InputError(f"{path}: the file holds no equivalents. Write lines such as: Kubernetes | K8s")
    return groups


def read_blocks(path: StrPath, encoding: Encoding) -> Iterator[str]:
    """Yield a file's text in non-empty blocks of whole lines. Only LF, CRLF and CR end a line."""
    lines = 0
    unfinished = ""
    from json import detect_encoding

    chunks = _read_chunks(path)
    first = next(chunks, b"")
    marked = detect_encoding(first)
    codec, is_own = (marked, True) if marked in _MARKED else given_encoding(path, encoding)
    chunks = chain([first], chunks)
    try:
        for chunk in _decode(chunks if is_own else _unless_utf8(path, chunks, codec), codec):
            text = unfinished + chunk
            if _BYTE_ORDER_MARK in text:  # files joined by `cat` have one wherever one of them began
                text = text.lstrip(_BYTE_ORDER_MARK).replace("\n" + _BYTE_ORDER_MARK, "\n")
            _check_text(path, text, lines)
            end = text.rfind("\n") + 1
            block, unfinished = text[:end], text[end:]
            if block:
                lines += block.count("\n")
                yield block
    except UnicodeDecodeError as error:
        line = (
            lines
            + 1
            + error.object[: error.start]
            .decode(error.encoding.replace("charmap", codec), "replace")
            .count("\n")
        )
        fix = (
            "Its byte-order mark says that it is, so it is damaged. Save it again as UTF-8."
            if marked in _MARKED
            else f"Save the file as UTF-8, or name its encoding, as in {_advice(path, 'cp1252')}"
        )
        raise InputError(
            f"{path}, line {line}: byte 0x{error.object[error.start]:02x} is not "
            f"{codec.removesuffix('-sig')} text. {fix}"
        ) from None
    except UnicodeError as error:
        raise InputError(f"{path}: not {codec} text ({error}). Check --encoding.") from None
    if unfinished:
        yield unfinished


def split_lines(path: StrPath, blocks: Iterable[str]) -> list[str]:
    """Return the lines of a file that has one sample or term on each."""
    lines: list[str] = []
    for block in blocks:
        more = block.removesuffix("\n").split("\n")
        if len(longest := max(more, key=len)) > MAX_TEXT_CHARS + MAX_ID_CHARS:
            raise InputError(
                f"{path}, line {len(lines) + more.index(longest) + 1}: "
                f"longer than the limit of {MAX_TEXT_CHARS:,} characters. Split it."
            )
        lines += more
        check_count(path, len(lines))
    return lines


def check_count(path: StrPath, count: int) -> None:
    """Refuse a file as soon as it has given more samples than a dataset may hold."""
    if count > MAX_SAMPLES:
        raise InputError(f"{path}: more than the limit of {MAX_SAMPLES:,} samples. Split it.")


def shown(value: str) -> str:
    """Quote a user's value for a message: cut short, and with control characters escaped."""
    return repr(value if len(value) <= 60 else value[:57] + "...")


def _advice(path: StrPath, name: str) -> str:
    """The flag for this file alone, as the others may well be UTF-8."""
    import shlex

    return f"--encoding {shlex.quote(f'{path}={name}')}"


def _unless_utf8(path: StrPath, chunks: Iterator[bytes], codec: str) -> Iterator[bytes]:
    """The chunks, unless `codec`, which was given for many files, would garble this one."""
    for chunk in chunks if codecs.lookup(codec).name not in ("utf-8", "utf-8-sig") else ():
        if chunk.isascii():
            yield chunk
            continue
        with suppress(UnicodeDecodeError):
            if not codecs.getincrementaldecoder("utf-8")().decode(chunk).isascii():
                raise InputError(
                    f"{path}: this is UTF-8 text, which {codec} would garble. "
                    f"Add {_advice(path, 'utf-8')}, or give {codec} only for the files that need it."
                )
        yield chunk
        break
    yield from chunks


def _decode(chunks: Iterable[bytes], encoding: str) -> Iterator[str]:
    try:
        "".encode(encoding)  # unlike the look-up below, refuses codecs such as zlib
        decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
    except LookupError:
        raise InputError(
            f"--encoding {shown(encoding)} is not a text encoding. Give one such as utf-8, cp1252 or utf-16."
        ) from None
    yield from map(decoder.decode, chunks)
    yield decoder.decode(b"", final=True)


def _read_chunks(path: StrPath) -> Iterator[bytes]:
    """A file's bytes, unpacked if it is gzipped."""
    size = 0
    try:
        with Path(path).open("rb") as file:
            read = file.read
            if file.peek().startswith(_GZIP_START):
                import gzip

                read = gzip.GzipFile(fileobj=file).read
            while chunk := read(_CHUNK_BYTES):
                if not size and chunk.startswith(_NOT_TEXT):
                    raise InputError(
                        f"{path}: a workbook, an archive or Parquet, not text. Save it as text or, where a table "
                        "is wanted, as an xlsx or Parquet file."
                    )
                size += len(chunk)
                if size > MAX_DOCUMENT_BYTES:
                    raise InputError(
                        f"{path}: larger than the limit of {MAX_DOCUMENT_BYTES >> 30} GiB. Split it."
                    )
                yield chunk
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: cannot be read ({cause}). Give the path of a text file.") from None


def _check_text(path: StrPath, text: str, lines_before: int) -> None:
    if (null := text.find("\0")) >= 0:
        line = lines_before + 1 + text.count("\n", 0, null)
        raise InputError(
            f"{path}, line {line}: holds a zero byte, so it is not plain text. Save it as UTF-8 text, "
            f"or name its encoding, as in {_advice(path, 'utf-16-le')}"
        )
    # Only the first line can be longer than one chunk, and a character is at most four bytes.
    if len(text) > MAX_LINE_BYTES // 4 and len(text.partition("\n")[0].encode()) > MAX_LINE_BYTES:
        raise InputError(
            f"{path}, line {lines_before + 1}: longer than the limit of {MAX_LINE_BYTES >> 20} MiB. "
            "Put each sample on a line of its own."
        )
    if lines_before > _MAX_LINES:
        raise InputError(f"{path}: more than the limit of {_MAX_LINES:,} lines. Split it.")
