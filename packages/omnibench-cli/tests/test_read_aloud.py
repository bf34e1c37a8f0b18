"""`omnibench read-aloud`, with a stand-in for the microphone's library."""

import contextlib
import json
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from omnibench_cli._main import omnibench

BUZZ = (b"\x00\x20" * 50 + b"\x00\xe0" * 50) * 240  # half a second at 48 kHz


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OMNIBENCH_HOME", str(tmp_path / "home"))
    monkeypatch.setitem(sys.modules, "sounddevice", None)
    return lambda line, keys="": CliRunner().invoke(
        omnibench, f"read-aloud {line}", keys, catch_exceptions=False
    )


@pytest.fixture
def microphone(run, monkeypatch):
    def connect(block, overflow=False):
        @contextlib.contextmanager
        def stream(samplerate, channels, dtype, callback):
            assert (samplerate, channels, dtype) == (48_000, 1, "int16")
            for _ in range(2):
                callback(memoryview(block), len(block) // 2, None, SimpleNamespace(input_overflow=overflow))
            yield

        library = SimpleNamespace(
            query_devices=lambda kind: {"default_samplerate": 48_000.0},
            RawInputStream=stream,
            PortAudioError=RuntimeError,
        )
        monkeypatch.setitem(sys.modules, "sounddevice", library)

    return connect


def test_our_passage_and_its_terms(run):
    shown = json.loads(run("passage --json").stdout)
    assert shown["terms"][:4] == ["Siobhan", "Grafana", "Kubernetes", "Postgres"]
    assert len(shown["terms"]) == 24
    assert run("passage").stdout.split() == f"{shown['passage']} Terms: {', '.join(shown['terms'])}".split()


def test_a_users_terms_are_whole_words_once_each_in_order(run):
    Path("p.txt").write_text("Rust, then Red Hat, then C++; trust rust. \x1b[2J")
    Path("t.txt").write_text("C\nC++\nus\nRed Hat\nGo\nRust\n")
    done = run("passage --passage p.txt --terms t.txt")
    assert done.stdout.endswith("\\x1b[2J\n\nTerms: Rust, Red Hat, C++\n")


def test_record_list_and_remove(run, microphone):
    microphone(BUZZ)
    recorded = run("record --json", "\n\n")
    assert "Siobhan" in recorded.stderr
    stored = json.loads(recorded.stdout)
    assert stored["duration_s"] == 1
    assert json.loads(run("list --json").stdout) == [stored]
    assert f"{stored['id']}  1.0 s   On Monday" in run("list").stdout
    assert run("rm ../home").exit_code == 2
    assert run(f"rm {stored['id']}").exit_code == 0
    assert "No recordings yet" in run("list").stdout


@pytest.mark.parametrize(
    ("block", "overflow", "keys", "message"),
    [
        (bytes(48_000), False, "\n\n", "silent"),
        (b"", False, "\n\n", "holds no sound"),
        (BUZZ, True, "\n\n", "sound was lost"),
        (BUZZ, False, "", "in a terminal"),
    ],
    ids=["silence", "nothing", "overflow", "no keyboard"],
)
def test_a_bad_recording_is_not_stored(block, overflow, keys, message, run, microphone):
    microphone(block, overflow)
    done = run("record", keys)
    assert (done.exit_code, message in done.stderr) == (2, True)
    assert json.loads(run("list --json").stdout) == []


def test_a_missing_extra_says_what_to_install(run):
    done = run("record")
    assert (done.exit_code, "pip install sounddevice" in done.stderr) == (2, True)


def test_a_damaged_recording_is_listed_as_such(run, microphone):
    microphone(BUZZ)
    run("record", "\n\n")
    next(Path("home").rglob("audio.wav")).write_bytes(b"")
    assert "is damaged" in run("list").stdout


def test_adding_what_is_not_audio(run):
    Path("a.wav").write_text("words")
    done = run("add a.wav")
    assert (done.exit_code, "a.wav: cannot be read as audio" in done.stderr) == (2, True)
