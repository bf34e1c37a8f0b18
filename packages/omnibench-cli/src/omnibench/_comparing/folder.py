"""What a comparison's folder holds beside its runs."""

import contextlib
from pathlib import Path

import msgspec

from omnibench_scorer import Turn
from omnibench_spec import encode_line

TURNS_FILE = "turns.jsonl"


def repeat_artifact(folder: Path, setup_folder: str, repeat: int) -> Path:
    return folder / "repeats" / f"{setup_folder}.{repeat}.jsonl"


def log_turn(folder: Path, turn: Turn) -> None:
    with (folder / TURNS_FILE).open("ab") as file:
        file.write(encode_line(turn))


def read_turns(folder: Path) -> list[Turn]:
    """A line that a crash tore is left out. Its samples then count for quality alone."""
    turns = []
    for line in (folder / TURNS_FILE).read_bytes().splitlines():
        with contextlib.suppress(msgspec.DecodeError, UnicodeDecodeError):
            turns.append(msgspec.json.decode(line, type=Turn))
    return turns
