"""Bringing results up to today's rules before they are compared or reported."""

import shlex
from collections.abc import Sequence

from omnibench_scorer import is_outdated, rescore
from omnibench_spec import RESULT_FILE, Result, shareable_result

from ._events import Notice, Observer
from ._references import ReferenceFinder
from ._run import Run


def up_to_date(runs: Sequence[Run], finder: ReferenceFinder, observer: Observer) -> list[Result]:
    """Each run's result, fit to share, and scored again in memory if it is outdated and its references are at hand."""
    results = []
    for run in runs:
        result = shareable_result(run.result)
        if is_outdated(result) and (source := finder.find(result)):
            result = rescore(result, source.references)
            note = (
                f"{_name(run)} is from an earlier release, and was scored again here. Its file is unchanged."
            )
            observer(Notice(message=note))
        results.append(result)
    if stale := [run for run, result in zip(runs, results, strict=True) if is_outdated(result)]:
        finder.refuse_unused()
        for run in stale:
            observer(Notice(message=how_to_update(run)))
    return results


def how_to_update(run: Run) -> str:
    file = (
        "RESULT"
        if run.path is None
        else shlex.quote(str(run.path / RESULT_FILE if run.path.is_dir() else run.path))
    )
    rules = f" ({run.result.scoring.normalizer})" if run.result.scoring.normalizer else ""
    return (
        f"{_name(run)} has the figures of an earlier release{rules}, and its references are not at hand. "
        f"To score it again, give --dataset here, or run: omnibench score {file} --dataset DIR|PAIRS --out {file}"
    )


def _name(run: Run) -> str:
    return str(run.id or run.path or "A result")
