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
    "--encoding",
    multiple=True,
    metavar="[FILE=]NAME",
    help="How one text file is encoded, or all of them. Repeat it for several.  [default: utf-8]",
)
match = click.option(
    "--match",
    type=click.Choice(["contains", "number", "choice", "exact"]),
    help="How an output is held to its answer.  [default: number or choice if all answers are such, else contains]",
)
by = click.option(
    "--by",
    multiple=True,
    metavar="COLUMN",
    help="Keep a column as a tag, and give the errors for each of its values.",
)
terms = click.option("--terms", type=PATH, metavar="FILE", help="Words and phrases that matter, one a line.")
word_lists = together(
    terms,
    click.option(
        "--equivalents",
        type=PATH,
        metavar="FILE",
        help="Spellings that count as equal, in lines like: Kubernetes | K8s",
    ),
)
NORMALIZER = click.Choice(["standard", "whisper", "leaderboard", "words", "none"])
normalizer = click.option(
    "--normalizer",
    type=NORMALIZER,
    default="standard",
    show_default=True,
    help="The rules that make two spellings equal.",
)
label = click.option("--label", metavar="NAME", help="A name for the result, shown in place of its model's.")
partial = click.option("--partial", is_flag=True, help="Score an unfinished run as far as it got.")
pairs = together(
    click.option("--ref-column", metavar="C", help="The references' column.  [default: ref or text]"),
    click.option("--hyp-column", metavar="C", help="The hypotheses' column.  [default: hyp or pred_text]"),
    click.option("--id-column", metavar="C", help="The ids' column.  [default: id or audio_filepath]"),
    click.option(
        "--layout", type=click.Choice(["lines", "kaldi", "trn"]), help="How two text files are laid out."
    ),
)
references = together(
    click.option(
        "--dataset",
        type=PATH,
        multiple=True,
        metavar="DIR|PAIRS",
        help="A dataset's folder or a file of pairs, for a run that has no references beside it.",
    ),
    click.option(
        "--hyp",
        "hyp_path",
        type=PATH,
        metavar="FILE",
        help="The HYP of a `wer REF HYP`, if it held the terms.",
    ),
    word_lists,
    pairs,
    encoding,
)
include_takes = click.option(
    "--include-takes", is_flag=True, help="Put words from a person's takes into HTML or Markdown."
)
gates = together(
    click.option(
        "--margin",
        type=float,
        metavar="POINTS",
        help="The rise in WER, or the fall in right answers, that is harmless.  [default: 0.5 for WER]",
    ),
    click.option(
        "--max-distance", type=float, metavar="D", help="The fraction of words by which outputs may differ."
    ),
    click.option(
        "--ignore",
        multiple=True,
        metavar="GATE",
        help="Turn off a gate: terms, runaway, truncated, silence, punctuation, casing, speaker_attributed, "
        "revisions, answers or groups.",
    ),
)
