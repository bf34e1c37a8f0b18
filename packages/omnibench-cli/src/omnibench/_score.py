"""Scoring: transcripts that you have, a recorded run, or a result once more."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Unpack

from msgspec.structs import replace

import omnibench_scorer as scorer
from omnibench_corpus import Encoding, Transcripts, pairs_in_memory, read_pairs
from omnibench_spec import (
    ARTIFACT_FILE,
    MANIFEST_FILE,
    RESULT_FILE,
    InputError,
    Match,
    Result,
    kind_of,
)

from ._events import Notice, Observer, unobserved
from ._inputs import EquivalentsSource, StrPath, TermsSource, load_word_lists
from ._references import GivenReferences, ReferenceOptions, Source, read_folder
from ._run import Run, RunSource, finder_for, open_run
from ._store.result_file import write_result
from ._store.saved_runs import path_or_run


def wer(
    pairs: Any,
    hyp: Any = None,
    *,
    language: str,
    normalizer: str = "standard",
    terms: TermsSource = None,
    equivalents: EquivalentsSource = None,
    label: str | None = None,
    ref_column: str | None = None,
    hyp_column: str | None = None,
    id_column: str | None = None,
    by: Sequence[str] = (),
    layout: str | None = None,
    encoding: Encoding = "utf-8",
    out: StrPath | None = None,
    workers: int = 1,
    observer: Observer = unobserved,
) -> Run:
    """Score transcripts that you already have.

    `pairs` is a table's path, a pandas or polars frame, or a list of dicts or of `(reference, hypothesis)`.
    With `hyp`, it holds only the references: the two are then both paths, or both lists of texts.
    `by` names the columns to keep as tags. The observer is told of files and columns that were not used.
    `workers` is how many processes may share a large input, or -1 for every core.
    """
    word_lists = load_word_lists(terms, equivalents, encoding)
    read: Transcripts
    if isinstance(pairs, str | os.PathLike) and isinstance(hyp, str | os.PathLike | None):
        read = read_pairs(
            pairs,
            hyp,
            ref_column=ref_column,
            hyp_column=hyp_column,
            id_column=id_column,
            by=by,
            layout=layout,
            encoding=encoding,
        )
    elif isinstance(pairs, str | os.PathLike) or isinstance(hyp, str | os.PathLike):
        raise InputError("Give the references and the hypotheses both as paths, or both as lists of texts.")
    else:
        data = pairs if hyp is None else {"ref": list(pairs), "hyp": list(hyp)}
        read = pairs_in_memory(data, ref_column=ref_column, hyp_column=hyp_column, id_column=id_column, by=by)
    if read.unused:
        observer(Notice(message=read.unused))
    with scorer.in_processes(workers):
        result = scorer.score_pairs(
            read.columns,
            language=language,
            normalizer=normalizer,
            **word_lists,
            system=read.system,
            label=label,
        )
    return _finished(
        result,
        out,
        lambda: Source(name="The data", references=scorer.reference_set(read.columns, **word_lists)),
    )


def score(
    run: RunSource | Sequence[StrPath],
    *,
    normalizer: str | None = None,
    match: Match | None = None,
    partial: bool = False,
    label: str | None = None,
    slo: scorer.SloSource = None,
    out: StrPath | None = None,
    workers: int = 1,
    observer: Observer = unobserved,
    **references: Unpack[ReferenceOptions],
) -> Run:
    """Score a run artifact, a list of all the shards of one run, or the outputs that a result holds.

    The references are those of `dataset`, or else those beside the run. `normalizer` is `standard` for an
    artifact, and a result's own for a result. `match` is likewise the dataset's, or a result's own.
    """
    given = GivenReferences(**references)
    if len(given.sources) > 1:
        raise InputError("Give one --dataset to score against.")
    items = [run] if isinstance(run, Run | Result | str | os.PathLike) else list(run)
    paths = [path_or_run(item) for item in items if isinstance(item, str | os.PathLike)]
    if len(items) == 1 and (not paths or _is_result(paths[0])):
        earlier = open_run(paths[0] if paths else items[0])
        source = given.sources[0] if given.sources else _own_references(earlier)
        with scorer.in_processes(workers):
            result = scorer.rescore(
                earlier.result,
                source.references,
                manifest=source.manifest(),
                normalizer=normalizer,
                match=match,
                **given.word_lists,
                label=label,
                slo=slo,
            )
        if (
            earlier.result.accuracy
            and earlier.result.accuracy.terms
            and not (result.accuracy and result.accuracy.terms)
        ):
            observer(
                Notice(message="The result had terms, and these references have none. Give the same --terms.")
            )
    else:
        if not paths or len(paths) < len(items):
            raise InputError("Give one run or result, or the paths of all the shards of one run.")
        source = given.sources[0] if given.sources else _beside(paths[0])
        if (manifest := source.manifest()) is None:
            raise InputError(
                f"There is no {MANIFEST_FILE} in {source.name}. Give the dataset's folder with --dataset."
            )
        with scorer.in_processes(workers):
            result = scorer.score(
                manifest,
                source.references,
                paths,
                normalizer=normalizer or "standard",
                match=match,
                **given.word_lists,
                partial=partial,
                slo=slo,
                label=label,
            )
    if out is None and source.folder and (source.folder / RESULT_FILE).exists():
        observer(
            Notice(
                message=f"This is not saved. To replace the earlier result, add --out {source.folder / RESULT_FILE}"
            )
        )
    return _finished(
        result,
        out,
        lambda: replace(source, references=scorer.reference_set(source.references, **given.word_lists)),
    )


def _is_result(path: Path) -> bool:
    if path.is_dir():
        return (path / RESULT_FILE).exists() and not (path / ARTIFACT_FILE).exists()
    return path.is_file() and kind_of(path) == "result"


def _beside(path: Path) -> Source:
    folder = path if path.is_dir() else path.parent
    if not (folder / MANIFEST_FILE).exists():
        raise InputError(f"There is no {folder / MANIFEST_FILE}. Give the dataset's folder with --dataset.")
    return read_folder(folder)


def _own_references(run: Run) -> Source:
    """Those in the run's folder, which may have been corrected since, or else those that it was scored with."""
    if run.path and run.result.run_profile:
        return _beside(run.path)
    if source := finder_for([run], GivenReferences()).find(run.result):
        return source
    raise InputError(
        "A result holds no references. Give its dataset's folder or its file of pairs with --dataset."
    )


def _finished(result: Result, out: StrPath | None, references: Callable[[], Source]) -> Run:
    if out is not None:
        write_result(out, result)
    return Run(result, None if out is None else Path(out), references)
