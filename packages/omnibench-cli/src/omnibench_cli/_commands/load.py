"""`omnibench load`."""

import sys
from pathlib import Path
from typing import Any

import click

from .. import _load_options, _options
from .._terminal import echo_error, echo_field, echo_lines
from .prepare import source_options
from .run import model_options

EXAMPLES = """\b
Examples:
  omnibench load --set url=http://127.0.0.1:8080 --slo ttft=0.5,tpot=0.05 --out capacity
  omnibench load --set url=http://127.0.0.1:8080 --concurrency 1,2,4,8 --out levels
  omnibench load calls --set url=http://127.0.0.1:8000 --rate 1,2,4 --slo latency=3 --out speech
"""


def _numbers(_: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> list[float]:
    number = float if parameter.name == "rate" else int
    try:
        return [number(part) for flag in given for part in flag.split(",")]
    except ValueError:
        raise click.BadParameter("give numbers with commas between them, as in 1,2,4.") from None


@click.command("load", epilog=EXAMPLES)
@click.argument("target", metavar="[TASK|DATASET]", required=False)
@click.option("--out", type=_options.PATH, required=True, metavar="DIR", help="The load test's folder.")
@click.option(
    "--concurrency", multiple=True, callback=_numbers, metavar="N1,N2,…", help="Levels, as calls in flight."
)
@click.option(
    "--rate", multiple=True, callback=_numbers, metavar="R1,R2,…", help="Levels, as calls a second."
)
@_load_options.slo
@click.option(
    "--requests",
    type=click.IntRange(min=1),
    metavar="N",
    help="Requests at each level.  [default: 8 for each user and at least 100, or 30 s of a rate and at least 300]",
)
@_load_options.prompt_words
@click.option(
    "--seed", type=int, metavar="N", help="Repeat generated prompts.  [default: new ones each time]"
)
@click.option(
    "--adapter", default="openai", show_default=True, metavar="A", help="openai, or your own module:factory."
)
@model_options
@click.option("--stream", is_flag=True, help="Feed each clip as it would be spoken.")
@click.option("--resume", is_flag=True, help="Keep the levels that have finished, and run the rest.")
@_options.label
@source_options
@_options.word_lists
@_options.encoding
@_options.normalizer
@_options.as_json
def command(out: Path, as_json: bool, **arguments: Any) -> None:
    """Find how many users a server can take, and whether it is still right."""
    from omnibench import InputError, load
    from omnibench._views.levels import load_test_lines

    from .._live_table import LiveLevels
    from .._output import echo_document

    table = LiveLevels()
    try:
        with table:
            loaded = load(out=out, observer=table, **arguments)
    except (KeyboardInterrupt, InputError):
        if table.finished.rows:
            echo_error(
                f"The finished levels are kept in {out}. To go on, give the same command with --resume."
            )
        raise
    if as_json:
        echo_document(loaded.test)
    else:
        echo_lines(load_test_lines(loaded.test, [run.result for run in loaded.runs]))
        echo_field("Saved", f"{out}, with report.html")
    if not (loaded.capacity if loaded.test.slo else any(level.counts.ok for level in loaded.levels)):
        sys.exit(1)
