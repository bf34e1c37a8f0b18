"""`omnibench run`, and the flags that `bench` shares with it."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .. import _load_options, _options
from .._terminal import echo_error, echo_field

if TYPE_CHECKING:
    from omnibench_spec import Artifact

    from .._progress import Display

EXAMPLES = """\b
Examples:
  omnibench run slice --adapter pocketsphinx --out run-artifact.jsonl
  omnibench run slice --adapter my_host:Host --set beam_size=5 --out run-artifact.jsonl --resume
"""

ADAPTER_HELP = "pocketsphinx, faster-whisper, transformers, openai, or your own module:factory."


def json_or_text(text: str) -> Any:
    """A value that is JSON, such as 5 or true, counts as that; any other is a string."""
    import msgspec

    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError, UnicodeEncodeError):
        return text


def by_key(given: tuple[str, ...], form: str) -> dict[str, str]:
    texts = {}
    for assignment in given:
        key, equals, text = assignment.partition("=")
        if not (key and equals) or key in texts:
            raise click.BadParameter(f"give each key once, as {form}.")  # the value may be a secret
        texts[key] = text
    return texts


def _assignments(_: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, Any]:
    texts = by_key(given, "KEY=VALUE")
    return {key: text if key in ("soc", "accelerator") else json_or_text(text) for key, text in texts.items()}


def _shard(_: click.Context, parameter: click.Parameter, given: str | None) -> tuple[int, int] | None:
    if given is None:
        return None
    index, _slash, count = given.partition("/")
    if not (index.isdecimal() and count.isdecimal() and 1 <= int(index) <= int(count) <= 10**6):
        raise click.BadParameter("give K/N with K from 1 to N, such as 2/8.")
    return int(index), int(count)


model_options = _options.together(
    click.option("--model", metavar="M", help="The model's name or folder."),
    click.option("--backend", metavar="B", help="The engine's name, for a host that does not give one."),
    click.option(
        "--set",
        "settings",
        multiple=True,
        callback=_assignments,
        metavar="KEY=VALUE",
        help="A setting of the adapter.",
    ),
    click.option(
        "--hardware",
        multiple=True,
        callback=_assignments,
        metavar="KEY=VALUE",
        help="Declare soc, mem_gb, cores or accelerator.",
    ),
    click.option(
        "--warmup",
        type=click.IntRange(min=0),
        default=1,
        show_default=True,
        metavar="N",
        help="Unrecorded first calls.",
    ),
    click.option(
        "--timeout",
        type=click.FloatRange(min=0, min_open=True),
        metavar="SECONDS",
        help="When to give up on a sample.  [default: 600 plus ten times the longest clip]",
    ),
)
host_options = _options.together(
    model_options,
    click.option("--all-cold", is_flag=True, help="Reset the cache before every sample."),
    click.option("--stream", is_flag=True, help="Feed each clip in chunks of 100 ms, at the pace of speech."),
    click.option(
        "--fast-forward", is_flag=True, help="Stream without waiting for the audio. Not for servers."
    ),
    click.option("--resume", is_flag=True, help="Continue an unfinished run."),
    click.option("--retry-errors", is_flag=True, help="With --resume, run failed samples again."),
)
run_options = _options.together(
    host_options,
    _load_options.one_load,
    _options.label,
    click.option("--shard", callback=_shard, metavar="K/N", help="Run only part K of N."),
)


@click.command("run", epilog=EXAMPLES)
@click.argument("dataset", type=_options.PATH)
@click.option("--adapter", required=True, metavar="A", help=ADAPTER_HELP)
@click.option("--out", type=_options.PATH, required=True, metavar="FILE", help="The run artifact.")
@run_options
@_options.as_json
def command(as_json: bool, **arguments: Any) -> None:
    """Run a model over a dataset, and record its outputs and times."""
    from omnibench import RunFailed, run

    try:
        with watching(lambda _: "--resume") as display:
            artifact = run(observer=display, **arguments)
    except RunFailed as failure:
        if failure.artifact.complete:
            _echo_recorded(failure.artifact, arguments["out"], as_json)
        sys.exit(1)
    _echo_recorded(artifact, arguments["out"], as_json)


def _echo_recorded(artifact: "Artifact", out: Path, as_json: bool) -> None:
    from omnibench._views.figures import counted
    from omnibench_spec import ErrorRecord

    if as_json:
        click.echo(out.read_bytes(), nl=False)
        return
    records = artifact.records
    if failed := [record for record in records if isinstance(record, ErrorRecord)]:
        first = f"{failed[0].id[:80]}: {failed[0].message[:300]}"
        echo_field("Failed", f"{len(failed):,} of {len(records):,}; {first}", "bad")
    echo_field("Recorded", f"{counted(len(records), 'sample')} in {out}")


@contextlib.contextmanager
def watching(flags_to_resume: Callable[[Path], str]) -> Iterator["Display"]:
    """Shows a run's progress and, if it stops early, how to go on. The function is given the artifact's path."""
    from omnibench import RunFailed

    from .._progress import Display

    display = Display()
    try:
        with display:
            yield display
    except KeyboardInterrupt:
        if display.artifact and display.artifact.exists():
            echo_error(
                f"What ran is kept. To go on, give the same command with {flags_to_resume(display.artifact)}."
            )
        raise
    except RunFailed as failure:
        if display.artifact and not failure.artifact.complete:
            flags = flags_to_resume(display.artifact)
            echo_error(f"{failure} Fix the cause, then give the same command with {flags} --retry-errors.")
        raise
