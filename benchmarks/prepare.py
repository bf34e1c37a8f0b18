"""Times `prepare --from` against merely decoding, hashing and writing the same FLAC files on all cores.

    python benchmarks/prepare.py [--clips 300] [--repeats 3]

The files are copies of the bundled clips, 15 s long on average, in LibriSpeech's layout. It runs at
`--clips` and at ten times that. Every run is a new process, so start-up counts on both sides, and so
does all that `prepare` adds: listing, checks, references and the manifest. Needs Linux or macOS.
"""

import argparse
import itertools
import os
import shutil
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

FLOOR = """
import hashlib, os, pathlib, sys, wave
from concurrent.futures import ThreadPoolExecutor
import soundfile

source, out = map(pathlib.Path, sys.argv[1:])
out.mkdir()

def convert(flac):
    samples, rate = soundfile.read(flac, dtype="int16")
    with wave.open(str(out / f"{flac.stem}.wav"), "wb") as wav:
        wav.setparams((1, 2, rate, len(samples), "NONE", ""))
        wav.writeframes(samples.data)
    return hashlib.sha256(samples.data).hexdigest()

cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
with ThreadPoolExecutor(cores) as pool:
    list(pool.map(convert, source.rglob("*.flac")))
"""


def make_tree(root: Path, clips: int) -> None:
    # Found without an import, since a child's peak memory starts from that of this process.
    bundled = Path(find_spec("omnibench_corpus").origin).parent / "data" / "librispeech-slice"
    lines = next(bundled.glob("*.trans.txt")).read_text().splitlines()
    for number, line in zip(range(clips), itertools.cycle(lines)):
        (original, _, text), speaker = line.partition(" "), number // 50
        chapter = root / str(speaker) / "1"
        chapter.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(bundled / f"{original}.flac", chapter / f"{speaker}-1-{number}.flac")
        with (chapter / f"{speaker}-1.trans.txt").open("a") as transcript:
            transcript.write(f"{speaker}-1-{number} {text}\n")


def measure(arguments: list[str], out: Path, clips: int) -> tuple[float, float]:
    """Seconds and peak MiB of one Python process, which must write `clips` files under `out`."""
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    start = time.perf_counter()
    pid = os.posix_spawn(
        sys.executable, [sys.executable, *arguments, str(out)], os.environ, file_actions=quiet
    )
    _, status, usage = os.wait4(pid, 0)
    seconds = time.perf_counter() - start
    if status or len(list(out.rglob("*.wav"))) != clips:
        sys.exit("A run failed.")
    shutil.rmtree(out)
    return seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--clips", type=int, default=300)
    parser.add_argument("--repeats", type=int, default=3, help="the fastest run counts")
    options = parser.parse_args()
    print("| Clips | Floor | `prepare` | Ratio | Peak memory of `prepare` |\n|---|---|---|---|---|")
    for clips in options.clips, 10 * options.clips:
        with tempfile.TemporaryDirectory() as scratch:
            source, out = Path(scratch, "source"), Path(scratch, "out")
            make_tree(source, clips)
            floor = ["-c", FLOOR, str(source)]
            ours = ["-m", "omnibench_cli", "prepare", "--from", str(source), "--language", "en", "--out"]
            runs = [(measure(floor, out, clips), measure(ours, out, clips)) for _ in range(options.repeats)]
        (floor_s, _), (ours_s, peak_mb) = map(min, zip(*runs, strict=True))
        print(
            f"| {clips:,} | {floor_s:.2f} s | {ours_s:.2f} s | {ours_s / floor_s:.2f}x | {peak_mb:.0f} MiB |"
        )


if __name__ == "__main__":
    main()
