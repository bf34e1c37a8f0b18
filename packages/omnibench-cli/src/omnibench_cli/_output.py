"""What the commands print: summaries for people, and documents for programs."""

import sys

import click

from omnibench import Event, Notice
from omnibench._views.lines import Tone
from omnibench._views.parity import divergence_line, parity_fields, verdict_name
from omnibench._views.summary import summary
from omnibench._views.text import plain
from omnibench_spec import Document, ParityReport, Result, document_chunks

from ._terminal import echo_field, echo_lines


def echo_document(document: Document) -> None:
    sys.stdout.buffer.writelines(document_chunks(document))
    sys.stdout.buffer.flush()


def echo_notice(event: Event) -> None:
    """The observer of a command that only writes a file."""
    if isinstance(event, Notice):
        echo_field("Note", event.message)


def echo_result(result: Result, saved: object, *, as_json: bool) -> None:
    if as_json:
        echo_document(result)
    else:
        echo_lines(summary(result))
        if saved:
            echo_field("Saved", str(saved))


def exit_if_all_failed(result: Result) -> None:
    if result.samples and not result.counts.ok:
        sys.exit(1)


def echo_parity(report: ParityReport, baseline: Result, most: int) -> None:
    tone: Tone
    outcome, tone = ("PASSED", "good") if report.passed else ("FAILED", "bad")
    echo_field(outcome, f"{verdict_name(report)}: {report.reason}", tone)
    for label, text in parity_fields(report):
        echo_field(label, text, "bad" if label == "Gate" else None)
    styles = {"same": ("{}", None), "old": ("[-{}-]", "red"), "new": ("{{+{}+}}", "green")}
    shown = report.divergences[:most]
    if shown:
        click.secho(
            f"\n{len(shown)} of {len(report.divergences):,} differences, worst first, as [-baseline-] {{+candidate+}}:",
            dim=True,
        )
    for divergence in shown:
        pieces = (
            click.style(styles[kind][0].format(plain(text, 200)), fg=styles[kind][1])
            for kind, text in divergence_line(divergence, baseline)
        )
        click.echo(f"  {click.style(plain(divergence.id, 80), bold=True)}  {''.join(pieces)}")
