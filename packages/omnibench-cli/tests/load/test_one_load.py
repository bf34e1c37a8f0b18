"""`bench` under load, against figures that are worked out by hand. A request holds a slot for 0.05 s."""

import asyncio
import json
import random

import pytest
from pytest import approx

import omnibench
from omnibench_producer import BackendNative, Generation


def bench(server, requests=100, out=None, **load):
    return omnibench.bench("textgen.load.en.v1", adapter=server.chat_host(), limit=requests, out=out, **load)


def codes(run):
    return [finding.code for finding in run.result.findings]


@pytest.mark.parametrize(("users", "per_s", "latency_s"), [(1, 20, 0.05), (2, 40, 0.05), (8, 40, 0.2)])
def test_users_get_the_rates_and_times_of_the_queue(serve, users, per_s, latency_s):
    run = bench(serve(slots=2), concurrency=users, slo={"latency": 0.21, "tpot": 0.011})
    load, speed = run.result.load, run.result.speed
    assert (load.requests_per_s, load.goodput_per_s, load.tok_per_s) == approx((per_s, per_s, 4 * per_s))
    assert (speed.latency_s.p50, speed.latency_s.p99) == approx((latency_s, latency_s))
    assert (speed.ttft_s.p50, speed.tpot_s.p99) == approx((latency_s - 0.03, 0.01))
    assert (load.in_flight, load.met_share, load.verdict, codes(run)) == (approx(users), 1, "passed", [])
    assert f"{per_s}.0 requests/s" in repr(run)
    assert omnibench.validate(run.path) == []


def test_a_rate_gives_each_request_the_wait_of_a_single_queue(serve):
    run = bench(serve(slots=1), 200, rate=12, slo={"latency": 0.1})
    free_at, expected = 0, []
    for row in run.rows():
        free_at = max(free_at, row["due_s"]) + 0.05
        expected.append(free_at - row["due_s"])
    assert [row["latency_s"] for row in run.rows()] == approx(expected, abs=1e-5)
    load, met = run.result.load, sum(seconds <= 0.1 for seconds in expected) / 200
    assert (load.met_share, load.verdict) == (met, "failed")
    assert run.result.speed.prefill_tok_per_s is None
    assert (load.requests_per_s, load.goodput_per_s) == approx((12, 12 * met), rel=0.03)
    assert codes(run) == []


def test_a_stall_shows_in_every_request_that_was_due_meanwhile(serve):
    server = serve(slots=100)
    server.on_request[3 + 50] = server.stall  # after two warm-ups and the question that shows the template
    run = bench(server, 200, rate=20)
    rows = run.rows()
    wakes_s = rows[49]["due_s"] + 1
    expected = [max(wakes_s - row["due_s"], 0) * (place >= 49) + 0.05 for place, row in enumerate(rows)]
    assert sum(seconds > 0.05 for seconds in expected) > 10
    assert [row["latency_s"] for row in rows] == approx(expected, abs=1e-5)
    assert run.result.speed.latency_s.p99 > 0.9 < run.result.speed.ttft_s.p99


def test_a_stall_of_the_client_counts_from_when_calls_were_due_and_never_passes(serve, clock):
    async def freeze():
        clock.now_s += 1

    server = serve(slots=100)
    server.on_request[50] = freeze
    run = bench(server, 200, rate=20, slo={"latency": 0.5})
    assert run.result.speed.latency_s.p99 > 0.8 < run.result.speed.ttft_s.p99
    assert run.result.load.client_lag_s.p99 > 0.8
    assert (codes(run)[0], run.result.load.verdict) == ("client_overloaded", "inconclusive")


