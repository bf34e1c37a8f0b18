"""Reading a dataset folder: its manifest, its references and its audio."""

import io
import itertools
import wave
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from ._decoding import (
    DECODE_ERRORS,
    PathOrBytes,
    decode,
    decoder,
    explain,
    locate,
    member,
    read_document,
    read_lines,
    read_whole,
    source_name,
)
from ._equivalents import EQUIVALENTS_FILE, Equivalents, parse_equivalents
from ._errors import InputError, name_some
from ._generated.manifest_schema import AudioInput, Manifest, PromptInput
from ._generated.reference_schema import Reference
from ._identity import dataset_id, sha256
from .limits import MAX_ID_CHARS

MANIFEST_FILE = "manifest.json"
REFERENCES_FILE = "references.jsonl"
VOCABULARY_FILE = "terms.txt"
SAMPLE_RATE = 16_000
_MAX_WAV_HEADER_BYTES = 2**16


class References(Struct, frozen=True, kw_only=True):
    """A dataset's references, and the vocabulary of terms and the equivalents that lie beside them."""

    items: Sequence[Reference]
    vocabulary: Sequence[str] = ()
    equivalents: Equivalents = ()


def read_manifest(source: PathOrBytes) -> Manifest:
    """Read a manifest, or a folder's, and check that it agrees with itself."""
    source = locate(source, MANIFEST_FILE)
    manifest = read_document(source, Manifest, "manifest")
    if fault := manifest_fault(manifest):
        raise InputError(f"{source_name(source, 'manifest')}: {fault}. Prepare the dataset again.")
    return manifest


def manifest_fault(manifest: Manifest) -> str | None:
    """The first broken rule of those that a schema cannot state."""
    task, samples = manifest.task, manifest.samples
    for before, after in itertools.pairwise(samples):
        if before.id >= after.id:
            return f"sample {after.id!r} is repeated or out of order"
    expected = AudioInput if task.modality == "asr" else PromptInput
    if not all(isinstance(sample, expected) for sample in samples):
        return f"not every sample suits the modality {task.modality}"
    for sample in samples if task.modality == "textgen" else ():
        if isinstance(sample, PromptInput) and (sample.prompt is None) == (sample.messages is None):
            return f"sample {sample.id!r} needs either a prompt or messages"
    if task.mode == "shared_prefix_cold_warm":
        groups = [group for group, _ in itertools.groupby(getattr(s, "prefix_group", None) for s in samples)]
        if None in groups or len(groups) != len(set(groups)):
            return "every sample needs a prefix_group, and a group's samples must be adjacent"
    if manifest.dataset != dataset_id(samples):
        return "the dataset's id does not match its samples"
    return None


def read_references(source: PathOrBytes) -> References:
    """Read references, or a folder's. Given a path, this reads `terms.txt` and `equivalents.txt` beside them too."""
    source = locate(source, REFERENCES_FILE)
    name = source_name(source, "references")
    items: list[Reference] = []
    today = decoder(Reference)
    for number, line in read_lines(source, name):
        try:
            items.append(decode(line, today, "reference"))
        except DECODE_ERRORS as error:
            raise explain(error, line, name, "reference", number) from None
        if type(items[-1]) is not type(items[0]):
            raise InputError(f"{name}, line {number}: a dataset's references must all be of one kind.")
    if isinstance(source, bytes):
        return References(items=items)
    equivalents = source.with_name(EQUIVALENTS_FILE)
    return References(
        items=items,
        vocabulary=_read_vocabulary(source.with_name(VOCABULARY_FILE)),
        equivalents=parse_equivalents(_optional_lines(equivalents), str(equivalents)),
    )


def check_references(
    references: References | Sequence[str], manifest: Manifest, name: str = "The references"
) -> None:
    """Raise unless the references, or their ids, are exactly one for each of the manifest's samples."""
    ids = (
        [reference.id for reference in references.items] if isinstance(references, References) else references
    )
    wanted = [sample.id for sample in manifest.samples]
    if sorted(ids) != wanted:
        surplus = Counter(ids)
        surplus.subtract(wanted)
        strays = name_some(sorted(sample_id for sample_id, count in surplus.items() if count))
        raise InputError(f"{name}: each sample needs exactly one line. Unpaired: {strays}.")


def _optional_lines(path: Path) -> list[str]:
    if not path.exists():
        return []
    try:
        return read_whole(member(path.parent, path.name)).decode().split("\n")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8. Save it as UTF-8.") from None


def _read_vocabulary(path: Path) -> list[str]:
    terms = [line.strip() for line in _optional_lines(path)]
    if any(len(term) > MAX_ID_CHARS for term in terms):
        raise InputError(f"{path} has a term longer than the limit of {MAX_ID_CHARS:,} characters.")
    return list(filter(None, terms))


def read_pcm(folder: Path, clip: AudioInput) -> bytes:
    """A clip's 16-bit little-endian samples, checked against its digest and its length."""
    frames = round(clip.duration_s * SAMPLE_RATE)
    try:
        with member(folder, clip.path).open("rb") as file:
            head = io.BytesIO(file.read(_MAX_WAV_HEADER_BYTES))  # `wave` would walk any number of chunks
            with wave.open(head) as wav:
                layout = wav.getframerate(), wav.getnchannels(), wav.getsampwidth(), wav.getnframes()
            file.seek(head.tell())
            pcm = file.read(2 * frames) if layout == (SAMPLE_RATE, 1, 2, frames) else b""
    except (InputError, OSError):
        raise InputError(f"{clip.path} is missing or unreadable. Prepare the dataset again.") from None
    except (wave.Error, EOFError, RuntimeError):
        pcm = b""
    if len(pcm) != 2 * frames or sha256(pcm) != clip.sha256:
        raise InputError(f"{clip.path} does not match its digest. Prepare the dataset again.")
    return pcm
