"""`prepare`: from a task's name, or a user's files, to a dataset folder."""

import contextlib
from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec.structs import replace

from omnibench_spec import Equivalents, InputError, Manifest, Match, checked_equivalents, match_for
from omnibench_spec.limits import MAX_TOKENS

from ._checks import check_entries, clean_terms, language_tag
from ._entries import Clip, Prompt
from ._home import downloads_folder
from ._listing import Listing, OnProgress, ReferenceKind, Request, no_progress
from ._readers import Encoding
from ._readers.text import StrPath
from ._selection import pick
from ._tasks import find_task


def prepare(
    task: str,
    out: StrPath,
    *,
    source: StrPath | None = None,
    language: str | None = None,
    limit: int | None = None,
    max_tokens: int | None = None,
    prompt_words: int | None = None,
    seed: int | None = None,
    match: Match | None = None,
    terms: Sequence[str] = (),
    equivalents: Equivalents = (),
    encoding: Encoding = "utf-8",
    on_progress: OnProgress | None = None,
    on_unused: Callable[[str], object] | None = None,
) -> Manifest:
    """Write the dataset of one of `TASKS` to the folder `out`.

    `source` is the folder of takes, or a local copy of a public set. `language` is that of takes
    (default `en`). `limit` keeps that many samples, `terms` add to the vocabulary, and each group of
    `equivalents` holds spellings that count as equal. `max_tokens` is the limit of prompts that have none of their
    own, and `match` the way to match answers, which otherwise follows from them.
    `prompt_words` and `seed` are for a task that generates its prompts.
    `out` is new, empty, or an earlier dataset from which nothing would be lost.
    `on_unused` is given a line if `source` holds only a part of a public set.
    """
    from ._destination import draft_folder

    entry = find_task(task)
    for flag, value in (
        ("--source", source),
        ("--language", language),
        ("--prompt-words", prompt_words),
        ("--seed", seed),
    ):
        if value is not None and flag not in entry.flags:
            raise InputError(f"{task} takes no {flag}. Leave it out, or import your own data with --from.")
    with contextlib.ExitStack() as stack:
        request = Request(
            task=task,
            source=None if source is None else Path(source),
            language=None if language is None else language_tag(language),
            encoding=encoding,
            on_progress=on_progress or no_progress,
            scratch=lambda: stack.enter_context(draft_folder(downloads_folder())),
            limit=limit,
            prompt_words=prompt_words,
            seed=seed,
        )
        _check_request(request.source, Path(out), limit)
        listing = _with_text_options(entry.load(request), max_tokens, match)
        manifest = _finish(
            listing, str(source or task), Path(out), limit, terms, equivalents, request.on_progress
        )
    if on_unused and listing.unused:
        on_unused(listing.unused)
    return manifest


def prepare_from(
    path: StrPath,
    out: StrPath,
    *,
    language: str,
    limit: int | None = None,
    max_tokens: int | None = None,
    match: Match | None = None,
    terms: Sequence[str] = (),
    equivalents: Equivalents = (),
    reference_kind: ReferenceKind | None = None,
    by: Sequence[str] = (),
    channel: int | None = None,
    encoding: Encoding = "utf-8",
    on_progress: OnProgress | None = None,
    on_unused: Callable[[str], object] | None = None,
) -> Manifest:
    """Import the folder, manifest or table at `path` as a dataset in `out`. See `prepare`.

    Without `reference_kind`, transcripts are `truth`, answers are `answer`, and the lack of both is `none`.
    `by` names the columns to keep as tags. `channel`, from 1, is taken in place of the average of all.
    `on_unused` is given a line that names the files and columns that were not used, if there are any.
    """
    from ._sources.own_data import list_own_data

    language = language_tag(language)
    _check_request(Path(path), Path(out), limit)
    listing = list_own_data(Path(path), language, reference_kind, encoding, by, match)
    listing = _with_text_options(listing, max_tokens, match)
    if channel is not None:
        listing = replace(listing, entries=_on_channel(listing, channel))
    manifest = _finish(listing, str(path), Path(out), limit, terms, equivalents, on_progress or no_progress)
    if on_unused and listing.unused:
        on_unused(listing.unused)
    return manifest


