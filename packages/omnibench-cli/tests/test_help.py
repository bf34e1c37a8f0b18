import subprocess
import sys

import click
import pytest

from omnibench_cli._main import omnibench


def commands(group, path=()):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        yield pytest.param(command, (*path, name), id=" ".join((*path, name)))
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))


@pytest.mark.parametrize(("command", "path"), list(commands(omnibench)))
def test_every_command_has_an_example(command, path):
    assert f"omnibench {' '.join(path)}" in command.epilog


def test_help_loads_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "omnibench_cli", "--help"], capture_output=True, text=True
    )
    assert "bench" in done.stdout
    assert not [name for name in ("msgspec", "rich", "numpy", "jinja2") if f" {name}\n" in done.stderr]


def test_the_shell_completes_commands(shell):
    shell.environment |= {
        "_OMNIBENCH_COMPLETE": "bash_complete",
        "COMP_WORDS": "omnibench va",
        "COMP_CWORD": "1",
    }
    assert shell("").stdout == "plain,validate\n"
