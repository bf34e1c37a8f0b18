"""The folder of one `bench` run, which holds all that scoring it again needs."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from omnibench_spec import (
    ARTIFACT_FILE,
    MANIFEST_FILE,
    REFERENCES_FILE,
    VOCABULARY_FILE,
    InputError,
    Manifest,
    TruthReference,
    document_chunks,
    encode_line,
    read_references,
    whole_file,
)


@contextlib.contextmanager
def run_folder(
    folder: Path, dataset: Path, manifest: Manifest, terms: Sequence[str], *, resume: bool
) -> Iterator[None]:
    """Put the manifest and references into `folder`, and take them out again if no run comes of it."""
    references = read_references(dataset)
    if resume and (folder / ARTIFACT_FILE).exists() and (folder / REFERENCES_FILE).exists():
        if not {*references.vocabulary, *terms} <= set(read_references(folder).vocabulary):
            raise InputError(
                f"{folder} was begun with other terms. Resume it as it was, then use `score --terms`."
            )
        yield
        return
    if [r.id for r in sorted(references.items, key=lambda r: r.id)] != [
        sample.id for sample in manifest.samples
    ]:
        raise InputError(
            f"{dataset / REFERENCES_FILE} needs one line for each sample. `omnibench validate` says more."
        )
    if terms and not isinstance(references.items[0], TruthReference):
        raise InputError(f"Terms need known words, and {dataset} has none. Leave out --terms.")
    files = {
        MANIFEST_FILE: b"".join(document_chunks(manifest)),
        REFERENCES_FILE: b"".join(map(encode_line, references.items)),
        VOCABULARY_FILE: "".join(
            f"{term}\n" for term in dict.fromkeys([*references.vocabulary, *terms])
        ).encode(),
    }
    created = not folder.exists()
    # A run that was killed while its model loaded has left just these files.
    present = [] if created else list(folder.iterdir())
    if any(path.name not in files or path.read_bytes() != files[path.name] for path in present):
        raise InputError(
            f"{folder} is not empty, and a run is never overwritten. Add --resume, or choose another folder."
        )
    written = [folder / name for name, data in files.items() if data and folder / name not in present]
    try:
        for path in written:
            with whole_file(path, replaces=files[path.name]) as file:
                file.write(files[path.name])
        yield
    finally:
        if not (folder / ARTIFACT_FILE).exists():
            for path in written:
                path.unlink(missing_ok=True)
            if created:
                with contextlib.suppress(OSError):
                    folder.rmdir()