def _with_text_options(listing: Listing, max_tokens: int | None, match: Match | None) -> Listing:
    if max_tokens is not None:
        if listing.task.modality != "textgen":
            raise InputError("--max-tokens is for prompts, and this is speech. Leave it out.")
        if type(max_tokens) is not int or not 1 <= max_tokens <= MAX_TOKENS:
            raise InputError(f"--max-tokens is {max_tokens!r}. Give a whole number from 1 to {MAX_TOKENS:,}.")
        listing = replace(listing, task=replace(listing.task, max_tokens=max_tokens))
    if listing.kind == "answer":
        answers = (
            answer for entry in listing.entries if isinstance(entry, Prompt) for answer in entry.answers
        )
        return replace(listing, match=match_for(answers, match or listing.match))
    if match is not None:
        raise InputError("--match is for prompts with answers, and this data has none. Leave it out.")
    return listing


def _on_channel(listing: Listing, channel: int) -> list[Clip]:
    clips = [entry for entry in listing.entries if isinstance(entry, Clip)]
    if channel < 1:
        raise InputError(f"--channel {channel}: channels count from 1, which is the left one.")
    if not clips or any(clip.channel not in (None, channel) for clip in clips):
        raise InputError("--channel is for audio whose transcripts name no channel themselves. Leave it out.")
    return [replace(clip, channel=channel) for clip in clips]


def _check_request(source: Path | None, out: Path, limit: int | None) -> None:
    """What can be refused before a long download or listing."""
    from ._destination import refuse_foreign

    if limit is not None and limit < 1:
        raise InputError(f"--limit {limit} leaves no samples. Give 1 or more.")
    if source is not None and not source.exists():
        raise InputError(f"{source} does not exist. Check the path.")
    if source is not None and out.resolve().is_relative_to(source.resolve()):
        raise InputError(f"{out} lies in {source}, which omnibench only reads. Choose a folder outside it.")
    refuse_foreign(out)


def _finish(
    listing: Listing,
    name: str,
    out: Path,
    limit: int | None,
    terms: Sequence[str],
    equivalents: Equivalents,
    on_progress: OnProgress,
) -> Manifest:
    from ._dataset import write_dataset
    from ._destination import draft_folder, place

    if (terms := clean_terms(terms)) and listing.kind != "truth":
        raise InputError(
            f"Terms are scored against known words, and {name} has references of kind {listing.kind}. "
            "Leave out --terms."
        )
    check_entries(listing, name)
    listing = replace(
        listing,
        vocabulary=clean_terms([*listing.vocabulary, *terms]),
        equivalents=checked_equivalents(equivalents, listing.kind),
    )
    out = out.resolve()
    _refuse_own_audio(listing, out)
    if limit is not None:
        chosen = pick(listing.entries, limit, in_strata=listing.in_strata)
        listing = replace(listing, entries=[entry for entry in listing.entries if entry.id in chosen])
    # A draft lies on the file system of its destination, so that moving it copies nothing.
    with draft_folder(out if out.is_dir() else out.parent) as draft:
        manifest = write_dataset(listing, draft, on_progress)
        place(draft, out, manifest)
    return manifest


def _refuse_own_audio(listing: Listing, out: Path) -> None:
    if not (out / "audio").is_dir():
        return
    files = (entry.audio for entry in listing.entries if isinstance(entry, Clip))
    folders = {file.parent for file in files if isinstance(file, Path)}
    if any(folder.resolve() == out / "audio" for folder in folders):
        raise InputError(f"{out} holds the audio that is being read. Give --out another folder.")
