"""Times `omnibench report` on one large result with its references, and weighs the page.

    python benchmarks/report.py [--samples 100000] [--repeats 3]

The transcripts are synthetic and seeded: 20 words on average from 20,000, about one in ten wrong, with
speakers, lengths and latencies, so that every speech section is drawn. Each run is a new process.
At 100,000 samples or fewer it exits 1 unless the median is under 5 s and the page under 5 MB.
"""

import argparse
import itertools
import json
import random
import statistics
import string
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MOST_S, MOST_MB = 5, 5
SECTIONS = (
    "Latency against clip length",
    "WER by speaker",
    "Confusions that tell the most",
    '"rows":[["clip-',
)


def write_pairs(path: Path, samples: int) -> None:
    chance = random.Random(0)
    words = ["".join(chance.choices(string.ascii_lowercase, k=chance.randint(2, 9))) for _ in range(20_000)]
    zipf = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))

    def misheard(word: str) -> list[str]:
        if chance.random() > 0.1:
            return [word]
        return chance.choices(words, cum_weights=zipf, k=chance.choice([0, 1, 1, 1, 2]))

    with path.open("w") as file:
        for number in range(samples):
            said = chance.choices(words, cum_weights=zipf, k=chance.randint(5, 35))
            row = {
                "id": f"clip-{number:07}",
                "ref": " ".join(said).capitalize() + ".",
                "hyp": " ".join(itertools.chain.from_iterable(map(misheard, said))),
                "speaker": f"speaker-{number % 500}",
                "duration": (duration := len(said) * chance.uniform(0.3, 0.5)),
                "latency": 0.1 + duration * chance.lognormvariate(-3, 0.3),
            }
            file.write(json.dumps(row) + "\n")


def timed(folder: Path, *arguments: str) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-m", "omnibench_cli", *arguments]
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_pairs(folder / "pairs.jsonl", options.samples)
        timed(folder, "wer", "pairs.jsonl", "--language", "en", "--out", "result.json")
        report = ("report", "result.json", "--dataset", "pairs.jsonl", "--out", "report.html")
        times = [timed(folder, *report) for _ in range(options.repeats)]
        page = (folder / "report.html").read_bytes()
    if missing := [title for title in SECTIONS if title.encode() not in page]:
        sys.exit(f"The page lacks {missing}, so its time proves nothing.")
    median, megabytes = statistics.median(times), len(page) / 1e6
    print(
        f"{options.samples:,} samples: {median:.2f} s ({min(times):.2f} to {max(times):.2f}), {megabytes:.2f} MB"
    )
    if options.samples <= 100_000 and (median >= MOST_S or megabytes >= MOST_MB):
        sys.exit(f"Over the target of {MOST_S} s and {MOST_MB} MB.")


if __name__ == "__main__":
    main()
