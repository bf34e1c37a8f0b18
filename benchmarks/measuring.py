"""Timing whole processes, and making large inputs from real transcripts. Needs Linux or macOS."""

import contextlib
import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from rapidfuzz.distance import Levenshtein

OMNIBENCH = [sys.executable, "-m", "omnibench_cli"]


def measure(command: list[object], repeats: int = 1) -> tuple[float, float]:
    """The least seconds that a process takes in `repeats` runs, and its peak memory in MiB."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        _, memory = usage_of(command)
        times.append(time.perf_counter() - start)
    return min(times), memory


def usage_of(command: list[object]) -> tuple[float, float]:
    """The processor seconds that a process takes, and its peak memory in MiB."""
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):  # 1 is a gate that fails
        sys.exit(f"{command} ended with status {process.returncode}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


@contextlib.contextmanager
def one_core() -> Iterator[None]:
    """Holds the processes that start meanwhile to one core. Only Linux can do that."""
    if sys.platform != "linux":
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def in_turns(peer: list[object], ours: list[object], rounds: int = 5) -> None:
    """Prints a table of two programs' least times. Each prints its figures, and then the seconds that they took."""

    def once(command: list[object]) -> tuple[float, float, str]:
        start = time.perf_counter()
        *figures, seconds = subprocess.check_output(list(map(str, command)), text=True).split()
        return float(seconds), time.perf_counter() - start, " ".join(figures)

    runs = [(once(peer), once(ours), one_core()(once)(ours)) for _ in range(rounds)]
    best = [[min(column) for column in zip(*side, strict=True)] for side in zip(*runs, strict=True)]
    print("| | Figures | Scoring | Ratio | Whole process | Ratio |\n" + "|---" * 6 + "|")
    for name, (*times, figures) in zip(("Peer", "omnibench", "On one core"), best, strict=True):
        cells = (f"{own:.3f} s | {theirs / own:.1f}x" for own, theirs in zip(times, best[0], strict=False))
        print(f"| {name} | {figures} | {' | '.join(cells)} |")


def reference_data() -> Path:
    if "OMNIBENCH_TEST_DATA" not in os.environ:
        sys.exit("Set OMNIBENCH_TEST_DATA to the folder that holds transcripts/.")
    return Path(os.environ["OMNIBENCH_TEST_DATA"])


def transcripts(name: str) -> Path:
    return reference_data() / "transcripts" / f"{name}.jsonl"


def pieces(name: str, length: int = 10) -> Iterator[tuple[str, str]]:
    """A file's pairs, cut into aligned pieces of about `length` words, or characters in Thai."""
    space = "" if name.startswith("th_") else " "
    for row in map(json.loads, transcripts(name).read_bytes().splitlines()):
        ref, hyp = (row[side].split() if space else row[side] for side in ("ref", "hyp"))
        blocks = Levenshtein.editops(ref, hyp).as_matching_blocks()
        start = (0, 0)
        for cut in ((block.a + step, block.b + step) for block in blocks for step in range(block.size)):
            if cut[0] - start[0] >= length and len(ref) - cut[0] >= length // 2:
                yield space.join(ref[start[0] : cut[0]]), space.join(hyp[start[1] : cut[1]])
                start = cut
        yield space.join(ref[start[0] :]), space.join(hyp[start[1] :])


def write_pairs(path: Path, pool: list[tuple[str, str]], count: int) -> Path:
    """`count` distinct pairs, each of two pieces from `pool`."""
    with path.open("w", encoding="utf-8") as file:
        for number, choice in enumerate(random.Random(0).sample(range(len(pool) ** 2), count)):
            first, second = pool[choice // len(pool)], pool[choice % len(pool)]
            row = {"id": f"u{number}", "ref": f"{first[0]} {second[0]}", "hyp": f"{first[1]} {second[1]}"}
            file.write(json.dumps(row, ensure_ascii=False) + "\n")
    return path
