"""The command group, and how every command ends."""

import errno
import gc
import importlib
import io
import signal
import sys
from typing import Any, NoReturn

import click

from omnibench._views.text import plain

COMMANDS = (
    "bench",
    "compare",
    "load",
    "tasks",
    "prepare",
    "run",
    "score",
    "wer",
    "diff",
    "validate",
    "report",
    "export",
    "results",
    "read-aloud",
)

EXAMPLES = """\b
Examples:
  omnibench bench
  omnibench compare --vary fwdflat=true,false --out comparison
  omnibench wer transcripts.csv --language en

\b
Shell completion (for zsh or fish, put its name in place of bash):
  eval "$(_OMNIBENCH_COMPLETE=bash_source omnibench)"
"""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = importlib.import_module(f"._commands.{cmd_name.replace('-', '_')}", __package__)
        command: click.Command = module.command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (KeyboardInterrupt, click.Abort):
            _stop("Stopped.", 130)
        except BrokenPipeError:
            raise  # click ends quietly
        except OSError as error:
            fix = (
                " Make room, and try again."
                if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
                else ""
            )
            _stop(f"Error: {error.filename or 'Cannot read or write'}: {error.strerror or error}.{fix}", 2)
        except MemoryError:
            _stop("Error: There is not enough memory for this input. Split it, or use a larger machine.", 2)
        except ValueError as error:
            from omnibench_spec import InputError

            if not isinstance(error, InputError):
                raise
            _stop(f"Error: {error}", 2)


def _stop(message: str, status: int) -> NoReturn:
    click.echo("\n".join(map(plain, message.split("\n"))), err=True)
    sys.exit(status)


def _print_version(ctx: click.Context, _: click.Parameter, asked: bool) -> None:
    if asked:
        from omnibench import __version__
        from omnibench_spec import SCHEMA_VERSION

        click.echo(f"omnibench {__version__}, schema {SCHEMA_VERSION}")
        ctx.exit()


@click.group(cls=_Commands, epilog=EXAMPLES, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_print_version,
    help="Show the version.",
)
def omnibench() -> None:
    """How good and how fast is this model on this machine, and does that backend give the same output?"""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every console can show every script
    gc.set_threshold(10**6)  # scoring makes millions of objects, and no cycles to look for
    for name in ("SIGTERM", "SIGHUP"):  # as tidy a stop as Ctrl-C, unless nohup has them ignored
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    try:
        omnibench(prog_name="omnibench")
    finally:
        gc.freeze()  # or the interpreter searches every object for cycles on its way out
