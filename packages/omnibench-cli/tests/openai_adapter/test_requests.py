"""Where the openai adapter sends requests, and what it keeps to itself."""

import base64
import json
import socket
from urllib.parse import quote

import pytest

from omnibench.adapters import _timed_reading
from omnibench.adapters._replies import ServerError
from omnibench.adapters._table import make_host
from omnibench_spec import InputError

from .scripted_server import (
    FINE,
    KEY,
    connect,
    delta,
    finish,
    generate,
    omnibench,
    serve_as,
)


def test_the_model_must_be_named_unless_there_is_one(server):
    with pytest.raises(InputError, match="lists no model"):
        connect(server, model=None)
    serve_as(server, "someone", "owner/name")
    assert connect(server, model=None).model.id == "owner/name"


@pytest.mark.parametrize("path", ["", "/", "/v1/", "/v1/chat/completions"])
def test_the_url_may_be_the_root_the_base_or_the_route(server, path):
    generate(server, FINE, url=server.url.removesuffix("/v1") + path)
    assert server.posts[0][0] == "/v1/chat/completions"


@pytest.mark.parametrize(
    ("status", "message"), [(307, "Redirects are not"), (400, "HTTP 400. busy"), (500, "500")]
)
def test_a_refusal_is_neither_followed_nor_retried(server, status, message):
    with pytest.raises(ServerError, match=message):
        generate(server, (status, "busy"))
    assert len(server.posts) == 1
    with pytest.raises(InputError, match=message):
        connect(server)


def test_this_machine_is_never_reached_through_a_proxy(server, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url.removesuffix("/v1"))
    monkeypatch.setenv("no_proxy", "")
    generate(server, FINE)
    assert server.posts[0][0] == "/v1/chat/completions"  # a proxy would have been sent the whole URL


def test_an_endless_reply_is_cut_off(server, monkeypatch):
    monkeypatch.setattr(_timed_reading, "MAX_REPLY_BYTES", 2000)
    with pytest.raises(ServerError, match="longer than the limit"):
        generate(server, [delta(content="a")] * 100)


def test_no_server_is_refused_at_once():
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        url = f"http://me:pa55word@127.0.0.1:{unanswered.getsockname()[1]}"
        with pytest.raises(InputError, match="Cannot connect") as refusal:
            make_host("openai", "textgen", {"url": url})
    assert "pa55word" not in str(refusal.value)


@pytest.mark.parametrize(
    "reply",
    [
        (400, f"bad {KEY}"),
        (400, json.dumps({"error": f"bad {KEY}"}).replace("/", "\\/")),
        (404, f"bad {quote(KEY, safe='')}"),
        (500, "x" * 460 + KEY),
        (401, f"bad {KEY[:8]}***"),
        [{"error": {"message": f"bad {KEY}"}}],
        [delta(content=KEY[:5]), delta(content=KEY[5:]), finish()],
    ],
)
def test_an_echoed_key_reaches_no_recorded_message_or_output(server, monkeypatch, reply):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with pytest.raises(ServerError) as failure:
        generate(server, reply, key_env="OPENAI_API_KEY")
    assert server.posts[0][1]["Authorization"] == f"Bearer {KEY}"
    assert "k3y" not in failure.value.message


def test_a_stand_in_key_spoils_no_output(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    assert (
        generate(server, [delta(content="none left"), finish()], key_env="OPENAI_API_KEY").text == "none left"
    )


def test_openais_key_goes_to_no_other_server_unasked(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    generate(server, FINE)
    assert "Authorization" not in server.posts[0][1]
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    generate(server, FINE)
    assert server.posts[0][1]["Authorization"] == f"Bearer {KEY}"


def test_the_key_can_come_from_another_variable(server, monkeypatch):
    with pytest.raises(InputError, match="is not set"):
        connect(server, key_env="OTHER")
    monkeypatch.setenv("OTHER", "k3y\nsecond line")
    with pytest.raises(InputError, match="line break"):
        connect(server, key_env="OTHER")
    monkeypatch.setenv("OTHER", KEY)
    generate(server, FINE, key_env="OTHER")
    assert server.posts[0][1]["Authorization"] == f"Bearer {KEY}"


@pytest.mark.parametrize("credential", ["key", "password"])
def test_the_command_writes_no_credential_and_no_address(server, monkeypatch, tmp_path, credential):
    token = base64.b64encode(b"me:pa55/word").decode()
    url = server.url.replace("//", "//me:pa55%2Fword@") if credential == "password" else server.url
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    echo = (500, f"{KEY} refused" if credential == "key" else f"{token}, that is pa55/word, refused")
    server.reply = lambda body: echo if len(server.posts) % 4 == 0 and body["max_tokens"] > 4 else FINE
    done = omnibench(
        *("bench", "textgen.throughput.en.v1", "--limit", 4, "--adapter", "openai", "--model", "m"),
        *("--set", f"url={url}", "--set", "key_env=OPENAI_API_KEY", "--out", tmp_path / "out"),
    )
    assert done.returncode == 0, done.stderr
    assert server.posts[0][1]["Authorization"] == (
        f"Bearer {KEY}" if credential == "key" else f"Basic {token}"
    )
    written = "".join(path.read_text() for path in tmp_path.rglob("*") if path.is_file())
    assert "<secret> refused" in written or "<secret>, refused" in written
    for secret in ("k3y", "pa55", token, "127.0.0.1"):
        assert secret not in written + done.stdout + done.stderr
    footer = json.loads((tmp_path / "out" / "run-artifact.jsonl").read_text().splitlines()[-1])
    assert footer["resources"]["peak_memory_mb"] is None
