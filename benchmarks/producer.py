"""What the harness itself costs, measured with hosts that do nothing, and whether the display slows an engine.

python benchmarks/producer.py
"""

import os
import pty
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

from omnibench_producer import Audio, Backend, BackendNative, Generation, Model, Producer, Transcript
from omnibench_spec import read_artifact

SAMPLES = 50_000
COMMAND = [sys.executable, "-m", "omnibench_cli"]
NOTHING = Generation("word " * 20, BackendNative(ttft_s=0, decode_s=0, prompt_tokens=9, generated_tokens=20))


class Idle:
    backend = Backend(name="idle", device="cpu")

    def generate(self, prompt: str, task: object) -> Generation:
        return NOTHING

    def reset_cache(self) -> None:
        pass


class Busy(Idle):
    """Keeps every core busy for a fixed amount of work, as an engine does."""

    def transcribe(self, audio: Audio, language: str, task: object) -> Transcript:
        import hashlib

        work = ("sha256", b"", b"", 100_000)
        threads = [
            threading.Thread(target=hashlib.pbkdf2_hmac, args=work) for _ in range(os.cpu_count() or 1)
        ]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        return Transcript("the words that it heard")


def through_library(dataset: Path, host: Idle, out: Path) -> None:
    Producer(model=Model(id="none"), backend=host.backend).run(dataset, host, out)


def through_command(dataset: Path, host: Idle, out: Path) -> None:
    """On a pseudo-terminal, so that the progress bar is drawn."""
    ours, theirs = pty.openpty()
    run = ["run", dataset, "--adapter", f"producer:{type(host).__name__}", "--out", out]
    with subprocess.Popen([*COMMAND, *run], cwd=Path(__file__).parent, stdout=theirs, stderr=theirs):
        os.close(theirs)
        with suppress(OSError):
            while os.read(ours, 65536):
                pass
    os.close(ours)


def latencies(artifact: Path) -> list[float]:
    return [record.latency_s for record in read_artifact(artifact).records]


def main(scratch: Path) -> None:
    os.environ |= {"OMNIBENCH_HOME": str(scratch / "home"), "TERM": "xterm"}
    (scratch / "prompts.csv").write_text(
        "prompt\n" + "".join(f"Question number {n}?\n" for n in range(SAMPLES))
    )
    for source, name in (
        (["--from", scratch / "prompts.csv", "--language", "en"], "text"),
        (["asr.librispeech.slice.en.v1"], "slice"),
    ):
        subprocess.run(
            [*COMMAND, "prepare", *source, "--out", scratch / name], check=True, stdout=subprocess.DEVNULL
        )
    ways = {"library": through_library, "command": through_command}
    for name, run in ways.items():
        start = time.perf_counter()
        run(scratch / "text", Idle(), scratch / f"{name}.jsonl")
        each_us = (time.perf_counter() - start) / SAMPLES * 1e6
        median_us = statistics.median(latencies(scratch / f"{name}.jsonl")) * 1e6
        print(
            f"{name}: median latency_s {median_us:.2f} µs; {each_us:.1f} µs a sample in all, start-up included"
        )
    seconds: dict[str, list[float]] = {name: [] for name in ways}
    for repeat in range(30):
        for name, run in ways.items():
            run(scratch / "slice", Busy(), scratch / f"{name}-{repeat}.jsonl")
            seconds[name] += latencies(scratch / f"{name}-{repeat}.jsonl")
    ratio = statistics.median(seconds["command"]) / statistics.median(seconds["library"])
    print(
        f"an engine on all cores: {ratio:.3f}x the median latency with the progress bar as through the library"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
