"""Flags that more than one command takes."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])

PATH = click.Path(path_type=Path)


def together(*options: Callable[[F], F]) -> Callable[[F], F]:
    """Several options as one decorator, listed in the order given."""

    def apply(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


as_json = click.option("--json", "as_json", is_flag=True, help="Print the document itself, not a summary.")
encoding = click.option(
    "--encoding", default="utf-8", show_default=True, metavar="NAME", help="How your text files are encoded."
)
terms = click.option("--terms", type=PATH, metavar="FILE", help="Words and phrases that matter, one a line.")
normalizer = click.option(
    "--normalizer",
    type=click.Choice(["standard", "whisper", "words", "none"]),
    default="standard",
    show_default=True,
    help="The rules that make two spellings equal.",
)
partial = click.option("--partial", is_flag=True, help="Score an unfinished run as far as it got.")
