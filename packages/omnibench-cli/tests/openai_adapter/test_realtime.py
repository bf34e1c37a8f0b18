"""The openai adapter over /v1/realtime, against a loopback server that speaks each dialect."""

import asyncio
import base64
import queue
import threading
import wave
from types import SimpleNamespace

import numpy as np
import pytest
from aiohttp import web

import omnibench
from omnibench.adapters import OpenAISpeech
from omnibench.adapters._replies import ServerError
from omnibench_producer import ServerBusy
from omnibench_spec import InputError

ITEM = "conversation.item.input_audio_transcription"
CHUNK = (np.sin(np.arange(1600) * 2 * np.pi / 40) * 20000).astype("<i2").tobytes()


def delta(text, item="a"):
    return {"type": f"{ITEM}.delta", "item_id": item, "delta": text}


def completed(text, item="a"):
    return {"type": f"{ITEM}.completed", "item_id": item, "transcript": text}


def buffer(what, item="a"):
    return {"type": f"input_audio_buffer.{what}", "item_id": item}


@pytest.fixture
def server(scratch, monkeypatch):
    """It answers the first audio with the events in `early`, and the last commit with those in `late`."""
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    state = SimpleNamespace(
        owner="other",
        refusal=None,
        early=[delta("hel")],
        late=[buffer("committed"), completed("hello")],
        open=0,
    )
    state.calls, state.closed, state.most_open = [], queue.Queue(), 0

    async def models(request):
        return web.json_response({"data": [{"id": "m", "owned_by": state.owner}]})

    async def transcriptions(request):
        await request.read()
        return web.json_response({"text": "whole"})

    async def realtime(request):
        if state.refusal:
            return web.Response(status=state.refusal, headers={"Location": "/v1/models", "Retry-After": "7"})
        await (socket := web.WebSocketResponse()).prepare(request)
        call = SimpleNamespace(query=dict(request.query), headers=request.headers, events=[], audio=b"")
        state.calls.append(call)
        state.open += 1
        state.most_open = max(state.most_open, state.open)
        await socket.send_json({"type": "session.created"})
        async for message in socket:
            event = message.json()
            if "audio" in event:
                replies = () if call.audio else state.early
                call.audio += base64.b64decode(event["audio"])
            else:
                call.events.append(event)
                replies = state.late if call.audio else ()
            for reply in replies:
                await (socket.close(code=reply) if isinstance(reply, int) else socket.send_json(reply))
        state.open -= 1
        state.closed.put(call)
        return socket

    app, loop = web.Application(), asyncio.new_event_loop()
    app.add_routes([web.get("/v1/models", models), web.get("/v1/realtime", realtime)])
    app.router.add_post("/v1/audio/transcriptions", transcriptions)
    loop.run_until_complete((runner := web.AppRunner(app, shutdown_timeout=0.1)).setup())
    loop.run_until_complete(web.TCPSite(runner, "127.0.0.1", 0).start())
    state.url = f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
    (thread := threading.Thread(target=loop.run_forever)).start()
    yield state
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.run_until_complete(runner.cleanup())
    loop.close()


def hear(server, model="m", **settings):
    """Streams three chunks, and gives the partial texts and the final one."""
    stream = OpenAISpeech(model, **{"url": server.url, "device": "cpu"} | settings).open_stream("de-DE", None)
    partials, heard = [], threading.Event()
    try:
        stream.listen(lambda text: (partials.append(text), heard.set()))
        stream.feed(CHUNK)
        assert "delta" not in server.early[-1].get("type") or heard.wait(60)  # with no further call
        stream.feed(CHUNK)
        stream.feed(CHUNK)
        return partials, stream.finish().text
    finally:
        stream.close()
        server.closed.get(timeout=60)


def test_openai_gets_a_transcription_session_and_the_same_sound_at_24_khz(server, monkeypatch):
    monkeypatch.setenv("KEY", "secret-key-123")
    server.late = [buffer("committed"), delta("lo"), completed("Hello.")]
    settings = {"key_env": "KEY", "prompt": "Names", "extra": {"delay": "low"}, "url": f"{server.url}?x=1"}
    assert hear(server, **settings) == (["hel", "hello"], "Hello.")
    (call,) = server.calls
    assert call.query == {"intent": "transcription", "x": "1"}
    assert call.headers["Authorization"] == "Bearer secret-key-123"
    wanted = {"model": "m", "language": "de", "prompt": "Names", "delay": "low"}
    audio = {"format": {"type": "audio/pcm", "rate": 24000}, "transcription": wanted, "turn_detection": None}
    assert call.events == [
        {"type": "session.update", "session": {"type": "transcription", "audio": {"input": audio}}},
        {"type": "input_audio_buffer.commit"},
    ]
    expected = np.sin(np.arange(7200) * 2 * np.pi / 60) * 20000
    assert np.abs(np.frombuffer(call.audio, "<i2") - expected)[300:-300].max() < 10


def test_openais_newer_models_get_a_list_of_languages(server):
    hear(server, "gpt-live-transcribe")
    wanted = server.calls[0].events[0]["session"]["audio"]["input"]["transcription"]
    assert wanted == {"model": "gpt-live-transcribe", "languages": ["de"]}


