"""`omnibench report`."""

from pathlib import Path
from typing import Any

import click

from .. import _options
from .results import complete_results

EXAMPLES = """\b
Examples:
  omnibench report 3fa91c07 b20e55d1 --out report.html
  omnibench report old.json new.json --dataset pairs.csv --out report.html
"""


@click.command("report", epilog=EXAMPLES)
@click.argument(
    "results",
    metavar="RESULT...",
    type=_options.PATH,
    nargs=-1,
    required=True,
    shell_complete=complete_results,
)
@click.option("--out", type=_options.PATH, required=True, metavar="FILE", help="The HTML file to write.")
@click.option(
    "--no-text",
    is_flag=True,
    help="Leave out every spoken or generated word, and number ids, speakers and tags.",
)
@click.option("--audio", is_flag=True, help="Put the worst clips into the page, to play there.")
@_options.include_takes
@_options.references
def command(results: tuple[Path, ...], **arguments: Any) -> None:
    """Write one HTML page that compares results and shows where each goes wrong.

    Each is a result file, a run's folder or a saved run's id. The first is the baseline.
    """
    from omnibench import report

    from .._output import echo_notice
    from .._terminal import echo_field

    echo_field("Saved", str(report(results, observer=echo_notice, workers=-1, **arguments)))
