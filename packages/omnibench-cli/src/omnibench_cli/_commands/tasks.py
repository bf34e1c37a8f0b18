"""`omnibench tasks`."""

import click

from .. import _options
from .._terminal import echo_table

EXAMPLES = """\b
Example:
  omnibench tasks
"""


@click.command("tasks", epilog=EXAMPLES)
@_options.as_json
def command(as_json: bool) -> None:
    """List the tasks that `bench` and `prepare` know."""
    from omnibench_corpus import TASKS
    from omnibench_spec import encode_line

    if as_json:
        fields = ("id", "modality", "references", "summary", "flags")
        rows = [{field: getattr(task, field) for field in fields} for task in TASKS.values()]
        click.echo(encode_line(rows), nl=False)
        return
    echo_table(
        ("Task", "References", "What it is"),
        ((task.id, task.references, task.summary) for task in TASKS.values()),
    )
    click.echo("\nYour own data: omnibench prepare --from PATH --language TAG --out DIR")
