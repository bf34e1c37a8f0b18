"""Setting a candidate against its baseline."""

from collections.abc import Collection
from typing import Unpack

import omnibench_scorer as scorer
from omnibench_spec import InputError, ParityReport, Result, write_document

from ._events import Event, Observer, unobserved
from ._inputs import StrPath
from ._references import GivenReferences, ReferenceFinder, ReferenceOptions
from ._run import RunSource, finder_for, open_run
from ._updating import how_to_update, up_to_date


def diff(
    baseline: RunSource,
    candidate: RunSource,
    *,
    margin: float | None = None,
    max_distance: float | None = None,
    max_slowdown: float | None = None,
    ignore: Collection[str] = (),
    common: bool = False,
    out: StrPath | None = None,
    workers: int = 1,
    observer: Observer = unobserved,
    **references: Unpack[ReferenceOptions],
) -> ParityReport:
    """Compare two runs of one dataset. The report's `passed` says whether the candidate is good enough.

    `margin` is in points: of WER, where it is 0.5 unless given, or of right answers, which then decide.
    `max_distance` is a fraction of the baseline's words, and `max_slowdown` is the candidate's time over the
    baseline's. `ignore` names gates to turn off. `common` compares the samples that two datasets share.
    """
    runs = [open_run(baseline), open_run(candidate)]
    finder = finder_for(runs, GivenReferences(**references))
    notices: list[Event] = []
    with scorer.in_processes(workers):
        old, new = results = up_to_date(runs, finder, notices.append)
        stale = [run for run, result in zip(runs, results, strict=True) if scorer.is_outdated(result)]
        if len(stale) == 1 and {"scoring.normalizer", "scoring.terms"} & set(
            scorer.unshared_conditions(old, new)
        ):
            raise InputError(how_to_update(stale[0]))
        report = scorer.diff(
            old,
            new,
            margin=margin,
            max_distance=max_distance,
            max_slowdown=max_slowdown,
            ignore=ignore,
            common=(_scored_with(old, finder), _scored_with(new, finder)) if common else None,
        )
    for notice in notices:
        observer(notice)
    if out is not None:
        write_document(out, report)
    return report


def _scored_with(result: Result, finder: ReferenceFinder) -> scorer.ScoredWith | None:
    """Two datasets may have the same references and other inputs, so a run's own manifest is looked for."""
    for source in finder.matching(result):
        manifest = source.manifest() if result.run_profile else None
        if not result.run_profile or (manifest and manifest.dataset == result.identity.dataset):
            return scorer.ScoredWith(references=source.references, manifest=manifest)
    return None
