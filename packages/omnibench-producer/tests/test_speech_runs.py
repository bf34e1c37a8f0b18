import asyncio
import itertools
import json
import sys
from types import SimpleNamespace

import anyio
import pytest

from omnibench_producer import (
    Backend,
    BackendNative,
    Generation,
    Hardware,
    InputError,
    Transcript,
    collect_hardware,
)
from omnibench_spec import ErrorRecord, read_artifact


def host(function):
    return SimpleNamespace(transcribe=lambda audio, language, task: function(audio.pcm[0]))


ECHO = host(lambda number: Transcript(text=f"clip {number}"))


def test_the_clock_covers_each_call_and_warm_up_is_not_recorded(make_producer, clips, out):
    now, heard = [0], []

    def transcribe(number):
        heard.append(number)
        now[0] += (number + 1) * 10**9
        return Transcript(text=str(number))

    summary = make_producer(clock=lambda: now[0]).run(clips, host(transcribe), out, warmup=2)
    artifact = read_artifact(out)
    assert heard == [0, 0, 0, 1, 2, 3, 4]
    assert [record.latency_s for record in artifact.records] == [1, 2, 3, 4, 5]
    assert artifact.footer.resources.warmup_s == 2
    assert (summary.status, summary.ok, summary.error) == ("complete", 5, 0)
    assert [path.name for path in out.parent.glob("run*")] == ["run.jsonl"]


def test_lines_have_sorted_keys_explicit_nulls_and_no_phase(make_producer, clips, out):
    make_producer(clock=itertools.count().__next__).run(clips, ECHO, out)
    lines = out.read_text().splitlines()
    assert lines[1] == '{"backend_native":null,"id":"c0","latency_s":1e-9,"text":"clip 0","type":"sample"}'
    assert all(list(line) == sorted(line) for line in map(json.loads, lines))


class Unprintable(Exception):
    def __str__(self):
        raise RuntimeError


def throw(error):
    raise error


@pytest.mark.parametrize(
    ("misbehave", "kind"),
    [
        (lambda: 1 / 0, "exception"),
        (lambda: sys.exit(3), "exception"),
        (lambda: throw(StopIteration()), "exception"),
        (lambda: throw(Unprintable()), "exception"),
        (lambda: throw(ValueError("\ud800" + "x" * 10**6)), "exception"),
        (lambda: None, "invalid_output"),
        (lambda: "bare text", "invalid_output"),
        (lambda: Generation(text="wrong seam"), "invalid_output"),
        (lambda: Transcript(text=float("nan")), "invalid_output"),
        (lambda: Transcript(text="\ud800"), "invalid_output"),
        (lambda: Transcript(text="x" * 1_000_001), "invalid_output"),
        (lambda: Transcript("", {"ttft_s": 1}), "invalid_output"),
        (lambda: Transcript("", BackendNative(ttft_s=float("nan"))), "invalid_output"),
        (lambda: Transcript("", BackendNative(decode_s=-1)), "invalid_output"),
        (lambda: Transcript("", BackendNative(stages={str(n): 0 for n in range(101)})), "invalid_output"),
        (lambda: Transcript("", BackendNative(prompt_tokens=True)), "invalid_output"),
        (lambda: Transcript("", BackendNative(stages={"encode": float("inf")})), "invalid_output"),
        (lambda: Transcript("", BackendNative(stages={"\ud800": 1})), "invalid_output"),
    ],
)
def test_a_fault_becomes_a_record_and_the_run_goes_on(producer, clips, out, misbehave, kind):
    producer.run(clips, host(lambda number: misbehave() if number in (0, 2) else Transcript("fine")), out)
    artifact = read_artifact(out)
    assert [getattr(record, "kind", None) for record in artifact.records] == [kind, None, kind, None, None]
    assert artifact.complete


def test_array_scalars_count_as_numbers(producer, clips, out):
    class Scalar:
        def item(self):
            return 0.25

    producer.run(clips, host(lambda _: Transcript("", BackendNative(stages={"encode": Scalar()}))), out)
    assert read_artifact(out).records[0].backend_native.stages == {"encode": 0.25}


def test_damaged_clips_never_reach_the_host(producer, clips, out, tmp_path):
    flipped = bytearray((clips / "audio/0.wav").read_bytes())
    flipped[100] ^= 1
    (clips / "audio/0.wav").write_bytes(flipped)
    (clips / "audio/1.wav").unlink()
    (clips / "audio/2.wav").write_bytes(b"RIFF")
    (clips / "audio/3.wav").rename(tmp_path / "outside.wav")
    (clips / "audio/3.wav").symlink_to(tmp_path / "outside.wav")
    heard = []
    producer.run(clips, host(lambda number: heard.append(number) or Transcript("")), out)
    assert heard == [4, 4]
    assert [record.kind for record in read_artifact(out).records[:4]] == ["bad_input"] * 4
    assert str(tmp_path) not in out.read_text()


