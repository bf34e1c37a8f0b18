"""Refusing, before anything is written, what the schemas would refuse afterwards."""

from collections.abc import Iterable, Sequence

from omnibench_spec import InputError, name_some
from omnibench_spec.limits import MAX_ID_CHARS, MAX_SAMPLES, MAX_TEXT_CHARS

from ._entries import Clip, Prompt
from ._listing import Listing
from ._readers.ids import check_unique
from ._readers.row_details import spelled_language

_MOST_ANSWERS = 1_000


def language_tag(text: str) -> str:
    """The user's `--language` in its usual spelling, so that `EN_us` and `en-US` name one task."""
    if (tag := spelled_language(text)) is None:
        raise InputError(f"--language {text[:80]!r} is not a language tag. Give one such as en, th or pt-BR.")
    return tag


def clean_terms(terms: Iterable[str]) -> list[str]:
    """Terms as `terms.txt` holds them: each on one line, once, in order."""
    if isinstance(terms, str):
        raise InputError("The terms are one string. Give a list with a word or phrase in each item.")
    cleaned = list(dict.fromkeys(filter(None, (" ".join(term.split()) for term in terms))))
    for term in cleaned:
        check_text(term, "The term", term, MAX_ID_CHARS)
    return cleaned


def check_text(text: str | None, what: str, name: str, most: int = MAX_TEXT_CHARS) -> None:
    """Refuse a text that is too long or is not Unicode. A message calls it `what`, and then `name`."""
    if text is None:
        return
    if len(text) > most:
        raise InputError(
            f"{what} {name_some([name])} has {len(text):,} characters, and the limit is {most:,}. Shorten it."
        )
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError(
            f"{what} {name_some([name])} holds {text[error.start]!r}, which is not a character. "
            "Write it again in UTF-8."
        ) from None


def check_entries(listing: Listing, source: str) -> None:
    """Refuse entries that cannot form a dataset of the listing's kind. Messages open with `source`."""
    entries = listing.entries
    if not 0 < len(entries) <= MAX_SAMPLES:
        raise InputError(f"{source} gives {len(entries):,} samples. A dataset has 1 to {MAX_SAMPLES:,}.")
    check_unique(source, [entry.id for entry in entries])
    try:
        for entry in entries:
            _check_entry(entry)
        _check_references(listing)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def _check_entry(entry: Clip | Prompt) -> None:
    if not entry.id:
        raise InputError("A sample has an empty id. Give it one.")
    check_text(entry.id, "The id", entry.id, MAX_ID_CHARS)
    if isinstance(entry, Clip):
        check_text(entry.text, "The text of", entry.id)
        check_text(entry.speaker, "The speaker of", entry.id, MAX_ID_CHARS)
        for term in entry.terms:
            check_text(term, "A term of", entry.id, MAX_ID_CHARS)
    else:
        for text in entry.texts:
            check_text(text, "The prompt of", entry.id)
        check_text(entry.prefix_group, "The prefix_group of", entry.id, MAX_ID_CHARS)


def _check_references(listing: Listing) -> None:
    if listing.kind != "none":
        _refuse(
            [entry.id for entry in listing.entries if words_of(entry) is None],
            "answer" if listing.kind == "answer" else "text",
            "Add it, or measure speed alone with --reference-kind none.",
        )
    for entry in listing.entries if listing.kind == "answer" else ():
        if isinstance(entry, Prompt):
            _check_answers(entry)
    if listing.task.mode == "shared_prefix_cold_warm":
        _refuse(
            [entry.id for entry in listing.entries if isinstance(entry, Prompt) and not entry.prefix_group],
            "prefix_group",
            "Give every prompt one, or remove the column.",
        )


def _check_answers(prompt: Prompt) -> None:
    if len(prompt.answers) > _MOST_ANSWERS or max(map(len, prompt.answers)) > MAX_ID_CHARS:
        raise InputError(
            f"The answers of {name_some([prompt.id])} are past the limit of {_MOST_ANSWERS:,}, each of "
            f"{MAX_ID_CHARS:,} characters. Give short answers, or measure speed alone with --reference-kind none."
        )
    check_text("".join(prompt.answers), "The answer of", prompt.id)


def words_of(entry: Clip | Prompt) -> str | None:
    """The text of an entry's reference, if it has one. Silence has one; an empty answer is none."""
    return entry.text if isinstance(entry, Clip) else next(iter(entry.answers), None)


def _refuse(ids: Sequence[str], lacking: str, fix: str) -> None:
    if ids:
        raise InputError(f"There is no {lacking} for {name_some(list(ids))}. {fix}")
