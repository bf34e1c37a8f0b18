"""`omnibench report`."""

from pathlib import Path
from typing import Any

import click

from .. import _options
from .results import complete_results
from .wer import pairs_options

EXAMPLES = """\b
Examples:
  omnibench report 3fa91c07 b20e55d1 --out report.html
  omnibench report old.json new.json --dataset pairs.csv --out report.html
"""

include_takes = click.option(
    "--include-takes", is_flag=True, help="Put words from a person's takes into HTML or Markdown."
)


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
    "--dataset",
    "datasets",
    type=_options.PATH,
    multiple=True,
    metavar="DIR|PAIRS",
    help="References for results that have none beside them. Give it once for each dataset.",
)
@click.option("--no-text", is_flag=True, help="Leave out every spoken or generated word.")
@include_takes
@_options.terms
@click.option(
    "--hyp",
    "hyp_path",
    type=_options.PATH,
    metavar="FILE",
    help="For a result of `wer REF HYP`: give REF as --dataset, and HYP here.",
)
@pairs_options
@_options.encoding
def command(
    results: tuple[Path, ...],
    out: Path,
    datasets: tuple[Path, ...],
    no_text: bool,
    include_takes: bool,
    terms: Path | None,
    **reading: Any,
) -> None:
    """Write one HTML page that compares results and shows where each goes wrong.

    Each is a result file, a run's folder or a saved run's id. The first is the baseline.
    """
    from .._report.entries import read_entries
    from .._report.page import write_page
    from .._terminal import echo_field

    if no_text and include_takes:
        raise click.UsageError("Give --no-text or --include-takes, not both.")
    if reading["hyp_path"] and len(datasets) != 1:
        raise click.UsageError("--hyp needs one --dataset, with the file of references.")
    entries = read_entries(results, datasets, terms, reading, no_text=no_text, include_takes=include_takes)
    write_page(out, entries)
    for note in dict.fromkeys(entry.left_out for entry in entries if entry.left_out):
        echo_field("Note", note)
    echo_field("Saved", str(out))
