"""Sends the example scoring service 200 artifacts from 8 clients, five times over, and watches its memory. Needs Linux.

python benchmarks/service.py
"""

import re
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measuring import OMNIBENCH, transcripts
from scaling import write_run

SERVICE = Path(__file__).parents[1] / "examples/scoring-service/scoring_service.py"


def main(scratch: Path) -> None:
    write_run(scratch / "large", transcripts("librispeech_test_clean.rnnt_baseline"))
    artifact = (scratch / "large/run-artifact.jsonl").read_bytes()
    expected = subprocess.run(
        [*OMNIBENCH, "score", scratch / "large", "--json"], capture_output=True, check=True
    ).stdout
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def matches(_: int) -> bool:
        with opener.open(f"http://127.0.0.1:{port}/datasets/large/score", artifact) as response:
            return response.read() == expected

    with subprocess.Popen(
        [sys.executable, SERVICE, scratch, str(port)], stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            next(line for line in server.stderr if "Uvicorn running" in line)
            for _ in range(5):
                start = time.perf_counter()
                with ThreadPoolExecutor(8) as clients:
                    same = sum(clients.map(matches, range(200)))
                memory = (
                    int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[0])
                    / 1024
                )
                print(
                    f"{same} of 200 equal the command's: {time.perf_counter() - start:.1f} s, {memory:.0f} MiB"
                )
        finally:
            server.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
