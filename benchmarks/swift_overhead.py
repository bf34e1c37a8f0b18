"""Microseconds that the Swift producer adds to each text sample, in a release build. The target is under 50.

The host takes no time, so the figure is the whole run over its samples: reading and checking the manifest,
each prompt's digest, the in-flight note, the record, and the footer.

Usage: python benchmarks/swift_overhead.py [--samples N] [--prompt-chars N] [--repeats N]
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import omnibench_spec as spec

ROOT = Path(__file__).parents[1]
TARGET_US = 50
SENTENCE = "The harbour light turned twice, and the keeper wrote the hour in his book. "


def write_dataset(folder: Path, count: int, prompt_chars: int) -> None:
    samples: list[spec.Input] = []
    for number in range(count):
        prompt = f"{number}: {SENTENCE * (prompt_chars // len(SENTENCE) + 1)}"[:prompt_chars]
        samples.append(spec.prompt_input(f"s{number:08}", prompt))
    manifest = spec.Manifest(
        schema_version=spec.SCHEMA_VERSION,
        task=spec.Task(id="overhead.v1", modality="textgen", language="en", mode="ordinary", max_tokens=64),
        dataset=spec.dataset_id(samples),
        source=spec.Source(credit=None, conversions=[], skipped=0),
        samples=samples,
    )
    spec.write_document(folder / spec.MANIFEST_FILE, manifest)


def microseconds_per_sample(dataset: Path, out: Path, count: int) -> float:
    request = json.dumps({"dataset": str(dataset), "out": str(out), "text": SENTENCE * 3})
    program = [str(ROOT / ".build/release/ScriptedHost"), "overhead"]
    reply = json.loads(
        subprocess.run(program, input=request.encode(), capture_output=True, check=True).stdout
    )
    if reply.get("ok") != count:
        sys.exit(f"The run did not finish every sample: {reply}")
    out.unlink()
    return float(reply["ns"]) / count / 1e3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--samples", type=int, default=20_000)
    parser.add_argument("--prompt-chars", type=int, default=2800, help="default: as in the two text tasks")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    build = ["swift", "build", "-c", "release", "--product", "ScriptedHost"]
    subprocess.run(build, cwd=ROOT, stdout=sys.stderr, check=True)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_dataset(folder, options.samples, options.prompt_chars)
        runs = [
            microseconds_per_sample(folder, folder / "run.jsonl", options.samples)
            for _ in range(options.repeats)
        ]
    print(
        f"{statistics.median(runs):.1f} µs per text sample (target: under {TARGET_US}). "
        f"Median of {len(runs)} runs, {min(runs):.1f} to {max(runs):.1f}, "
        f"each of {options.samples:,} prompts of {options.prompt_chars:,} characters."
    )


if __name__ == "__main__":
    main()