def test_on_sample_sees_flushed_records_and_can_stop(producer, clips, out):
    def watch(record):
        assert read_artifact(out).records[-1] == record
        return record.id != "c1"

    assert producer.run(clips, ECHO, out, on_sample=watch).status == "cancelled"
    artifact = read_artifact(out)
    assert (len(artifact.records), artifact.footer.status) == (2, "cancelled")


def test_ctrl_c_leaves_a_cancelled_artifact(producer, clips, out):
    with pytest.raises(KeyboardInterrupt):
        producer.run(clips, host(lambda n: throw(KeyboardInterrupt()) if n == 3 else Transcript("")), out)
    artifact = read_artifact(out)
    assert (len(artifact.records), artifact.footer.status) == (3, "cancelled")


class AsyncHost:
    def __init__(self, at_three=lambda: 1 / 0):
        self.at_three = at_three

    async def transcribe(self, audio, language, task):
        if audio.pcm[0] == 3:
            self.at_three()
        await anyio.sleep(0)
        return Transcript(text=language)


@pytest.mark.parametrize("backend", ["asyncio", "trio"])
def test_async_hosts_run_and_cancel(producer, clips, out, backend):
    pytest.importorskip(backend)

    async def cancelled_then_resumed():
        with anyio.CancelScope() as scope:
            await producer.arun(clips, AsyncHost(scope.cancel), out)
        assert (len(read_artifact(out).records), read_artifact(out).footer.status) == (3, "cancelled")
        await producer.arun(clips, AsyncHost(), out, resume=True)

    anyio.run(cancelled_then_resumed, backend=backend)
    assert [isinstance(record, ErrorRecord) for record in read_artifact(out).records] == [0, 0, 0, 1, 0]


def test_a_cancellation_within_the_host_is_its_fault_alone(producer, clips, out):
    summary = asyncio.run(producer.arun(clips, AsyncHost(lambda: throw(asyncio.CancelledError())), out))
    assert (summary.status, summary.error) == ("complete", 1)


@pytest.mark.parametrize(
    ("candidate", "options", "message"),
    [
        (object(), {}, "transcribe method"),
        (AsyncHost(), {}, "arun"),
        (SimpleNamespace(transcribe=lambda audio: None), {}, "audio, language, task"),
        (ECHO, {"shard": "1/2"}, "K from 1"),
        (ECHO, {"all_cold": True}, "reset_cache"),
        (ECHO, {"shard": (0, 2)}, "K from 1"),
        (ECHO, {"warmup": -1}, "warmup"),
        (ECHO, {"retry_errors": True}, "resuming"),
    ],
)
def test_misuse_is_refused_before_anything_is_written(producer, clips, out, candidate, options, message):
    with pytest.raises(InputError, match=message):
        producer.run(clips, candidate, out, **options)
    assert not list(out.parent.glob("run*"))


def test_an_existing_file_is_never_overwritten(producer, clips, out):
    out.write_text("precious")
    for resume in (False, True):
        with pytest.raises(InputError):
            producer.run(clips, ECHO, out, resume=resume)
    assert out.read_text() == "precious"


@pytest.mark.parametrize("decode", [{"t": float("nan")}, {"seed": 2**53}, {"f": object()}, {"s": "\ud800"}])
def test_settings_that_json_cannot_hold_are_refused(make_producer, clips, out, decode):
    with pytest.raises(InputError):
        make_producer(decode=decode).run(clips, ECHO, out)


def test_a_set_among_the_settings_has_one_order(make_producer, clips, out):
    make_producer(decode={"hotwords": set("hgfedcba")}).run(clips, ECHO, out)
    assert read_artifact(out).header.identity.run_profile.decode == {"hotwords": list("abcdefgh")}


def test_declared_hardware_overrides_only_its_fields(make_producer, clips, out):
    make_producer(hardware=Hardware(accelerator="NPU")).run(clips, ECHO, out)
    hardware = read_artifact(out).header.identity.hardware
    assert (hardware.accelerator, hardware.cores) == ("NPU", collect_hardware().cores)


def test_a_remote_server_takes_nothing_from_this_machine(make_producer, clips, out):
    with pytest.raises(InputError, match="--hardware"):
        make_producer(location="remote_server")
    make_producer(location="remote_server", hardware={"soc": "far"}).run(clips, ECHO, out)
    artifact = read_artifact(out)
    identity = artifact.header.identity
    assert (identity.hardware.cores, identity.os, artifact.footer.resources.peak_memory_mb) == (
        None,
        None,
        None,
    )


@pytest.mark.skipif(sys.platform != "linux", reason="stands in for nvidia-smi with a shell script")
def test_cards_are_collected_and_their_absence_is_warned_of(make_producer, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.warns(UserWarning, match="accelerator"):
        make_producer(backend=Backend(name="b", device="cuda"))
    (tmp_path / "nvidia-smi").write_text("#!/bin/sh\necho NVIDIA T4; echo NVIDIA L4; echo NVIDIA L4\n")
    (tmp_path / "nvidia-smi").chmod(0o755)
    assert collect_hardware().accelerator == "2x NVIDIA L4, NVIDIA T4"
