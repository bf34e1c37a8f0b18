"""Writing a listing as a dataset folder."""

from operator import attrgetter
from pathlib import Path

from omnibench_spec import (
    EQUIVALENTS_FILE,
    MANIFEST_FILE,
    REFERENCES_FILE,
    SCHEMA_VERSION,
    VOCABULARY_FILE,
    AnswerReference,
    ConsensusReference,
    Input,
    InputError,
    Manifest,
    NoReference,
    PromptInput,
    Reference,
    Source,
    TruthReference,
    dataset_id,
    encode_line,
    equivalents_bytes,
    first_reading,
    manifest_fault,
    prompt_input,
    write_document,
)

from ._checks import clean_terms, words_of
from ._destination import CREDIT_FILE, write_receipt
from ._entries import Clip, Prompt
from ._listing import Listing, OnProgress

_BY_ID = attrgetter("id")  # the order of code points, which is that of UTF-8 bytes


def write_dataset(listing: Listing, folder: Path, on_progress: OnProgress) -> Manifest:
    """Fill the empty `folder`. The same listing and audio give the same bytes."""
    inputs, conversions = _inputs(listing, folder, on_progress)
    inputs.sort(key=_BY_ID)
    manifest = Manifest(
        schema_version=SCHEMA_VERSION,
        task=listing.task,
        dataset=dataset_id(inputs),
        source=Source(
            credit=listing.credit,
            conversions=sorted({*listing.conversions, *conversions}),
            skipped=listing.skipped,
        ),
        samples=inputs,
    )
    if fault := manifest_fault(manifest):
        raise InputError(f"These samples form no dataset: {fault}. Change their ids.")
    entries: list[Clip | Prompt] = sorted(listing.entries, key=_BY_ID)
    with (folder / REFERENCES_FILE).open("wb") as file:
        file.writelines(encode_line(_reference(entry, listing)) for entry in entries)
    if listing.vocabulary:
        (folder / VOCABULARY_FILE).write_bytes("".join(f"{term}\n" for term in listing.vocabulary).encode())
    if listing.equivalents:
        (folder / EQUIVALENTS_FILE).write_bytes(equivalents_bytes(listing.equivalents))
    if listing.credit:
        (folder / CREDIT_FILE).write_bytes(f"{listing.credit}\n".encode())
    write_document(folder / MANIFEST_FILE, manifest)
    write_receipt(folder, remakeable=listing.remakeable)
    return manifest


def _inputs(listing: Listing, folder: Path, on_progress: OnProgress) -> tuple[list[Input], set[str]]:
    if clips := [entry for entry in listing.entries if isinstance(entry, Clip)]:
        from ._clips import write_clips

        inputs, conversions = write_clips(clips, folder, on_progress)
        return [*inputs], conversions
    return [_prompt_input(entry) for entry in listing.entries if isinstance(entry, Prompt)], set()


def _prompt_input(entry: Prompt) -> PromptInput:
    return prompt_input(
        entry.id, entry.prompt, max_tokens=entry.max_tokens, prefix_group=entry.prefix_group, tags=entry.tags
    )


def _reference(entry: Clip | Prompt, listing: Listing) -> Reference:
    kind, text = listing.kind, words_of(entry)
    if kind == "none" or text is None:
        return NoReference(schema_version=SCHEMA_VERSION, id=entry.id)
    if isinstance(entry, Prompt):
        return AnswerReference(
            schema_version=SCHEMA_VERSION,
            id=entry.id,
            text=text,
            alternatives=list(entry.answers[1:]) or None,
            match=listing.match,
        )
    if kind == "consensus":
        return ConsensusReference(
            schema_version=SCHEMA_VERSION, id=entry.id, text=first_reading(text) if entry.markup else text
        )
    terms = clean_terms(entry.terms)
    return TruthReference(
        schema_version=SCHEMA_VERSION, id=entry.id, text=text, terms=terms, markup=entry.markup
    )
