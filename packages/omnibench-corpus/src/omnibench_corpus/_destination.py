"""Putting a dataset in its folder: whole or not at all, and over nothing that cannot be made again."""

import contextlib
import hashlib
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

import msgspec

from omnibench_spec import (
    EQUIVALENTS_FILE,
    MANIFEST_FILE,
    REFERENCES_FILE,
    VOCABULARY_FILE,
    AudioInput,
    FileLock,
    InputError,
    Manifest,
    encode_line,
    is_locked,
    name_some,
    read_manifest,
)

CREDIT_FILE = "CREDIT.txt"
_RECEIPT_FILE = ".prepared"
_DOCUMENTS = (REFERENCES_FILE, VOCABULARY_FILE, EQUIVALENTS_FILE, CREDIT_FILE, MANIFEST_FILE)
# The manifest comes last, so a folder that has one is whole.
_MEMBERS = ("audio", _RECEIPT_FILE, *_DOCUMENTS)
# Drafts that a killed process left, and what file browsers leave.
_LITTER = re.compile(r"\.draft-[0-9a-f]{16}(?:\.lock)?|\.DS_Store|Thumbs\.db")


class _Receipt(msgspec.Struct, frozen=True, kw_only=True):
    """What `prepare` wrote. It is the only way to tell a corrected reference from an outdated one."""

    sha256: dict[str, str]
    remakeable: bool


@contextlib.contextmanager
def draft_folder(parent: Path) -> Iterator[Path]:
    """A new hidden folder in `parent`. It is removed at the end, unless it has been renamed.

    So are the drafts that killed processes left there. A lock beside each draft shows that it is in use.
    """
    draft = parent / f".draft-{os.urandom(8).hex()}"
    with contextlib.ExitStack() as stack:
        try:
            stack.callback(FileLock(_lock_of(draft), busy=f"{draft} is in use. Try again.").release)
            draft.mkdir()
        except OSError as error:
            raise InputError(f"Cannot write in {parent}: {error.strerror}. Choose another folder.") from None
        stack.callback(shutil.rmtree, draft, ignore_errors=True)
        if is_locked(_lock_of(draft)):  # else this file system has no locks, and every draft looks dead
            _remove_dead_drafts(parent)
        yield draft


def _lock_of(draft: Path) -> Path:
    return draft.with_suffix(".lock")


def _remove_dead_drafts(parent: Path) -> None:
    for draft in parent.glob(".draft-" + "[0-9a-f]" * 16):
        with contextlib.suppress(OSError):  # it may be another user's
            if not is_locked(_lock_of(draft)):
                shutil.rmtree(draft)
                _lock_of(draft).unlink()


def write_receipt(draft: Path, *, remakeable: bool) -> None:
    receipt = _Receipt(sha256=_digests(draft), remakeable=remakeable)
    (draft / _RECEIPT_FILE).write_bytes(encode_line(receipt))


def edited_documents(folder: Path) -> set[str]:
    """The names of the folder's documents that are not as `prepare` wrote them."""
    written = _read_receipt(folder).sha256
    return {name for name, digest in _digests(folder).items() if written.get(name) != digest}


def refuse_foreign(out: Path) -> None:
    """Raise unless `out` is missing, empty, or holds only what a dataset holds."""
    if not out.exists():
        return
    if not out.is_dir():
        raise InputError(f"{out} is a file. Give --out a new or empty folder.")
    foreign = [
        path.name
        for path in _contents(out)
        if path.name not in _MEMBERS or path.is_symlink() or path.is_dir() != (path.name == "audio")
    ]
    if foreign:
        _refuse(out, f"holds {name_some(foreign, 3)}, which omnibench did not put there")


def place(draft: Path, out: Path, manifest: Manifest) -> None:
    """Make `out` the dataset in `draft`, unless that would lose something."""
    if not out.exists():
        with contextlib.suppress(OSError):  # another process came first, and its work is judged below
            draft.rename(out)
            return
    refuse_foreign(out)
    old, new = _files(out), _files(draft)
    differing = {
        name for name in old if name not in new or file_sha256(out / name) != file_sha256(draft / name)
    }
    if differing:
        _refuse_loss(out, differing, draft, manifest)
    if differing or old != new:
        replace_members(draft, out)


def replace_members(draft: Path, out: Path) -> None:
    """Move a dataset's files into `out`. The folder stays: it may be a mount, or a shell's own."""
    out.mkdir(exist_ok=True)
    for name in reversed(_MEMBERS):
        with contextlib.suppress(FileNotFoundError):
            (out / name).rename(draft / f"old-{name}")
    for name in _MEMBERS:
        with contextlib.suppress(FileNotFoundError):
            (draft / name).rename(out / name)


def _refuse_loss(out: Path, differing: set[str], draft: Path, manifest: Manifest) -> None:
    """Raise unless each of the `differing` files of `out` can be made again."""
    receipt = _read_receipt(out)
    if not receipt.sha256:
        _refuse(out, "holds other data, which omnibench did not prepare there")
    edited = edited_documents(out) & differing
    try:
        old = read_manifest(out)
    except InputError:
        if receipt != _read_receipt(draft):
            _refuse(out, "holds another dataset, whose manifest cannot be read")
        # The same dataset with a damaged manifest, which preparing again is meant to repair.
        old, edited = manifest, edited - {MANIFEST_FILE}
    if edited:
        _refuse(out, f"holds changes to {name_some(sorted(edited))} that would be lost")
    known = {sample.path for sample in old.samples if isinstance(sample, AudioInput)}
    if foreign := differing - known - set(_MEMBERS):
        _refuse(out, f"holds {name_some(sorted(foreign), 3)}, which omnibench did not put there")
    if receipt.remakeable:
        return
    kept = {sample.sha256 for sample in manifest.samples}
    if lost := [sample.id for sample in old.samples if sample.sha256 not in kept]:
        _refuse(out, f"may hold the only copy of {name_some(lost, 3)}, which the new dataset lacks")
    if _kind(out) not in (_kind(draft), None, "none"):
        _refuse(out, "holds references of another kind, which may be the only copy")


def _refuse(out: Path, cause: str) -> NoReturn:
    raise InputError(f"{out} {cause}. Give --out a new or empty folder, or remove this one yourself.")


def _kind(folder: Path) -> object:
    with contextlib.suppress(FileNotFoundError), (folder / REFERENCES_FILE).open("rb") as file:
        return msgspec.json.decode(file.readline())["kind"]
    return None


def _read_receipt(folder: Path) -> _Receipt:
    with contextlib.suppress(OSError, ValueError, msgspec.DecodeError):
        if (folder / _RECEIPT_FILE).is_file():
            return msgspec.json.decode((folder / _RECEIPT_FILE).read_bytes(), type=_Receipt)
    return _Receipt(sha256={}, remakeable=False)


def _contents(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not _LITTER.fullmatch(path.name))


def _files(folder: Path) -> set[str]:
    names = {path.name for path in _contents(folder)}
    clips = _contents(folder / "audio") if "audio" in names else []
    return names - {"audio"} | {f"audio/{path.name}" for path in clips}


def _digests(folder: Path) -> dict[str, str]:
    return {name: digest for name in _DOCUMENTS if (digest := file_sha256(folder / name))}


def file_sha256(path: Path) -> str | None:
    """The digest of a file's bytes, or None if `path` is no file."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
