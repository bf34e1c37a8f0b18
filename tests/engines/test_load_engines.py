"""`omnibench load` against llama-server's own counters."""

import http.client
import re
import threading
import time
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import msgspec
import pytest

import omnibench

USERS, SLOTS, REQUESTS, TOKENS = (1, 2, 4, 8), 4, 32, 12


@contextmanager
def watching_counters(url):
    """Gives a list that grows by (time, tokens generated, slots at work) fifty times a second."""
    readings, done = [], threading.Event()

    def watch():
        with closing(http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)) as connection:
            while not done.wait(0.02):
                connection.request("GET", "/metrics")
                counters = dict(
                    re.findall(r"(?m)^llamacpp:(\w+) (\S+)", connection.getresponse().read().decode())
                )
                counts = (float(counters[name]) for name in ("tokens_predicted_total", "requests_processing"))
                readings.append((time.monotonic(), *counts))

    (watcher := threading.Thread(target=watch)).start()
    try:
        yield readings
    finally:
        done.set()
        watcher.join()


def counted_rate(readings, users):
    """Tokens a second, without each user's first and last request."""
    final = readings[-1][1]
    first, last = (
        next(reading for reading in readings if reading[1] >= final - left * TOKENS)
        for left in (REQUESTS - users, users)
    )
    return (last[1] - first[1]) / (last[0] - first[0])


def test_total_tokens_a_second_agree_with_the_servers_counters(
    serve_llama, threads, report, tmp_path, monkeypatch
):
    monkeypatch.setenv("OMNIBENCH_HOME", str(tmp_path / "home"))
    starts = []
    with (
        serve_llama("Q8_0", more_flags=["--parallel", str(SLOTS), "--metrics"]) as settings,
        watching_counters(settings["url"]) as readings,
    ):
        loaded = omnibench.load(
            settings=settings | {"device": "cpu", "threads": threads},
            concurrency=USERS,
            requests=REQUESTS,
            prompt_words=30,
            max_tokens=TOKENS,
            out=tmp_path / "levels",
            observer=lambda event: isinstance(event, omnibench.LevelStarted) and starts.append(len(readings)),
        )
    for users, run, level, start, end in zip(
        USERS, loaded.runs, loaded.levels, starts, [*starts[1:], None], strict=True
    ):
        ours, theirs = level.figures.tok_per_s, counted_rate(readings[start:end], users)
        figures = {"Users": users, "Tokens/s": f"{ours:.1f}", "By its counters": f"{theirs:.1f}"}
        figures["Outputs changed"] = f"{level.changed} of {level.compared}"
        report("Under load", msgspec.to_builtins(run.result), figures)
        assert (level.counts.ok, level.compared) == (REQUESTS, REQUESTS * (users > 1))
        assert max(busy for _, _, busy in readings[start:end]) == min(users, SLOTS)
        assert ours == pytest.approx(theirs, rel=0.05)
