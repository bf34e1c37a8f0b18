"""Runs under load. Those with times in them are on Trio's virtual clock."""

import gc
import itertools
import threading

import anyio
import pytest
import trio.testing

from omnibench_producer import Generation, InputError, ServerBusy, Transcript, settle
from omnibench_spec import read_artifact


class Sleeper:
    """Takes a second, or else as long as `plan` says, or raises what it says."""

    def __init__(self, **plan):
        self.plan, self.resets = plan, 0

    async def generate(self, prompt, task):
        if isinstance(step := self.plan.get(prompt, 1), Exception):
            raise step
        await anyio.sleep(step)
        return Generation(prompt)

    def reset_cache(self):
        self.resets += 1


@pytest.fixture
def run(make_producer, prompts, out):
    """Runs the nine prompts on a virtual clock, and gives the records by id."""
    dataset = prompts("ordinary")

    def run(host, **options):
        producer = make_producer(clock=lambda: round(trio.current_time() * 1e9))
        clock = trio.testing.MockClock(autojump_threshold=0)
        trio.run(lambda: producer.arun(dataset, host, out, **options), clock=clock)
        return {record.id: record for record in read_artifact(out).records}

    return run


def test_users_start_spread_over_one_call_and_each_asks_again_at_once(run, out):
    records = run(host := Sleeper(), concurrency=4)
    assert [r.timing.start_s for r in records.values()] == [n / 4 for n in range(9)]
    assert {r.timing.end_s - r.timing.start_s for r in records.values()} == {1}
    assert [r.text for r in records.values()] == list(records)
    artifact = read_artifact(out)
    assert artifact.complete
    assert (artifact.header.run_profile.load.concurrency, host.resets) == (4, 1)


def test_a_slow_warm_up_does_not_hold_the_users_back(run):
    class SlowToStart(Sleeper):
        async def generate(self, prompt, task):
            await anyio.sleep(0 if self.resets else 1000)
            return await super().generate(prompt, task)

    starts = [r.timing.start_s for r in run(SlowToStart(), concurrency=4).values()]
    assert starts[:5] == [0, 1, 1, 1.25, 1.5]


def test_a_rate_keeps_its_schedule_whatever_the_host_does(run, out):
    quick = run(Sleeper(), rate=10)
    out.unlink()
    slow = run(Sleeper(a0=5, a1=5), rate=10)
    starts = [r.timing.start_s for r in quick.values()]
    assert starts == [r.timing.start_s for r in slow.values()] == [r.timing.due_s for r in slow.values()]
    assert starts[-1] - starts[0] < 0.9
    gaps = [round(b - a, 4) for a, b in itertools.pairwise(starts)]
    assert len(set(gaps[:5])) == 5
    assert gaps[5:] == gaps[:3]


def test_a_timeout_ends_only_its_own_call(run):
    records = run(Sleeper(a1=1000), concurrency=3, timeout_s=2)
    hung = records.pop("a1")
    assert (hung.kind, round(hung.timing.end_s - hung.timing.start_s, 3)) == ("timeout", 2)
    assert [r.text for r in records.values()] == list(records)


def test_a_busy_server_refuses_the_call_and_is_not_waited_for(run, out):
    told = []
    records = run(Sleeper(b0=ServerBusy("its words", 30)), concurrency=2, on_error=lambda *a: told.append(a))
    assert (records["b0"].kind, records["b0"].timing.end_s) == ("refused", records["b0"].timing.start_s)
    assert told == [("b0", "ServerBusy: its words")]
    assert b"its words" not in out.read_bytes()


def test_a_cancelled_run_keeps_its_records_and_marks_those_of_its_resume(make_producer, prompts, out, run):
    async def stopped():
        with anyio.move_on_after(1.9):
            await make_producer().arun(out.parent / "ordinary", Sleeper(), out, concurrency=2, warmup=0)

    trio.run(stopped, clock=trio.testing.MockClock(autojump_threshold=0))
    assert [r.id for r in read_artifact(out).records] == ["a0", "a1"]
    records = run(Sleeper(), concurrency=2, warmup=0, resume=True)
    assert [r.timing.resumed for r in records.values()] == [False] * 2 + [True] * 7


def test_a_resume_must_be_under_the_same_load(run):
    run(Sleeper(), concurrency=2)
    with pytest.raises(InputError, match="other settings: load"):
        run(Sleeper(), concurrency=3, resume=True)


def test_a_death_fails_every_call_that_was_in_flight(run, out):
    left = out.with_name("killed.jsonl")

    class Killed(Sleeper):
        async def generate(self, prompt, task):
            if prompt == "a2":  # keeps the files as a kill would leave them
                for suffix in ("", ".inflight"):
                    left.with_name(left.name + suffix).write_bytes(
                        out.with_name(out.name + suffix).read_bytes()
                    )
            return await super().generate(prompt, task)

    run(Killed(), concurrency=3)
    settle(left, "crash")
    assert [(r.id, r.kind) for r in read_artifact(left).records] == [(i, "crash") for i in ("a0", "a1", "a2")]


def test_a_thread_safe_host_is_called_on_threads(producer, clips, out):
    class Host:
        thread_safe, everyone = True, threading.Barrier(5, timeout=60)

        def transcribe(self, audio, language, task):
            self.everyone.wait()
            return Transcript(str(audio.pcm[0]))

    thresholds = gc.get_threshold()
    assert producer.run(clips, Host(), out, concurrency=5, warmup=0).ok == 5
    assert [r.text for r in read_artifact(out).records] == list("01234")
    assert gc.get_threshold() == thresholds


def test_an_observer_can_stop_the_run_or_fail_it(producer, prompts, out):
    dataset, host = prompts("ordinary"), Sleeper(a0=0, a1=3600)
    stopped = producer.run(dataset, host, out, concurrency=1, warmup=0, on_sample=lambda record: False)
    assert (stopped.status, stopped.ok) == ("cancelled", 1)
    out.unlink()
    with pytest.raises(ZeroDivisionError):
        producer.run(dataset, host, out, concurrency=1, warmup=0, on_sample=lambda record: 1 / 0)
    assert read_artifact(out).footer.status == "cancelled"


def test_a_sync_host_must_declare_itself_safe(producer, clips, out):
    class Host:
        def transcribe(self, audio, language, task):
            return Transcript("")

    with pytest.raises(InputError, match="thread_safe"):
        producer.run(clips, Host(), out, concurrency=2)
    assert not out.exists()


@pytest.mark.parametrize(
    ("mode", "options", "message"),
    [
        ("ordinary", {"concurrency": 0}, "load is not valid"),
        ("ordinary", {"rate": float("nan")}, "load is not valid"),
        ("ordinary", {"concurrency": 2, "rate": 1}, "one of them"),
        ("ordinary", {"concurrency": 2, "all_cold": True}, "--all-cold"),
        ("ordinary", {"concurrency": 2, "shard": (1, 2)}, "--shard"),
        ("shared_prefix_cold_warm", {"rate": 2}, "one at a time"),
    ],
)
def test_what_cannot_run_under_load_is_refused(producer, prompts, out, mode, options, message):
    with pytest.raises(InputError, match=message):
        producer.run(prompts(mode), Sleeper(), out, **options)
