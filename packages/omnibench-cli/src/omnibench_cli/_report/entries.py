"""The results of a report, each with those of its words that may be shown."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import msgspec

from omnibench_corpus import read_pairs, read_terms
from omnibench_scorer import Confusion, alignments, confusions, worst_samples
from omnibench_spec import (
    REFERENCES_FILE,
    InputError,
    Pair,
    References,
    Result,
    ScoredSample,
    read_references,
)

from .._saved_runs import path_or_run, result_at
from .._standings import is_personal
from .._word_changes import Piece, word_changes

_Source: TypeAlias = References | list[Pair]

_NO_TEXT = (
    "All spoken and generated words are left out (--no-text), with failure messages and text in settings."
)
_TAKES = (
    "Words from a person's takes are left out, with failure messages and text in settings. "
    "--include-takes shows them."
)
_NO_REFERENCES = (
    "Confusions and word-level differences are left out, for want of the references that the result was "
    "scored with. Give them with --dataset, and the same --terms if it had any."
)
_MOST_SAMPLES = 10
_MOST_CONFUSIONS = 12


class Flawed(msgspec.Struct, frozen=True, kw_only=True):
    """`pieces` is empty where the words are left out."""

    sample: ScoredSample
    edits: int
    pieces: Sequence[Piece] = ()


class Entry(msgspec.Struct, frozen=True, kw_only=True):
    """`number` is the place on the command line, from 1. `words` says whether any may be shown."""

    number: int
    result: Result
    words: bool
    left_out: str | None
    worst: Sequence[Flawed]
    confusions: Sequence[Confusion] = ()


def read_entries(
    names: Sequence[Path],
    datasets: Sequence[Path],
    terms: Path | None,
    reading: Mapping[str, Any],
    *,
    no_text: bool,
    include_takes: bool,
) -> list[Entry]:
    """`reading` holds the keywords of `read_pairs`. A dataset that fits no result in need of one is refused."""
    paths = list(map(path_or_run, names))
    vocabulary = read_terms(terms, reading["encoding"]) if terms else []
    given = {path: _read_dataset(path, reading) for path in datasets}
    entries, unused = [], list(given)
    for number, path in enumerate(paths, 1):
        result = result_at(path)
        withheld = _NO_TEXT if no_text else _TAKES if is_personal(result) and not include_takes else None
        worst = [Flawed(sample=s, edits=count) for s, count in worst_samples(result, _MOST_SAMPLES)]
        left_out = withheld or (_NO_REFERENCES if worst else None)
        entry = Entry(number=number, result=result, words=not withheld, left_out=left_out, worst=worst)
        if worst and not withheld:
            for origin, source in _sources(given, path):
                if aligned := _aligned(entry, source, vocabulary):
                    entry, unused = aligned, [other for other in unused if other != origin]
                    break
        entries.append(entry)
    if unused and any(entry.left_out == _NO_REFERENCES for entry in entries):
        raise InputError(
            f"{unused[0]} does not hold the references that any of these results was scored with. Give the "
            "same --terms and columns as then, score the results again, or leave out --dataset."
        )
    return entries


def _read_dataset(path: Path, reading: Mapping[str, Any]) -> _Source:
    if path.is_dir() or (path.name == REFERENCES_FILE and not reading["hyp_path"]):
        return read_references(path)
    try:
        return read_pairs(path, **reading).pairs
    except InputError as error:
        raise InputError(
            f"{error} For a result of `wer REF HYP`, give REF as --dataset and HYP as --hyp."
        ) from None


def _sources(given: Mapping[Path, _Source], result: Path) -> Iterator[tuple[Path | None, _Source]]:
    yield from given.items()
    with contextlib.suppress(InputError):
        yield None, read_references(result if result.is_dir() else result.parent)


def _aligned(entry: Entry, source: _Source, vocabulary: Sequence[str]) -> Entry | None:
    """None unless the scorer finds these to be the result's own references. --terms may be another result's."""
    ids = [flawed.sample.id for flawed in entry.worst]
    for terms in (vocabulary, []) if vocabulary else ([],):
        try:
            steps = alignments(entry.result, source, ids, terms=terms)
        except InputError:
            continue
        worst = [
            msgspec.structs.replace(flawed, pieces=word_changes(steps[flawed.sample.id], context=6, most=12))
            for flawed in entry.worst
        ]
        commonest = confusions(entry.result, source, terms=terms, most=_MOST_CONFUSIONS)
        return msgspec.structs.replace(entry, left_out=None, worst=worst, confusions=commonest)
    return None
