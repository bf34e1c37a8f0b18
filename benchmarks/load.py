"""How far omnibench and aiperf distort what they measure under load, and where omnibench's own ceiling lies.

Usage: python benchmarks/load.py --aiperf PROGRAM --tokenizer FOLDER [--streams 256] [--most-streams 4096]

Install aiperf in an environment of its own. The tokenizer is any Hugging Face one on this disk; only aiperf needs it.
Everything runs on loopback, and needs Linux. Exits 1 when a target is missed.
"""

import argparse
import contextlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import psutil
from measuring import OMNIBENCH
from token_server import TOKENS

ROUNDS = 8
STEP = 1.25
MEDIAN_TARGET_MS, MEMORY_TARGET_MIB, SHARE_TARGET, WARNING_TARGET_MS = 2, 150, 0.25, 10


class Usage(NamedTuple):
    cpu_s: float
    memory_mib: float


class Reported(NamedTuple):
    """What a client says: its median and p99 TTFT, and whether it was overloaded itself."""

    median_ms: float
    p99_ms: float
    usage: Usage
    overloaded: bool = False


def run(command: list[object], folder: Path) -> Usage:
    """The processor time of a command and of all that it starts, and the peak of their resident memory together."""
    environment = os.environ | {"OMNIBENCH_HOME": str(folder / "home")}
    spent, peak = {}, 0
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(list(map(str, command)), stdout=log, stderr=log, env=environment)
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        with contextlib.suppress(psutil.Error):
            family = [top := psutil.Process(process.pid), *top.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
            spent |= {member.pid: sum(member.cpu_times()[:2]) for member in family}
        time.sleep(0.5)
    process.returncode, usage = os.waitstatus_to_exitcode(ended[1]), ended[2]
    if process.returncode:
        sys.exit((folder / "log").read_text()[-3000:])
    # Each way alone misses something: processes that no one waited for, or the time since the last look.
    return Usage(
        max(usage.ru_utime + usage.ru_stime, sum(spent.values())), max(peak, usage.ru_maxrss * 1024) / 2**20
    )


def omnibench(url: str, streams: int, folder: Path) -> Reported:
    flags = (
        f"--set url={url} --set device=cpu --model m --concurrency {streams} --requests {ROUNDS * streams}"
    )
    usage = run([*OMNIBENCH, "load", *flags.split(), "--max-tokens", TOKENS, "--out", folder / "out"], folder)
    result = json.loads(next(folder.glob("out/*/result.json")).read_bytes())
    assert not result["counts"]["error"], result["findings"]
    ttft, codes = result["speed"]["ttft_s"], [finding["code"] for finding in result["findings"]]
    return Reported(ttft["p50"] * 1e3, ttft["p99"] * 1e3, usage, "client_overloaded" in codes)


def aiperf(program: str, tokenizer: str) -> Callable[[str, int, Path], Reported]:
    def client(url: str, streams: int, folder: Path) -> Reported:
        flags = (
            f"profile --url {url} --model m --endpoint-type chat --streaming --concurrency {streams} "
            f"--request-count {ROUNDS * streams} --isl 200 --osl {TOKENS} --use-server-token-count --ui none "
            "--no-gpu-telemetry --no-server-metrics"
        )
        usage = run(
            [program, *flags.split(), "--tokenizer", tokenizer, "--artifact-dir", folder / "out"], folder
        )
        ttft = json.loads((folder / "out/profile_export_aiperf.json").read_bytes())["time_to_first_token"]
        return Reported(ttft["p50"], ttft["p99"], usage)

    return client


def errors_of(client: Callable[[str, int, Path], Reported], streams: int) -> Reported:
    """The client's figures less the server's own, on a fresh server."""
    command = [sys.executable, Path(__file__).with_name("token_server.py")]
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server,
        tempfile.TemporaryDirectory() as folder,
    ):
        reported = client(f"http://127.0.0.1:{int(server.stdout.readline())}", streams, Path(folder))
        true_s = json.loads(server.communicate()[0])[-ROUNDS * streams :]  # without any warm-up
    true_ms = statistics.quantiles([seconds * 1e3 for seconds in true_s], n=100, method="inclusive")
    return reported._replace(median_ms=reported.median_ms - true_ms[49], p99_ms=reported.p99_ms - true_ms[98])


def show(name: str, streams: int, errors: Reported) -> None:
    print(
        f"{name:<10}{streams:>6,} streams: TTFT error {errors.median_ms:+7.2f} ms at the median, {errors.p99_ms:+8.2f} ms "
        f"at p99; CPU {errors.usage.cpu_s:5.1f} s; {errors.usage.memory_mib:5,.0f} MiB"
        + "; client_overloaded"
        * errors.overloaded,
        flush=True,
    )


def held(name: str, value: float, most: float, unit: str) -> bool:
    print(
        f"{'met   ' if value <= most else 'MISSED'} {name}: {value:,.2f} {unit} (target: at most {most:,.2f} {unit})"
    )
    return value <= most


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--aiperf", required=True)
    parser.add_argument("--tokenizer", required=True)
    parser.add_argument("--streams", type=int, default=256)
    parser.add_argument("--most-streams", type=int, default=4096)
    given = parser.parse_args()
    streams = given.streams
    show("aiperf", streams, theirs := errors_of(aiperf(given.aiperf, given.tokenizer), streams))
    show("omnibench", streams, ours := errors_of(omnibench, streams))
    rising = {streams: ours}
    while not rising[streams].overloaded and (streams := round(streams * STEP)) <= given.most_streams:
        rising[streams] = errors_of(omnibench, streams)
        show("omnibench", streams, rising[streams])
    unwarned = {count: errors for count, errors in rising.items() if not errors.overloaded}
    worst_ms = max((abs(ms) for e in unwarned.values() for ms in (e.median_ms, e.p99_ms)), default=0)
    targets = [
        held("Error of the median", abs(ours.median_ms), MEDIAN_TARGET_MS, "ms"),
        held("Error of p99, against aiperf's", abs(ours.p99_ms), SHARE_TARGET * abs(theirs.p99_ms), "ms"),
        held("CPU time, against aiperf's", ours.usage.cpu_s, SHARE_TARGET * theirs.usage.cpu_s, "s"),
        held("Memory of all processes", ours.usage.memory_mib, MEMORY_TARGET_MIB, "MiB"),
        held("Largest error with no client_overloaded", worst_ms, WARNING_TARGET_MS, "ms"),
    ]
    fired = f"fired at {max(rising):,}" if len(unwarned) < len(rising) else "never fired"
    print(f"Ceiling: {max(unwarned, default=0):,} streams; client_overloaded {fired}.")
    return int(not all(targets) or len(unwarned) in (0, len(rising)))


if __name__ == "__main__":
    sys.exit(main())
