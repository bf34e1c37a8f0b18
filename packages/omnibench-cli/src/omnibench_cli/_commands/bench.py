"""`omnibench bench`: prepare, run and score in one go."""

import sys
from typing import Any

import click

from .. import _load_options, _options
from .prepare import source_options
from .run import ADAPTER_HELP, run_options, watching

EXAMPLES = """\b
Examples:
  omnibench bench
  omnibench bench --adapter faster-whisper --model small
  omnibench bench --from calls.csv --language en --adapter my_host:Host --out calls-run
"""


@click.command("bench", epilog=EXAMPLES)
@click.argument("target", metavar="[TASK|DATASET]", required=False)
@click.option("--adapter", default="pocketsphinx", show_default=True, metavar="A", help=ADAPTER_HELP)
@click.option(
    "--out", type=_options.PATH, metavar="DIR", help="The run's folder.  [default: a new one in the home]"
)
@run_options
@_load_options.slo
@source_options
@_options.word_lists
@_options.encoding
@_options.normalizer
@_options.partial
@_options.as_json
def command(as_json: bool, **arguments: Any) -> None:
    """Prepare a dataset, run a model over it, and score it."""
    from omnibench import Run, RunFailed, bench

    from .._output import echo_result

    def show(run: Run | None) -> None:
        if run:
            echo_result(
                run.result, run.path if arguments["out"] else f"as {run.id}, in {run.path}", as_json=as_json
            )

    try:
        with watching(lambda artifact: f"--out {artifact.parent} --resume") as display:
            run = bench(observer=display, **arguments)
    except RunFailed as failure:
        show(failure.run)
        sys.exit(1)
    show(run)
    if run.result.load and run.result.load.verdict not in (None, "passed"):
        sys.exit(1)
