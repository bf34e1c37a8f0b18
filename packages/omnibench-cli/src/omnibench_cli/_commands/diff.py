"""`omnibench diff`."""

import sys
from pathlib import Path
from typing import Any

import click

from .. import _options
from .report import include_takes
from .results import complete_results

EXAMPLES = """\b
Examples:
  omnibench diff float32.json int8.json
  omnibench diff main.json branch.json --margin 0.2 --max-slowdown 1.1 --format markdown
"""


@click.command("diff", epilog=EXAMPLES)
@click.argument("baseline", type=_options.PATH, shell_complete=complete_results)
@click.argument("candidate", type=_options.PATH, shell_complete=complete_results)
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
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "markdown"]),
    default="text",
    show_default=True,
    help="Markdown suits a pull request, so it leaves out the words of a person's takes.",
)
@include_takes
@_options.as_json
def command(
    baseline: Path,
    candidate: Path,
    out: Path | None,
    show: int,
    form: str,
    include_takes: bool,
    as_json: bool,
    **limits: Any,
) -> None:
    """Compare two results, and exit 1 unless the candidate passes.

    Each is a result file, a run's folder or a saved run's id.
    """
    from omnibench_scorer import diff
    from omnibench_spec import write_document

    from .._formats import echo_utf8
    from .._saved_runs import path_or_run, result_at
    from .._standings import is_personal
    from .._summaries.output import echo_document
    from .._summaries.parity import echo_parity, parity_markdown

    if as_json and form != "text":
        raise click.UsageError("Give --json or --format, not both.")
    old, new = result_at(path_or_run(baseline)), result_at(path_or_run(candidate))
    report = diff(old, new, **limits)
    if out:
        write_document(out, report)
    if as_json:
        echo_document(report)
    elif form == "markdown":
        echo_utf8(parity_markdown(report, old, new, show, words=include_takes or not is_personal(old)))
    else:
        echo_parity(report, old, new, show)
    sys.exit(0 if report.passed else 1)
