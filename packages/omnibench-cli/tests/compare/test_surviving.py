"""`compare` when a set-up fails, memory runs out, or the user stops it."""

import json
import signal
import time
from pathlib import Path

import pytest

import omnibench
from omnibench._comparing import machine


def faulty(*faults, **more):
    return [{"label": fault or "sound", "settings": {"fault": fault, **more}} for fault in faults]


def test_those_that_fail_are_reported_and_the_others_go_on(questions):
    events = []
    compared = omnibench.compare(
        **questions, setups=faulty("no weights", None, "raises"), observer=events.append
    )
    assert [setup.failure for setup in compared.setups] == [
        "It could not start.",
        None,
        "Every sample failed.",
    ]
    assert (compared.comparison.baseline, compared.pick, compared.passed) == ("sound", "sound", False)
    assert any("weights.bin" in event.message for event in events if isinstance(event, omnibench.SetupFailed))
    assert "weights.bin" not in Path("out/comparison.json").read_text() + Path("out/report.html").read_text(
        "utf-8"
    )


def test_a_crash_costs_one_sample_and_the_pick(questions):
    compared = omnibench.compare(**questions, setups=faulty(None, "dies", at=2))
    assert [row["error"] is not None for row in compared.runs["dies"].rows()] == [n == 2 for n in range(6)]
    assert compared.pick == "sound" and not compared.setups[1].passed
    Path("mended").touch()
    assert omnibench.compare(
        **questions, setups=faulty(None, "dies", at=2), resume=True, retry_errors=True
    ).passed


def test_a_set_up_that_was_mended_is_timed_beside_the_baseline_again(questions):
    omnibench.compare(**questions, setups=faulty(None, "no weights"))
    Path("mended").touch()
    compared = omnibench.compare(**questions, setups=faulty(None, "no weights"), resume=True)
    assert compared.setups[1].speed.rounds == 2 and len(list(Path("out/repeats").iterdir())) == 2


def test_if_none_can_start_nothing_is_left(questions):
    with pytest.raises(omnibench.InputError, match=r"No set-up could start.*weights\.bin"):
        omnibench.compare(**questions, settings={"fault": "no weights"}, vary={"name": ["a", "b"]})
    assert not Path("out").exists()


def test_a_cause_that_stops_every_set_up_is_told_once(questions):
    events = []
    with pytest.raises(omnibench.InputError) as refusal:
        omnibench.compare(
            **questions | {"adapter": "absent:Host"}, vary={"name": ["a", "b"]}, observer=events.append
        )
    assert f"{events} {refusal.value}".count("needs the module absent") == 1


def test_set_ups_that_do_not_load_together_run_one_at_a_time(questions):
    arguments = questions | {"settings": {"fault": "needs the room"}, "vary": {"name": ["a", "b"]}}
    with pytest.raises(omnibench.InputError, match=r"do not fit in memory.*--one-at-a-time"):
        omnibench.compare(**arguments)
    assert omnibench.compare(**arguments, one_at_a_time=True, resume=True, retry_errors=True).passed


def test_running_out_of_memory_in_company_blames_no_set_up(questions):
    with pytest.raises(omnibench.InputError, match=r"no memory ran out.*--one-at-a-time"):
        omnibench.compare(**questions, setups=faulty(None, "no memory", at=2))


def test_set_ups_that_would_swap_are_refused(questions, monkeypatch):
    monkeypatch.setattr(machine, "available_bytes", lambda: 2**20)
    with pytest.raises(omnibench.InputError, match=r"GiB were free.*--one-at-a-time"):
        omnibench.compare(**questions, vary={"name": ["a", "b"]})


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_stopped_comparison_resumes_and_runs_nothing_twice_but_one(shell, questions, stop, status):
    line = "compare --from questions.jsonl --language en --adapter hosts:Host --rounds 2 --vary name=a,b --out out"
    line += " --set fault=waits --set at=3"
    with shell.start(line, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        while not Path("waiting").exists():
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(stop)
        assert process.wait(60) == status
    assert "Add --resume" in shell(line, status=2).stderr
    Path("mended").touch()
    comparison = shell.json(f"{line} --resume")
    assert comparison["passed"] and comparison["setups"][1]["speed"]["rounds"] == 2
    assert sum(len(line.split()) == 3 for line in Path("calls.log").read_text().splitlines()) <= 13
    peaks = [
        json.loads(path.read_bytes())["resources"]["peak_memory_mb"]
        for path in Path("out").glob("*/result.json")
    ]
    assert stop == signal.SIGKILL or all(peaks)


def test_a_finished_comparison_is_not_resumed_with_other_settings(questions):
    omnibench.compare(**questions, vary={"name": ["a", "b"]})
    with pytest.raises(omnibench.InputError, match=r"other settings: decode\.wrong"):
        omnibench.compare(**questions, vary={"name": ["a", "b"]}, settings={"wrong": 3}, resume=True)


def test_the_gate_fails_when_the_baseline_cannot_start(shell, questions):
    line = "compare --from questions.jsonl --language en --adapter hosts:Host --rounds 2 --max-slowdown 1000"
    Path("setups.toml").write_text(
        '[[setups]]\nsettings = {fault = "no weights"}\n[[setups]]\nlabel = "sound"\n'
    )
    assert "could not start" in shell(f"{line} --setups setups.toml --out out", status=1).stdout