def test_a_lag_that_is_slight_beside_a_whole_call_is_told_and_still_allows_a_pass(serve, clock):
    class Host:
        async def generate(self, prompt, task):
            await asyncio.sleep(1)
            clock.now_s += 0.012
            return Generation("word", BackendNative(ttft_s=0.1))

        def reset_cache(self):
            pass

    run = omnibench.bench("textgen.load.en.v1", adapter=Host(), limit=100, concurrency=10, slo={"ttft": 0.2})
    assert (codes(run), run.result.load.verdict) == (["client_overloaded"], "passed")
    assert omnibench.score(run, slo={"ttft": 0.001}).result.load.reason.startswith("100 of 100")


def test_a_limit_on_what_was_not_measured_never_passes(serve):
    run = omnibench.bench(adapter=serve().speech_host(), concurrency=2, slo={"first_text": 1})
    assert (run.result.load.met_share, run.result.load.goodput_per_s) == (None, None)
    assert "did not report" in run.result.load.reason


@pytest.mark.parametrize(("rate", "verdict"), [(16, "passed"), (20.5, "failed"), (30, "failed")])
def test_a_queue_that_still_grows_fails_although_every_request_was_in_time(serve, rate, verdict):
    run = bench(serve(slots=1), rate=rate, slo={"latency": 10})
    assert (run.result.load.met_share, run.result.load.verdict) == (1, verdict)
    assert ("queue_growing" in codes(run)) == (verdict == "failed")
    assert run.result.load.requests_per_s <= 20.001


def bench_uneven(seed, busy, count=4, requests=120):
    """`count` slots, and requests that take 0.4 s on average."""
    lengths = random.Random(seed)

    class Host:
        slots = asyncio.Semaphore(count)

        async def generate(self, prompt, task):
            async with self.slots:
                await asyncio.sleep(lengths.uniform(0.1, 0.7))
            return Generation("word")

        def reset_cache(self):
            pass

    limits = {"latency": 100}
    return omnibench.bench(
        "textgen.load.en.v1", adapter=Host(), limit=requests, rate=count / 0.4 * busy, slo=limits
    )


@pytest.mark.parametrize(("busy", "never"), [(0.8, "failed"), (1.3, "passed")])
def test_requests_of_uneven_length_are_no_growing_queue_and_hide_none(serve, clock, busy, never):
    assert never not in [bench_uneven(seed, busy).result.load.verdict for seed in range(10)]


def test_many_slots_hide_no_overload_of_a_tenth(serve, clock):
    assert "passed" not in [bench_uneven(seed, 1.1, 64, 1000).result.load.verdict for seed in range(4)]


def test_a_refused_request_misses_the_limits_and_is_not_sent_again(serve):
    server = serve(slots=1, most_waiting=0)
    run = bench(server, 200, rate=100, slo={"latency": 10})
    errors = {row["error"].partition(":")[0] for row in run.rows() if row["error"]}
    assert (errors, len(server.bodies), run.result.complete) == ({"refused"}, 203, True)
    assert run.result.load.verdict == "failed"
    free_at, served = 0, []
    for row in run.rows():
        served.append(row["due_s"] >= free_at)
        free_at = row["due_s"] + 0.05 if served[-1] else free_at
    assert [row["error"] is None for row in run.rows()] == served
    assert run.result.load.requests_per_s == approx(sum(served) / 2, rel=0.05)


def test_a_timeout_ends_only_its_own_request(serve):
    server = serve(slots=4)
    server.on_request[10] = lambda: asyncio.sleep(1000)
    run = bench(server, concurrency=4, timeout=0.5, slo={"latency": 1})
    assert [row["error"][:7] for row in run.rows() if row["error"]] == ["timeout"]
    assert (run.result.load.verdict, run.result.load.met_share) == ("inconclusive", 0.99)


def test_requests_are_cold_in_any_slot_and_over_a_hundred_go_at_once(serve):
    server = serve(slots=1)
    run = bench(server, 140, concurrency=130, slo={"latency": 100})
    bodies = list(map(json.loads, server.bodies[2:]))
    assert server.largest_crowd > 120
    assert all("id_slot" not in body and body["cache_prompt"] is False for body in bodies)
    load = run.result.load
    assert (codes(run), load.requests_per_s, load.verdict) == (["no_steady_part"], None, "inconclusive")


