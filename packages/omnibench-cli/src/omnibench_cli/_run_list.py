"""The saved runs as tables: for the terminal, a pull request, a spreadsheet or a program."""

from collections.abc import Iterator, Sequence

import click
import msgspec

from omnibench_spec import encode_line

from ._figures import UNKNOWN, model_name, percent_range
from ._formats import csv_table, echo_utf8, markdown, markdown_table
from ._saved_runs import SavedRun
from ._standings import (
    DISTANCE_NOTE,
    FIGURES,
    WER,
    Figure,
    Overview,
    comparable,
    group_details,
    group_title,
    hardware_name,
    is_personal,
    measured,
    setup_names,
)
from ._terminal import echo_table, plain

_MOST_CHARS = 120
_SAVED = "Saved (UTC)"
_FIELDS = (
    *("id", "saved", "state", "failed", "findings", "model", "setup", "hardware", "task", "samples"),
    *("dataset_sha256", "references_sha256", "normalizer", "wer_ci95_low", "wer_ci95_high"),
    *(figure.key for figure in FIGURES),
)


class _Table(msgspec.Struct, frozen=True, kw_only=True):
    title: str
    details: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


def echo_runs(runs: Sequence[SavedRun], form: str) -> None:
    if form == "json":
        click.echo(encode_line(_records(runs)), nl=False)
    elif form == "csv":
        echo_utf8(csv_table(_FIELDS, (record.values() for record in _records(runs))))
    elif not runs:
        click.echo("There are no saved runs. `omnibench bench` makes one.")
    elif form == "markdown":
        echo_utf8("\n".join(map(_as_markdown, _tables(runs))))
    else:
        for place, table in enumerate(_tables(runs)):
            click.secho("\n" * bool(place) + plain(table.title), bold=True)
            click.secho(plain(table.details), dim=True)
            echo_table(table.header, ([plain(cell, _MOST_CHARS) for cell in row] for row in table.rows), "  ")


def _as_markdown(table: _Table) -> str:
    rows = ([markdown(cell, _MOST_CHARS) for cell in row] for row in table.rows)
    return (
        f"### {markdown(table.title)}\n\n{markdown(table.details)}\n\n{markdown_table(table.header, rows)}\n"
    )


def _groups(runs: Sequence[SavedRun]) -> list[list[tuple[SavedRun, Overview]]]:
    return comparable(((run, run.overview) for run in runs if run.overview), lambda pair: pair[1])


def _tables(runs: Sequence[SavedRun]) -> Iterator[_Table]:
    if unscored := [run for run in runs if not run.overview]:
        yield _Table(
            title="Runs without a result",
            details="For the cause and the fix: omnibench results show ID",
            header=("Run", "State", "Model", "Task", _SAVED),
            rows=[
                (
                    run.id,
                    run.state,
                    model_name(run.identity.model) if run.identity else UNKNOWN,
                    run.identity.task.id if run.identity else UNKNOWN,
                    _minute(run),
                )
                for run in unscored
            ],
        )
    yield from map(_standing, _groups(runs))


def _standing(group: Sequence[tuple[SavedRun, Overview]]) -> _Table:
    results = [result for _, result in group]
    figures = [figure for figure in measured(results) if figure.key not in ("cer", "peak_memory_mb")]
    columns = {
        "Run": [run.id for run, _ in group],
        "Check": list(map(_doubts, results)),
        "Model": [model_name(result.identity.model) for result in results],
        **{
            "WER (95% interval)" if figure is WER else figure.title: [_cell(figure, r) for r in results]
            for figure in figures
        },
        _SAVED: [_minute(run) for run, _ in group],
        "Set-up": _setups(group),
    }
    shown = {title: cells for title, cells in columns.items() if any(cells)}
    return _Table(
        title=group_title(results[0]),
        details=group_details(results[0]) + (f". {DISTANCE_NOTE}" if results[0].consensus else ""),
        header=list(shown),
        rows=list(zip(*shown.values(), strict=True)),
    )


def _setups(group: Sequence[tuple[SavedRun, Overview]]) -> list[str]:
    return setup_names([result for _, result in group], words=not is_personal(group[0][1]))


def _doubts(result: Overview) -> str:
    counts = ((result.counts.error, "failed"), (result.counts.missing, "not run"))
    parts = [f"{count:,} {what}" for count, what in counts if count]
    codes = [finding.code for finding in result.findings]
    return ", ".join(parts + [code for code in codes if code not in ("failed_samples", "partial_run")])


def _cell(figure: Figure, result: Overview) -> str:
    interval = result.accuracy.wer.ci95 if figure is WER and result.accuracy else None
    return figure.text(result) + (f" ({percent_range(interval)})" if interval else "")


def _minute(run: SavedRun) -> str:
    return run.saved[:16].replace("T", " ")


def _records(runs: Sequence[SavedRun]) -> list[dict[str, object]]:
    """One flat record a run, in the order of the tables. Rates are fractions, and unmeasured is None."""
    records = [_record(run, None) for run in runs if not run.overview]
    for group in _groups(runs):
        records += [_record(run, setup) for (run, _), setup in zip(group, _setups(group), strict=True)]
    return records


def _record(run: SavedRun, setup: str | None) -> dict[str, object]:
    record: dict[str, object] = dict.fromkeys(_FIELDS)
    record.update(id=run.id, saved=run.saved, state=run.state)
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
