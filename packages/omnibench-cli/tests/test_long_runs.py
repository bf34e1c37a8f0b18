import resource
import signal
import subprocess
import time

import pytest

from omnibench_spec import read_artifact


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def hung(shell):
    """Waits until the oracle hangs. Gives a test of whether it, and what it started, are gone."""
    wait_for((shell.folder / "pids").exists)
    query = ["ps", "-o", "stat=", "-p", (shell.folder / "pids").read_text().replace(" ", ",")]
    return lambda: all(
        state.startswith(b"Z") for state in subprocess.run(query, capture_output=True).stdout.split()
    )


def test_a_segfault_and_a_hang_cost_one_sample_each(shell, oracle):
    result = shell.json(f"bench slice {oracle} --set segfaults=0 --set hangs=6 --timeout 2 --out run")
    errors = {place: sample["error"] for place, sample in enumerate(result["samples"]) if sample["error"]}
    assert list(errors) == [0, 6] and "SIGSEGV" in errors[0] and errors[6].startswith("timeout")
    assert (result["counts"]["ok"], result["complete"]) == (9, True)
    wait_for(hung(shell))
    shell("validate run")


@pytest.mark.parametrize(
    ("stop", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130), (signal.SIGTERM, 130)]
)
def test_a_stopped_command_leaves_no_child_and_resumes(shell, oracle, stop, status):
    line = f"bench slice {oracle} --set hangs=5 --out run"
    with shell.start(line, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        gone = hung(shell)
        assert "Another run" in shell(f"{line} --resume", status=2).stderr
        process.send_signal(stop)
        assert process.wait(60) == status
    wait_for(gone)
    footer = read_artifact(shell.folder / "run").footer
    assert footer is None if stop == signal.SIGKILL else footer.status == "cancelled"
    assert "--partial" in shell("score run", status=2).stderr
    assert shell.json("score run --partial")["counts"] == {
        "samples": 11,
        "ok": 5,
        "error": 0,
        "missing": 6,
        "past_context": 0,
    }
    (shell.folder / "mended").touch()
    assert shell.json(f"{line} --resume")["counts"]["ok"] == 11


SERVER_CLIENT = """
import os
from omnibench_producer import Generation
class Host:
    def generate(self, prompt, task):
        os.stat("server-is-up")
        return Generation("word " * 100)
    def reset_cache(self):
        pass
"""


@pytest.fixture
def client(shell):
    (shell.folder / "client.py").write_text(SERVER_CLIENT)
    shell("prepare textgen.shared_prefix.en.v1 --out prompts")
    return "run prompts --adapter client:Host --hardware accelerator=none --out run.jsonl"


def test_twenty_failures_in_a_row_stop_the_run_and_a_retry_picks_up(shell, client):
    assert "--retry-errors" in shell(client, status=1).stderr
    assert len(read_artifact(shell.folder / "run.jsonl").records) == 20
    shell(f"{client} --resume --retry-errors", status=1)
    assert read_artifact(shell.folder / "run.jsonl").complete  # a retry is not stopped by the same failures
    (shell.folder / "server-is-up").touch()
    shell(f"{client} --resume --retry-errors")
    assert shell.json("score run.jsonl --dataset prompts")["counts"]["error"] == 0


def test_a_stopped_bench_is_scored_on_request(shell, client):
    assert shell.json("bench prompts --adapter client:Host --partial", status=1)["counts"]["missing"] == 4


def test_every_sample_failing_is_exit_1(shell, client):
    assert shell(
        "bench textgen.shared_prefix.en.v1 --limit 4 --adapter client:Host", status=1
    ).stdout.startswith("Failed")


def test_a_full_disk_stops_the_run_and_it_resumes(shell, client):
    (shell.folder / "server-is-up").touch()
    process = shell.start(client, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000)))
    assert "Make room, then add --resume" in process.communicate()[1] and process.returncode == 2
    shell(f"{client} --resume")
    assert shell.json("score run.jsonl --dataset prompts")["counts"]["error"] == 0
