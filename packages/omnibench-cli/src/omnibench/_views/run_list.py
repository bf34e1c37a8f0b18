"""The saved runs as tables: for the terminal, a pull request, a spreadsheet or a program."""

from collections.abc import Iterator, Sequence

from omnibench_scorer import comparable_groups
from omnibench_spec import Result

from .._store.saved_runs import SavedRun
from .figures import UNKNOWN, model_name, percent_range, run_name
from .formats import csv_table, markdown, markdown_table
from .lines import RunTable
from .means import mean_tables
from .standings import (
    BEYOND_WORDS,
    CPU,
    DISTANCE_NOTE,
    FIGURES,
    STREAMING,
    TOKEN_TIMES,
    WER,
    Figure,
    group_details,
    group_title,
    hardware_name,
    interval_of,
    is_personal,
    measured,
    setup_names,
)

MOST_CHARS = 120
_SAVED = "Saved (UTC)"
_FIELDS = (
    *("id", "saved", "state", "failed", "findings", "model", "setup", "hardware", "task", "samples"),
    *("dataset_sha256", "references_sha256", "normalizer", "wer_ci95_low", "wer_ci95_high"),
    *(figure.key for figure in FIGURES if figure not in (CPU, *STREAMING, *BEYOND_WORDS, *TOKEN_TIMES)),
    *("label", CPU.key),
    *(figure.key for figure in (*STREAMING, *BEYOND_WORDS, *TOKEN_TIMES)),
)


def runs_as_csv(runs: Sequence[SavedRun]) -> str:
    return csv_table(_FIELDS, (record.values() for record in run_records(runs)))


def runs_as_markdown(runs: Sequence[SavedRun]) -> str:
    return "\n".join(map(_as_markdown, run_tables(runs)))


def _as_markdown(table: RunTable) -> str:
    rows = ([markdown(cell, MOST_CHARS) for cell in row] for row in table.rows)
    return (
        f"### {markdown(table.title)}\n\n{markdown(table.details)}\n\n{markdown_table(table.header, rows)}\n"
    )


def _groups(runs: Sequence[SavedRun]) -> list[list[tuple[SavedRun, Result]]]:
    return comparable_groups(((run, run.overview) for run in runs if run.overview), lambda pair: pair[1])


def run_tables(runs: Sequence[SavedRun]) -> Iterator[RunTable]:
    if unscored := [run for run in runs if not run.overview]:
        yield RunTable(
            title="Runs without a result",
            details="For the cause and the fix: omnibench results show ID",
            header=("Run", "State", "Model", "Task", _SAVED),
            rows=[
                (
                    run.id,
                    run.state,
                    run_name(run.label, run.identity.model) if run.identity else UNKNOWN,
                    run.identity.task.id if run.identity else UNKNOWN,
                    _minute(run),
                )
                for run in unscored
            ],
        )
    yield from map(_standing, _groups(runs))
    yield from mean_tables(run.overview for run in runs if run.overview)


def _standing(group: Sequence[tuple[SavedRun, Result]]) -> RunTable:
    results = [result for _, result in group]
    figures = [
        figure
        for figure in measured(results)
        if figure.key not in ("cer", "peak_memory_mb", "cpu_s") and figure not in TOKEN_TIMES
    ]
    columns = {
        "Run": [run.id for run, _ in group],
        "Check": list(map(_checks, results)),
        "Model": [run_name(result.label, result.identity.model) for result in results],
        **{
            "WER (95% interval)" if figure is WER else figure.title: [_cell(figure, r) for r in results]
            for figure in figures
        },
        _SAVED: [_minute(run) for run, _ in group],
        "Set-up": _setups(group),
    }
    details = group_details(results[0]) + (f". {DISTANCE_NOTE}" if results[0].consensus else "")
    return RunTable.of_columns(group_title(results[0]), details, columns)


def _setups(group: Sequence[tuple[SavedRun, Result]]) -> list[str]:
    return setup_names([result for _, result in group], words=not is_personal(group[0][1]))


def _checks(result: Result) -> str:
    counts = (
        (result.counts.error, "failed"),
        (result.counts.past_context, "past context"),
        (result.counts.missing, "not run"),
    )
    parts = [f"{count:,} {what}" for count, what in counts if count]
    codes = [finding.code for finding in result.findings]
    return ", ".join(parts + [code for code in codes if code not in ("failed_samples", "partial_run")])


def _cell(figure: Figure, result: Result) -> str:
    interval = interval_of(figure, result)
    return figure.text(result) + (f" ({percent_range(interval)})" if interval else "")


def _minute(run: SavedRun) -> str:
    return run.saved[:16].replace("T", " ")


def run_records(runs: Sequence[SavedRun]) -> list[dict[str, object]]:
    """One flat record a run, in the order of the tables. Rates are fractions, and unmeasured is None."""
    records = [_record(run, None) for run in runs if not run.overview]
    for group in _groups(runs):
        records += [_record(run, setup) for (run, _), setup in zip(group, _setups(group), strict=True)]
    return records


def _record(run: SavedRun, setup: str | None) -> dict[str, object]:
    record: dict[str, object] = dict.fromkeys(_FIELDS)
    record.update(id=run.id, saved=run.saved, state=run.state, label=run.label)
    if identity := run.identity:
        record.update(
            model=model_name(identity.model),
            hardware=hardware_name(identity),
            task=identity.task.id,
            samples=identity.dataset.samples,
            dataset_sha256=identity.dataset.content_sha256,
        )
    if result := run.overview:
        record.update(
            {figure.key: figure.value(result) for figure in FIGURES},
            failed=result.counts.error,
            findings=" ".join(finding.code for finding in result.findings),
            setup=setup,
            references_sha256=result.scoring.references_sha256,
            normalizer=result.scoring.normalizer,
        )
        if result.accuracy and result.accuracy.wer.ci95:
            record["wer_ci95_low"], record["wer_ci95_high"] = result.accuracy.wer.ci95
    return record
