"""The folder of one `bench` run, which holds all that scoring it again needs."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from omnibench_scorer import SloSource, reference_set, score
from omnibench_spec import (
    ARTIFACT_FILE,
    EQUIVALENTS_FILE,
    MANIFEST_FILE,
    REFERENCES_FILE,
    RESULT_FILE,
    VOCABULARY_FILE,
    Artifact,
    InputError,
    Manifest,
    Result,
    check_references,
    document_chunks,
    encode_line,
    equivalents_bytes,
    read_manifest,
    read_references,
    whole_file,
    write_document,
)

from .._target import Dataset


@contextlib.contextmanager
def run_folder(folder: Path, dataset: Dataset, *, resume: bool) -> Iterator[None]:
    """Put the manifest and references into `folder`, and take them out again if no run comes of it."""
    files = _copies(dataset)
    created, resuming = not folder.exists(), resume and (folder / ARTIFACT_FILE).exists()
    # A run that was killed while its model loaded has left just the copies.
    for path in () if created else sorted(folder.iterdir()):
        same = path.name in files and _same_content(path, files[path.name])
        if resuming and path.name in files and not same:
            raise InputError(
                f"{path} differs from what this command would score against. "
                "Resume with the same data and terms, or move that file away."
            )
        if not resuming and not same:
            raise InputError(
                f"{folder} is not empty, and a run is never overwritten. Add --resume, or choose another folder."
            )
    written = [] if resuming else _write_missing(folder, files)
    try:
        yield
        _write_missing(folder, files)  # a rival that failed to start may have taken them out
    finally:
        if not (folder / ARTIFACT_FILE).exists():
            for path in written:
                path.unlink(missing_ok=True)
            if created:
                with contextlib.suppress(OSError):
                    folder.rmdir()


def score_folder(
    folder: Path, manifest: Manifest, artifact: Artifact, normalizer: str, slo: SloSource = None
) -> Result:
    """Score as much as has run, and put the result into the folder."""
    result = score(manifest, folder, artifact, normalizer=normalizer, partial=True, slo=slo)
    write_document(folder / RESULT_FILE, result)
    return result


def _same_content(path: Path, data: bytes) -> bool:
    """The copy at `path` may be in an earlier release's format."""
    if path.read_bytes() == data:
        return True
    with contextlib.suppress(InputError):
        if path.name == MANIFEST_FILE:
            return read_manifest(path) == read_manifest(data)
        if path.name == REFERENCES_FILE:
            return read_references(path).items == read_references(data).items
    return False


def _copies(dataset: Dataset) -> dict[str, bytes]:
    references = read_references(dataset.folder)
    check_references(references, dataset.manifest, str(dataset.folder / REFERENCES_FILE))
    known = reference_set(references, **dataset.word_lists)
    return {
        MANIFEST_FILE: b"".join(document_chunks(dataset.manifest)),
        REFERENCES_FILE: b"".join(map(encode_line, references.items)),
        VOCABULARY_FILE: "".join(
            f"{' '.join(term.split())}\n" for term in dict.fromkeys(known.vocabulary)
        ).encode(),
        EQUIVALENTS_FILE: equivalents_bytes(known.equivalents),
    }


def _write_missing(folder: Path, files: dict[str, bytes]) -> list[Path]:
    missing = [folder / name for name, data in files.items() if data and not (folder / name).exists()]
    for path in missing:
        with whole_file(path, replaces=files[path.name]) as file:
            file.write(files[path.name])
    return missing
