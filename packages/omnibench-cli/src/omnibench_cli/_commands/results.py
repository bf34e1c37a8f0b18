"""`omnibench results`."""

import click
from click.shell_completion import CompletionItem

from .. import _options

EXAMPLES = """\b
Examples:
  omnibench results list
  omnibench results show 3fa91c07
"""


def complete_ids(ctx: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    from .._saved_runs import run_folders, short_id

    return [CompletionItem(name) for name in map(short_id, run_folders()) if name.startswith(typed)]


def complete_results(ctx: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    """Saved ids once one is begun, and else files: bash cannot offer both."""
    return (complete_ids(ctx, parameter, typed) if typed else []) or [CompletionItem(typed, type="file")]


@click.group("results", epilog=EXAMPLES)
def command() -> None:
    """List, show and remove the runs that `bench` has saved."""


@command.command(
    "list", epilog="\b\nExamples:\n  omnibench results list\n  omnibench results list --format csv > runs.csv"
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "markdown", "csv"]),
    default="text",
    show_default=True,
    help="Markdown suits a pull request, and CSV a spreadsheet.",
)
@_options.as_json
def list_runs(form: str, as_json: bool) -> None:
    """Quality beside speed, for each dataset and machine."""
    from .._run_list import echo_runs
    from .._saved_runs import saved_runs

    if as_json and form != "text":
        raise click.UsageError("Give --json or --format, not both.")
    echo_runs(saved_runs(), "json" if as_json else form)


@command.command("show", epilog="\b\nExample:\n  omnibench results show 3fa91c07")
@click.argument("result", type=_options.PATH, shell_complete=complete_ids)
@_options.as_json
def show(result: str, as_json: bool) -> None:
    """Summarize a saved run, a run's folder or a result file."""
    from .._saved_runs import path_or_run, result_at
    from .._summaries.output import echo_document
    from .._summaries.result import echo_result
    from .._terminal import echo_field

    path = path_or_run(result)
    if as_json:
        echo_document(result_at(path))
    else:
        echo_result(result_at(path))
        echo_field("Saved", str(path))


@command.command("rm", epilog="\b\nExample:\n  omnibench results rm 3fa91c07 b20e")
@click.argument("names", metavar="ID...", nargs=-1, required=True, shell_complete=complete_ids)
def remove(names: tuple[str, ...]) -> None:
    """Remove saved runs for good. If one is unknown or still going, none is removed."""
    from .._saved_runs import remove_runs

    for name in remove_runs(names):
        click.echo(f"Removed {name}.")
