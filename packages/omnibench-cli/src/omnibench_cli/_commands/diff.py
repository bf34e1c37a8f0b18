"""`omnibench diff`."""

import sys
from pathlib import Path
from typing import Any

import click

from .. import _options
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
@_options.gates
@click.option(
    "--max-slowdown", type=float, metavar="RATIO", help="How many times as long the candidate may take."
)
@click.option(
    "--common", is_flag=True, help="Compare the samples that two datasets share, and count the rest."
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
@_options.include_takes
@_options.references
@_options.as_json
def command(
    baseline: Path,
    candidate: Path,
    show: int,
    form: str,
    include_takes: bool,
    as_json: bool,
    **arguments: Any,
) -> None:
    """Compare two results, and exit 1 unless the candidate passes.

    Each is a result file, a run's folder or a saved run's id.
    """
    from omnibench import diff, open_run
    from omnibench._views.parity import parity_markdown
    from omnibench._views.standings import is_personal

    from .._output import echo_document
    from .._parity_output import echo_parity
    from .._progress import Display
    from .._terminal import echo_utf8

    if as_json and form != "text":
        raise click.UsageError("Give --json or --format, not both.")
    old = open_run(baseline)
    report = diff(old, candidate, observer=Display(), workers=-1, **arguments)
    if as_json:
        echo_document(report)
    elif form == "markdown":
        echo_utf8(
            parity_markdown(report, old.result, show, words=include_takes or not is_personal(old.result))
        )
    else:
        echo_parity(report, old.result, show)
    sys.exit(0 if report.passed else 1)
