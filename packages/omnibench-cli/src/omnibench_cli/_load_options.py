"""The flags that put a run under load, and hold it to limits."""

import click

from . import _options


def _limits(_: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, float]:
    parts = [part.partition("=") for flag in given for part in flag.split(",")]
    try:
        limits = {name.strip(): float(seconds) for name, _equals, seconds in parts}
    except ValueError:
        limits = {}
    if len(limits) != len(parts):
        raise click.BadParameter("give each limit once, in seconds, as in ttft=0.5,tpot=0.05,latency=10.")
    return limits


slo = click.option(
    "--slo",
    multiple=True,
    callback=_limits,
    metavar="NAME=SECONDS,…",
    help="Limits that 99% of requests under load must meet: ttft, tpot, latency; for streams, final and first_text.",
)
one_load = _options.together(
    click.option("--concurrency", type=click.IntRange(min=1), metavar="N", help="Keep N calls in flight."),
    click.option(
        "--rate",
        type=click.FloatRange(min=0, min_open=True),
        metavar="PER_SECOND",
        help="Start calls at this rate, whatever the server does.",
    ),
)
prompt_words = click.option(
    "--prompt-words",
    type=int,
    metavar="N",
    help="The length of the prompts of textgen.load.en.v1.  [default: 150]",
)
