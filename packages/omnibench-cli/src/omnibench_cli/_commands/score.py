"""`omnibench score`."""

from pathlib import Path
from typing import Any

import click

from .. import _load_options, _options
from .results import complete_results

EXAMPLES = """\b
Examples:
  omnibench score run-artifact.jsonl --dataset slice --out result.json
  omnibench score shard-*.jsonl --dataset test-clean --normalizer whisper --out result.json
  omnibench score old.json --dataset pairs.csv --out new.json
"""


@click.command("score", epilog=EXAMPLES)
@click.argument(
    "runs",
    metavar="ARTIFACT...|RESULT",
    type=_options.PATH,
    nargs=-1,
    required=True,
    shell_complete=complete_results,
)
@click.option("--out", type=_options.PATH, metavar="FILE", help="Write the result here.")
@click.option(
    "--normalizer",
    type=_options.NORMALIZER,
    help="The rules that make two spellings equal.  [default: standard, or a result's own]",
)
@_options.match
@_options.label
@_load_options.slo
@_options.references
@_options.partial
@_options.as_json
def command(runs: tuple[Path, ...], as_json: bool, **arguments: Any) -> None:
    """Score a run artifact, all the shards of one run, or a result once more."""
    from omnibench import score

    from .._output import finish_scoring
    from .._progress import Display

    run = score(runs, observer=Display(), workers=-1, **arguments)
    finish_scoring(run, as_json=as_json)
