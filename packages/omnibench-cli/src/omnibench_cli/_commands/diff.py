"""`omnibench diff`."""

import sys
from pathlib import Path
from typing import Any

import click

from .. import _options

EXAMPLES = """\b
Examples:
  omnibench diff float32.json int8.json
  omnibench diff main.json branch.json --margin 0.2 --max-slowdown 1.1 --format markdown
"""


@click.command("diff", epilog=EXAMPLES)
@click.argument("baseline", type=_options.PATH)
@click.argument("candidate", type=_options.PATH)
@click.option("--out", type=_options.PATH, metavar="FILE", help="Write the parity report here.")
@click.option(
    "--margin",
    type=float,
    default=0.5,
    show_default=True,
    metavar="POINTS",
    help="The rise in WER that is harmless.",
)
@click.option(
    "--max-distance", type=float, metavar="D", help="The fraction of words by which outputs may differ."
)
@click.option(
    "--max-slowdown", type=float, metavar="RATIO", help="How many times as long the candidate may take."
)
@click.option(
    "--show",
    type=click.IntRange(min=0),
    default=10,
    show_default=True,
    metavar="N",
    help="Differences to print.",
)
@_options.as_json
def command(
    baseline: Path, candidate: Path, out: Path | None, show: int, as_json: bool, **limits: Any
) -> None:
    """Compare two results, and exit 1 unless the candidate passes.

    Each is a result file, a run's folder or a saved run's id.
    """
    from omnibench_scorer import diff
    from omnibench_spec import read_result, write_document

    from .._saved_runs import path_or_run
    from .._summaries.output import echo_document
    from .._summaries.parity import echo_parity

    old, new = read_result(path_or_run(baseline)), read_result(path_or_run(candidate))
    report = diff(old, new, **limits)
    if out:
        write_document(out, report)
    if as_json:
        echo_document(report)
    else:
        echo_parity(report, old, new, show)
    sys.exit(0 if report.passed else 1)
