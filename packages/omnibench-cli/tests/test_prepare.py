"""`omnibench tasks` and `omnibench prepare`, as typed."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from omnibench_cli._main import omnibench

SLICE = "asr.librispeech.slice.en.v1"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OMNIBENCH_HOME", str(tmp_path / "home"))
    return lambda line: CliRunner().invoke(omnibench, line, catch_exceptions=False)


def test_tasks_for_people_and_for_programs(run):
    ids = [task["id"] for task in json.loads(run("tasks --json").stdout)]
    assert {SLICE, "asr.fleurs.<language>.v1", "textgen.throughput.en.v1"} <= set(ids)
    assert [line.split()[0] for line in run("tasks").stdout.splitlines()[1 : len(ids) + 1]] == ids


def test_the_summary_and_the_document(run):
    summary = run(f"prepare {SLICE} --out a")
    assert (summary.exit_code, summary.stderr) == (0, "")
    assert "11, 165.72 s of audio" in summary.stdout
    assert run(f"prepare {SLICE} --out b --json").stdout_bytes == Path("a/manifest.json").read_bytes()
    assert run("validate a").exit_code == 0


def test_limit_and_terms(run):
    Path("t.txt").write_bytes("café\r\n\r\nred brick\r\n".encode("cp1252"))
    done = run(f"prepare {SLICE} --out a --limit 3 --terms t.txt --encoding cp1252 --json")
    picked = [sample["id"][-4:] for sample in json.loads(done.stdout)["samples"]]
    assert picked == ["0001", "0003", "0004"], "every machine and release must pick alike"
    assert Path("a/terms.txt").read_bytes() == "café\nred brick\n".encode()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "Name a task"),
        ("asr.nothing", "no task 'asr.nothing'"),
        (f"{SLICE} --from data --language en", "one or the other"),
        ("--from data --source data --language en", "one or the other"),
        ("--from data", "needs --language"),
        ("--from data --language en", "data does not exist"),
        (f"{SLICE} --reference-kind none", "goes with --from"),
        (f"{SLICE} --language de", "takes no --language"),
        (f"{SLICE} --terms gone.txt", "gone.txt"),
        ("asr.takes.latency.v1", "needs --source"),
    ],
)
def test_misuse_gets_one_message_and_writes_nothing(arguments, message, run):
    done = run(f"prepare {arguments} --out a")
    assert (done.exit_code, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr
    assert not Path("a").exists()


def test_a_folder_of_the_users_is_not_overwritten(run):
    Path("a").mkdir()
    Path("a/manifest.json").write_text("mine")
    assert run(f"prepare {SLICE} --out a").exit_code == 2
    assert [(path.name, path.read_text()) for path in Path("a").iterdir()] == [("manifest.json", "mine")]


def test_a_terminal_gets_a_progress_bar(tmp_path, monkeypatch):
    pty = pytest.importorskip("pty")
    monkeypatch.setenv("OMNIBENCH_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TERM", "xterm")
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "omnibench_cli", "prepare", SLICE, "--json", "--out", tmp_path / "a"]
    document = subprocess.check_output(command, stderr=terminal)
    os.write(terminal, b"end")
    shown = os.read(screen, 2**16)
    for end in screen, terminal:
        os.close(end)
    assert b"Preparing" in shown
    assert json.loads(document)["dataset"]["samples"] == 11
