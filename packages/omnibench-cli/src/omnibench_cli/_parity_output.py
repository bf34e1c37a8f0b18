"""What `diff` prints for people."""

import click

from omnibench._views.lines import Tone
from omnibench._views.parity import divergence_line, parity_fields, verdict_name
from omnibench._views.text import plain
from omnibench_spec import ParityReport, Result

from ._terminal import echo_field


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
