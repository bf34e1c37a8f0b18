import functools
import itertools
import random
import threading
import time

import anyio
import pytest
import trio.testing

from omnibench_producer import InputError, ServerBusy, Transcript, last_call_ns
from omnibench_spec import read_artifact, spliced, validate

MS = 10**6


class Recognizer:
    """Its calls move a clock that nothing else does. Each feed gives the next of `texts`."""

    def __init__(self, texts=(), feed_ms=30):
        self.texts, self.feed_ms = texts, feed_ms
        self.now, self.opened, self.closed, self.chunks = 0, 0, 0, []

    def open_stream(self, language, task):
        self.now += 500 * MS
        self.opened += 1
        self.left = iter(self.texts)
        return self

    def feed(self, pcm):
        self.chunks.append((self.now, len(pcm)))
        self.now += self.feed_ms * MS
        text = next(self.left, None)
        if isinstance(text, BaseException):
            raise text
        return text

    def finish(self):
        self.now += 200 * MS
        return Transcript("final")

    def close(self):
        self.now += 900 * MS
        self.closed += 1


class AsyncRecognizer(Recognizer):
    async def open_stream(self, language, task):
        return super().open_stream(language, task)

    async def feed(self, pcm):
        return super().feed(pcm)

    async def finish(self):
        return super().finish()

    async def close(self):
        await anyio.lowlevel.checkpoint()
        super().close()


@pytest.fixture
def play(make_producer, clips_of, out):
    def run(host, *durations, **options):
        producer = make_producer(clock=lambda: host.now)
        producer.run(clips_of(*durations), host, out, **{"warmup": 0, "fast_forward": True} | options)
        return read_artifact(out).records

    return run


def texts_of(record):
    return list(
        itertools.accumulate([change.splices for change in record.stream.changes], spliced, initial="")
    )[1:]


def test_each_change_is_recorded_with_its_time(play, out):
    host = Recognizer([None, "the", "the", "a cat"])
    (record,) = play(host, 0.45)
    assert [size for _, size in host.chunks] == [3200] * 4 + [1600]
    assert record.stream.fed_s == [0.13, 0.23, 0.33, 0.43, 0.48]
    assert [change.at_s for change in record.stream.changes] == [0.23, 0.43]
    assert texts_of(record) == ["the", "a cat"]
    assert (record.text, record.latency_s) == ("final", 0.23)
    assert read_artifact(out).header.run_profile.stream == "fast_forward"
    validate(out)


def test_a_slow_host_builds_up_a_backlog(play):
    (record,) = play(Recognizer(feed_ms=150), 0.4)
    assert (record.stream.fed_s, record.latency_s) == ([0.25, 0.4, 0.55, 0.7], 0.5)


def test_oversleeping_never_adds_up_and_each_chunk_is_a_sign_of_life(play, monkeypatch, out):
    host, signs = Recognizer(), []

    def oversleep(seconds):
        host.now += round(seconds * 1e9) + MS
        signs.append(last_call_ns(out))
        out.with_name(out.name + ".inflight").write_bytes(b"")

    monkeypatch.setattr(time, "sleep", oversleep)
    play(host, 60, stream=True, fast_forward=False)
    assert [at for at, _ in host.chunks] == [(501 + 100 * k) * MS for k in range(1, 601)]
    assert len(signs) == 600
    assert None not in signs


def test_a_host_without_streams_gets_the_whole_clip_when_it_ends(play, monkeypatch):
    class Whole:
        now = 0

        def transcribe(self, audio, language, task):
            heard, self.now = self.now, self.now + 70 * MS
            return Transcript(f"{len(audio.pcm)} bytes at {heard // MS}")

    host = Whole()
    monkeypatch.setattr(time, "sleep", lambda s: setattr(host, "now", host.now + round(s * 1e9)))
    (record,) = play(host, 0.35, stream=True, fast_forward=False)
    assert (record.text, record.latency_s) == ("11200 bytes at 350", 0.07)
    assert record.stream.fed_s == record.stream.changes == []


def test_text_that_arrives_between_calls_has_its_own_time(play, monkeypatch):
    class Pushing(Recognizer):
        def listen(self, on_text):
            self.on_text = on_text

        def finish(self):
            self.now += 40 * MS
            self.on_text("early late")
            return super().finish()

    def sleep(seconds):
        host.now += 25 * MS
        pusher = threading.Thread(target=host.on_text, args=("early",))
        pusher.start()
        pusher.join()
        host.now += round(seconds * 1e9) - 25 * MS

    host = Pushing(feed_ms=0)
    monkeypatch.setattr(time, "sleep", sleep)
    (record,) = play(host, 0.2, stream=True, fast_forward=False)
    assert [change.at_s for change in record.stream.changes] == [0.025, 0.24]
    assert record.stream.queued


@pytest.mark.parametrize("flickers", [False, True])
def test_a_record_grows_in_line_with_the_clip(play, out, flickers):
    words = [f"w{random.Random(k).random():.4f}" for k in range(2000)]
    first = ["Well,", "well"] if flickers else ["well"] * 2
    texts = [" ".join([first[k % 2], *words[:k]]) for k in range(2000)]
    (record,) = play(Recognizer(texts), 200)
    assert texts_of(record) == texts
    assert out.stat().st_size < 150 * len(texts)


def test_any_series_of_texts_is_given_back(play):
    chance, texts = random.Random(1), [""]
    for _ in range(300):
        text = texts[-1]
        for _ in range(chance.randint(1, 4)):
            at = chance.randint(0, len(text))
            text = (
                text[:at] + "".join(chance.choices("ab \U0001f600", k=chance.randint(0, 12))) + text[at + 3 :]
            )
        texts += [text] if text != texts[-1] else []
    assert texts_of(play(Recognizer(texts[1:]), 30)[0]) == texts[1:]


