"""Spread one run over a Ray cluster of like machines, and score the shards together.

Usage: python ray_shards.py DATASET OUT_DIR SHARDS [FLAGS OF omnibench run]

Every node needs omnibench, and must see DATASET and OUT_DIR at the same paths. Without
RAY_ADDRESS, Ray starts a cluster on this machine.
"""

import subprocess
import sys
from pathlib import Path

import ray


def omnibench(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "omnibench_cli", *map(str, arguments)], check=True)


# For speed figures, ask for a whole node's CPUs or its GPU here, so that shards do not share one.
@ray.remote(num_cpus=1, max_retries=3)
def run_shard(dataset: Path, out: Path, shard: str, flags: list[str]) -> Path:
    omnibench("run", dataset, "--out", out, "--shard", shard, "--resume", *flags)  # a retry loses nothing
    return out


def main(dataset: Path, folder: Path, count: int, flags: list[str]) -> None:
    shards = [
        run_shard.remote(dataset, folder / f"shard-{k}.jsonl", f"{k}/{count}", flags)
        for k in range(1, count + 1)
    ]
    omnibench("score", *ray.get(shards), "--dataset", dataset, "--out", folder / "result.json")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve(), int(sys.argv[3]), sys.argv[4:])
