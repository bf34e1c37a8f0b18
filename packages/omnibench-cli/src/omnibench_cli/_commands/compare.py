"""`omnibench compare`."""

import sys
from pathlib import Path
from typing import Any

import click

from .. import _options
from .._terminal import echo_error, echo_field, echo_lines
from .prepare import source_options
from .run import ADAPTER_HELP, by_key, host_options, json_or_text

EXAMPLES = """\b
Examples:
  omnibench compare --vary fwdflat=true,false --out passes
  omnibench compare --adapter faster-whisper --vary model=base,small --vary beam_size=1,5 --out whisper
  omnibench compare --setups builds.toml --max-slowdown 1.1 --out gate
"""


def _alternatives(
    _: click.Context, parameter: click.Parameter, given: tuple[str, ...]
) -> dict[str, list[Any]]:
    """Values that are JSON throughout may hold commas of their own."""
    varied = {}
    for key, text in by_key(given, "KEY=V1,V2").items():
        parts = [part.strip() for part in text.split(",")]
        if key in ("adapter", "model"):
            varied[key] = parts
        else:
            whole = json_or_text(f"[{text}]")
            varied[key] = whole if isinstance(whole, list) else list(map(json_or_text, parts))
    return varied


@click.command("compare", epilog=EXAMPLES)
@click.argument("target", metavar="[TASK|DATASET]", required=False)
@click.option("--out", type=_options.PATH, required=True, metavar="DIR", help="The comparison's folder.")
@click.option(
    "--vary",
    multiple=True,
    callback=_alternatives,
    metavar="KEY=V1,V2",
    help="Values for adapter, model, stream or a setting. Every combination is a set-up.",
)
@click.option(
    "--setups", type=_options.PATH, metavar="FILE", help="A TOML file with a [[setups]] table for each."
)
@click.option(
    "--rounds",
    type=click.IntRange(min=1),
    default=6,
    show_default=True,
    metavar="N",
    help="How often to start fresh processes.",
)
@click.option(
    "--one-at-a-time", is_flag=True, help="Load one model at a time, if they do not fit in memory together."
)
@click.option(
    "--max-slowdown",
    type=float,
    metavar="RATIO",
    help="Exit 1 unless each set-up passes `diff` against the first, and takes at most this many times as long.",
)
@_options.gates
@click.option("--adapter", default="pocketsphinx", show_default=True, metavar="A", help=ADAPTER_HELP)
@host_options
@source_options
@_options.word_lists
@_options.encoding
@_options.normalizer
@_options.as_json
def command(out: Path, as_json: bool, **arguments: Any) -> None:
    """Find the best set-up on this machine. They take turns, so that noise falls on all alike."""
    from omnibench import compare
    from omnibench._views.comparison import comparison_lines

    from .._live_table import LiveTable
    from .._output import echo_document

    try:
        with LiveTable() as table:
            compared = compare(out=out, observer=table, **arguments)
    except KeyboardInterrupt:
        if out.exists():
            echo_error("What ran is kept. To go on, give the same command with --resume.")
        raise
    if as_json:
        echo_document(compared.comparison)
    else:
        echo_lines(
            comparison_lines(compared.comparison, {label: run.result for label, run in compared.runs.items()})
        )
        echo_field("Saved", f"{out}, with report.html" if compared.runs else str(out))
    if not compared.runs or (arguments["max_slowdown"] is not None and not compared.passed):
        sys.exit(1)
