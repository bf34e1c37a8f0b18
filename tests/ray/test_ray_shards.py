import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from omnibench_spec import read_result

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def dead_end():
    """A loopback port that refuses every connection."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{holder.getsockname()[1]}"


def test_shards_on_a_local_cluster_score_as_one_run(tmp_path, dead_end):
    environment = os.environ | {
        "OMNIBENCH_HOME": str(tmp_path / "home"),
        "PYTHONPATH": str(EXAMPLES),
        "RAY_ADDRESS": "local",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # keeps every part of Ray on loopback
        "RAY_USAGE_STATS_ENABLED": "0",
        # Even so, Ray asks cloud providers' metadata services where it is running.
        "http_proxy": dead_end,
        "https_proxy": dead_end,
        "no_proxy": "127.0.0.1,localhost",
    }

    def python(*arguments):
        subprocess.run([sys.executable, *arguments], cwd=tmp_path, env=environment, check=True, timeout=300)

    python("-m", "omnibench_cli", "prepare", "asr.librispeech.slice.en.v1", "--out", "slice")
    python("-m", "omnibench_cli", "bench", "slice", "--adapter", "host:Host", "--out", "whole")
    python(EXAMPLES / "ray_shards.py", "slice", "shards", "3", "--adapter", "host:Host")
    assert len(list((tmp_path / "shards").glob("shard-*.jsonl"))) == 3
    assert read_result(tmp_path / "shards").accuracy == read_result(tmp_path / "whole").accuracy
