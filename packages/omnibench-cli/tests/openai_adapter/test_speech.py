"""The openai adapter's transcription route."""

import pytest

from omnibench.adapters._replies import ServerError
from omnibench.adapters._table import make_host
from omnibench_producer import Audio
from omnibench_spec import InputError

from .scripted_server import (
    connect,
    form_of,
)


@pytest.mark.parametrize(
    ("tail", "route", "tag", "language"),
    [("/v1", "/v1/audio/transcriptions", "cmn-Hans-CN", b"zh"), ("/inference", "/inference", "und", b"auto")],
)
def test_a_clip_goes_as_a_form_and_its_text_comes_back_untouched(
    server, tmp_path, tail, route, tag, language
):
    clip = tmp_path / "private name.wav"
    clip.write_bytes(b"RIFF....WAVE" + bytes(range(256)) + b"\r\n--\r\n")
    audio = Audio(pcm=b"", sample_rate=16000, duration_s=0.0, path=clip)
    host = connect(server, "asr", url=server.url.removesuffix("/v1") + tail)
    server.reply = lambda body: (200, '{"text": " Hello.\\n"}')
    assert host.transcribe(audio, tag, None).text == " Hello.\n"
    ((path, _, body),) = server.posts
    parts = form_of(server.posts[0])
    assert path == route
    assert (parts["model"], parts["language"], parts["temperature"]) == (b"m", language, b"0")
    assert parts["file"][8:].startswith(clip.read_bytes()[8:] + b"JUNK")
    assert b"private" not in body
    host.transcribe(audio, tag, None)
    assert form_of(server.posts[1])["file"] != parts["file"]
    server.reply = lambda body: (200, '{"error": "failed to read audio"}')
    with pytest.raises(ServerError, match="text"):
        host.transcribe(audio, tag, None)


def test_a_servers_whisper_is_not_asked_for_a_language_that_it_lacks(server):
    def host(model, **settings):
        return make_host("openai", "asr", {"model": model, "url": server.url} | settings, language="zu-ZA")

    with pytest.raises(InputError, match="does not know the language"):
        host("Systran/faster-Whisper-small")
    assert host("whisper-1", language="zu").language_code("zu-ZA") == "zu"
    assert host("mms-1b-all").language_code("zu-ZA") == "zu"


def test_whisper_cpp_needs_its_model_named(server):
    with pytest.raises(InputError, match="Name one with --model"):
        make_host("openai", "asr", {"url": server.url.replace("/v1", "/inference")})