def test_speaches_gets_its_model_in_the_address(server):
    hear(server, realtime="speaches")
    (call,) = server.calls
    assert call.query == {"intent": "transcription", "model": "m"}
    assert call.events[0]["session"]["input_audio_transcription"] == {"model": "m", "language": "de"}


def test_vllm_is_recognized_and_gets_two_commits_around_the_untouched_audio(server):
    server.owner, server.early = "vllm", [{"type": "transcription.delta", "delta": " hel"}]
    server.late = [
        {"type": "transcription.delta", "delta": ""},
        {"type": "transcription.done", "text": " hello"},
    ]
    assert hear(server) == ([" hel"], " hello")
    (call,) = server.calls
    assert (call.query, call.audio) == ({}, CHUNK * 3)
    commit = {"type": "input_audio_buffer.commit"}
    assert call.events == [{"type": "session.update", "model": "m"}, commit, commit | {"final": True}]
    with pytest.raises(ServerError, match="take no language"):
        hear(server, prompt="Names")


@pytest.mark.parametrize(
    "answer",
    [
        [buffer("committed", "c"), completed("three", "c")],
        [{"type": "error", "error": {"message": "Error committing input audio buffer: buffer too small."}}],
    ],
)
def test_turns_that_the_server_ended_itself_are_all_waited_for_and_kept_in_order(server, answer):
    server.early = [buffer("speech_stopped"), buffer("committed"), delta("on")]
    server.late = [buffer("speech_stopped", "b"), buffer("committed", "b"), completed("two", "b"), *answer]
    server.late.append(completed("one"))
    assert hear(server)[1] == "one two three"[: 13 if answer[1:] else 7]


@pytest.mark.parametrize(
    ("late", "kind", "message"),
    [
        (
            [{"type": "error", "error": "bad secret-key-123"}],
            ServerError,
            "error in the stream. bad <secret>",
        ),
        ([{"type": f"{ITEM}.failed", "item_id": "a", "error": {}}], ServerError, "error in the stream"),
        ([{"type": "error", "error": {"code": "rate_limit_exceeded"}}], ServerBusy, "rate_limit"),
        ([delta("lo"), 1000], ServerError, "closed the stream before the final text"),
        ([1013], ServerBusy, "try again later"),
        ([["no", "event"]], ServerError, "not in the OpenAI API's form"),
        ([completed(None)], ServerError, "holds no text"),
        ([delta(" secret-key-123")], ServerError, "holds the API key"),
    ],
)
def test_a_stream_that_goes_wrong_fails_and_is_closed(server, monkeypatch, late, kind, message):
    monkeypatch.setenv("KEY", "secret-key-123")
    server.late = late
    with pytest.raises(kind, match=message):
        hear(server, key_env="KEY")


def test_a_text_that_ends_before_the_audio_is_no_result(server):
    server.early = [{"type": "transcription.done", "text": "cut"}]
    stream = OpenAISpeech("m", url=server.url, realtime="vllm").open_stream("en", None)
    with pytest.raises(ServerError, match="before the audio ended"):
        while True:
            stream.feed(CHUNK)
    stream.close()


@pytest.mark.parametrize(
    ("status", "kind", "message"),
    [(404, ServerError, "404.*realtime=off"), (307, ServerError, "not followed"), (429, ServerBusy, "429")],
)
def test_a_refusal_to_open_names_its_cause(server, status, kind, message):
    server.refusal = status
    with pytest.raises(kind, match=message):
        hear(server)


@pytest.fixture
def bench(server, scratch):
    """Streams twelve clips of a quarter of a second."""
    (scratch / "clips").mkdir()
    for number in range(12):
        with wave.open(str(scratch / f"clips/{number}.wav"), "wb") as wav:
            wav.setparams((1, 2, 16000, 0, "NONE", ""))
            wav.writeframes(bytes([number, 9]) * 4000)

    def run(realtime=None, **options):
        host = OpenAISpeech("m", url=server.url, device="cpu", realtime=realtime)
        return omnibench.bench(from_path="clips", language="en", adapter=host, stream=True, **options).result

    return run


def test_a_run_records_the_servers_texts_and_gives_no_lag(bench):
    result = bench(limit=2)
    assert [(s.text, s.stream.changes[0].splices[0].text) for s in result.samples] == [("hello", "hel")] * 2
    assert (result.streaming.lag_s, result.streaming.revision_rate) == (None, 0)
    with pytest.raises(InputError, match="as a server does"):
        bench(fast_forward=True)


@pytest.mark.parametrize("concurrency", [None, 2])
def test_a_server_without_streams_gets_whole_clips(bench, server, concurrency):
    assert [s.text for s in bench("off", limit=2, concurrency=concurrency).samples] == ["whole"] * 2
    assert not server.calls


def test_several_calls_are_live_at_once_and_each_is_closed(bench, server):
    result = bench(concurrency=3, slo={"final": 60, "first_text": 0.01})
    assert [sample.text for sample in result.samples] == ["hello"] * 12
    assert [server.closed.get(timeout=60) for _ in range(13)]
    assert server.most_open >= 2
    assert (result.load.verdict, result.load.met_share) == ("failed", 0)


def test_only_whole_clips_record_the_temperature_that_they_are_sent_with(bench):
    assert "temperature" not in bench(limit=1).identity.run_profile.decode
    assert bench("off", limit=1).identity.run_profile.decode["temperature"] == 0