def test_too_few_requests_never_pass(serve):
    load = bench(serve(), 99, concurrency=1, slo={"latency": 1}).result.load
    assert (load.met_share, load.verdict) == (1, "inconclusive")
    assert "100 requests" in load.reason


@pytest.mark.parametrize("kind", ["silent", "telling"])
def test_prompts_that_may_be_cached_never_pass(serve, kind):
    server = serve(kind=kind)
    assert bench(server, concurrency=2, slo={"ttft": 0.01}).result.load.verdict == "failed"
    again = bench(server, concurrency=2, slo={"ttft": 0.01}).result.load
    assert (again.met_share, again.verdict) == (1, "inconclusive")


def test_a_resumed_run_has_no_rates_and_never_passes(serve):
    server = serve(slots=4)
    server.on_request[10] = lambda: asyncio.sleep(1000)
    flags = {"concurrency": 4, "timeout": 0.5, "slo": {"latency": 1}, "out": "run"}
    bench(server, **flags)
    run = bench(server, resume=True, retry_errors=True, **flags)
    assert (run.result.counts.ok, codes(run)) == (100, ["load_interrupted"])
    assert (run.result.load.requests_per_s, run.result.load.verdict) == (None, "inconclusive")


def test_a_run_can_be_held_to_other_limits_later(serve):
    run = bench(serve(), concurrency=4, slo={"latency": 0.11}, out="run")
    assert omnibench.score("run/result.json").result.load == run.result.load
    assert omnibench.score("run", slo={"latency": 0.09}).result.load.verdict == "failed"


def test_diff_says_what_batching_changed_and_leaves_speed_alone(serve):
    server = serve(answer=lambda crowd: "calm " if crowd == 1 else "crowded ")
    alone, loaded = bench(server, 20), bench(server, 20, concurrency=4)
    report = omnibench.diff(alone, loaded, max_slowdown=100)
    assert (report.verdict, report.speed, report.passed) == ("diverged", [], False)
    assert report.outputs.identical <= 2
    assert "different loads" in report.reason
    assert omnibench.diff(loaded, bench(server, 20, concurrency=4)).speed[0].slowdown == approx(1)


def test_a_transcription_server_gives_seconds_of_audio_a_second(serve):
    run = omnibench.bench(adapter=serve(slots=1).speech_host(), concurrency=2)
    steady = sorted(run.rows(), key=lambda row: row["end_s"])[2:8]
    assert run.result.load.requests_per_s == approx(20)
    assert run.result.load.audio_s_per_s == approx(sum(row["duration_s"] for row in steady) / 0.3)
    assert run.result.accuracy.wer.total > 400


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--slo latency=1", "--concurrency or --rate"),
        ("--concurrency 2 --slo ttft=1", "no ttft"),
        ("--concurrency 2 --slo speed=1", "no limit 'speed'"),
        ("--concurrency 2 --slo latency=nan", "above 0"),
        ("--concurrency 2 --slo latency=500ms", "in seconds"),
        ("--concurrency 2 --rate 2", "one of them"),
        ("--concurrency 2", "one call at a time"),
    ],
)
def test_what_cannot_be_measured_is_refused(shell, flags, message):
    assert message in shell(f"bench --limit 1 --out run {flags}", 2).stderr
    assert not (shell.folder / "run").exists()


def test_a_host_that_dies_under_load_keeps_its_other_records(shell, oracle):
    with (shell.folder / "oracle.py").open("a") as file:
        file.write("Host.thread_safe = True\n")
    result = shell.json(f"bench slice {oracle} --set segfaults=6 --concurrency 1 --slo latency=100", 1)
    assert result["complete"] and result["load"]["verdict"] != "passed"
    assert result["samples"][6]["error"].startswith("crash")
    assert result["counts"]["ok"] >= 9