@pytest.mark.parametrize(
    ("text", "kind", "message"),
    [
        (RuntimeError("private"), "exception", "RuntimeError"),
        (7, "invalid_output", "A partial text is int, not str."),
        ("\ud800", "invalid_output", "The output holds a lone surrogate, which is not Unicode text."),
    ],
    ids=["raises", "number", "surrogate"],
)
def test_a_clip_that_fails_midway_is_closed_and_the_run_goes_on(play, text, kind, message):
    host = Recognizer(["a", text])
    failed, short = play(host, 0.5, 0.1)
    assert (failed.kind, failed.message, short.text) == (kind, message, "final")
    assert host.opened == host.closed == 2


def test_a_busy_server_hears_the_clip_again_from_its_start(play):
    class Busy(Recognizer):
        def open_stream(self, language, task):
            self.texts = ["second"] if self.opened else ["first", ServerBusy(retry_after_s=0)]
            return super().open_stream(language, task)

    host = Busy()
    assert texts_of(play(host, 0.3)[0]) == ["second"]
    assert host.opened == host.closed == 2


def test_ctrl_c_closes_the_stream_and_the_run_resumes_only_as_a_stream(play, out):
    host = Recognizer(["a", KeyboardInterrupt()])
    with pytest.raises(KeyboardInterrupt):
        play(host, 0.1, 0.3)
    assert host.opened == host.closed == 2
    with pytest.raises(InputError, match="other settings: stream"):
        play(Recognizer(), 0.1, 0.3, resume=True, stream=True, fast_forward=False)
    first, _ = play(Recognizer(), 0.1, 0.3, resume=True)
    assert texts_of(first) == ["a"]


@pytest.mark.parametrize("backend", ["asyncio", "trio"])
def test_an_async_host_gives_the_same_records(play, make_producer, clips_of, tmp_path, backend):
    host, out = AsyncRecognizer(["a", "b c"]), tmp_path / "async.jsonl"
    producer = make_producer(clock=lambda: host.now)
    anyio.run(lambda: producer.arun(clips_of(0.3), host, out, fast_forward=True), backend=backend)
    assert read_artifact(out).records == play(Recognizer(["a", "b c"]), 0.3)


@pytest.mark.parametrize("backend", ["asyncio", "trio"])
def test_a_cancelled_run_closes_its_stream(producer, clips_of, out, backend):
    class Cancelling(AsyncRecognizer):
        async def feed(self, pcm):
            self.scope.cancel()

    async def run():
        with anyio.CancelScope() as host.scope:
            await producer.arun(clips_of(5), host, out, stream=True, warmup=0)

    host = Cancelling()
    anyio.run(run, backend=backend)
    assert host.opened == host.closed == 1
    assert read_artifact(out).footer.status == "cancelled"


def test_the_warm_up_streams_a_clip_without_waiting(play, monkeypatch, out):
    host = Recognizer()
    monkeypatch.setattr(time, "sleep", lambda s: setattr(host, "now", host.now + round(s * 1e9)))
    play(host, 1, stream=True, fast_forward=False, warmup=1)
    assert read_artifact(out).footer.resources.warmup_s == 1.9


@pytest.mark.parametrize(
    ("attributes", "location"),
    [({}, "local_server"), ({"works_between_calls": True}, "in_process"), ({"listen": print}, "in_process")],
)
def test_a_host_that_works_between_calls_cannot_be_fast_forwarded(
    make_producer, clips, out, attributes, location
):
    host = type("Host", (Recognizer,), attributes)()
    with pytest.raises(InputError, match="this host works in that time"):
        make_producer(location=location).run(clips, host, out, fast_forward=True)
    assert (host.chunks, host.opened) == ([], host.closed)


def test_prompts_cannot_be_streamed(producer, prompts, out):
    with pytest.raises(InputError, match="feeds speech"):
        producer.run(prompts(), Recognizer(), out, stream=True)


def test_under_load_users_start_spread_over_a_clip_and_a_slow_opening_counts(make_producer, clips_of, out):
    class Queueing:
        async def open_stream(self, language, task):
            await anyio.sleep(3)
            return self

        async def feed(self, pcm):
            return None

        async def finish(self):
            return Transcript("")

    producer = make_producer(clock=lambda: round(trio.current_time() * 1e9))
    run = functools.partial(producer.arun, clips_of(2, 2), Queueing(), out, concurrency=2, warmup=0)
    with pytest.raises(InputError, match="cannot be fast-forwarded"):
        trio.run(lambda: run(fast_forward=True))
    trio.run(lambda: run(stream=True), clock=trio.testing.MockClock(autojump_threshold=0))
    first, second = read_artifact(out).records
    assert (first.latency_s, second.latency_s) == pytest.approx((1, 1))
    assert second.timing.start_s >= 1


def test_under_load_a_stream_that_hangs_is_given_up_and_closed(make_producer, clips_of, out):
    class Hanging(AsyncRecognizer):
        async def finish(self):
            await anyio.sleep_forever()

    host, producer = Hanging(), make_producer(clock=lambda: round(trio.current_time() * 1e9))
    options = {"stream": True, "concurrency": 2, "timeout_s": 1}
    clock = trio.testing.MockClock(autojump_threshold=0)
    trio.run(lambda: producer.arun(clips_of(30, 30), host, out, **options), clock=clock)
    assert [record.kind for record in read_artifact(out).records] == ["timeout"] * 2
    assert host.opened == host.closed == 3
