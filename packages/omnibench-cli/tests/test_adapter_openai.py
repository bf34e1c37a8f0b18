"""The openai adapter against a scripted loopback server."""

import base64
import contextlib
import email
import hashlib
import json
import socket
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote

import pytest

from omnibench_cli._adapters import endpoint
from omnibench_cli._adapters.endpoint import ServerError
from omnibench_cli._adapters.table import make_host
from omnibench_producer import Audio
from omnibench_spec import InputError, Task

COLD_WARM = Task(id="t", modality="textgen", language="en", mode="shared_prefix_cold_warm", max_tokens=32)
ORDINARY = Task(id="t", modality="textgen", language="en", mode="ordinary", max_tokens=32)
KEY = 'k3y/of"the+te5t-0123456789'
DELAY = 0.05


def delta(**fields):
    return {"choices": [{"index": 0, "delta": fields, "finish_reason": None}]}


def finish(reason="length"):
    return {"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]}


def usage(generated, prompt=100, cached=None):
    details = None if cached is None else {"cached_tokens": cached}
    counts = {"prompt_tokens": prompt, "completion_tokens": generated, "prompt_tokens_details": details}
    return {"choices": [], "usage": counts}


def words(*pieces):
    return [step for piece in pieces for step in (DELAY, delta(content=piece))]


FINE = [delta(content="fine"), finish(), usage(1)]


class Handler(BaseHTTPRequestHandler):
    """A POST is answered by `server.reply(body)`: a (status, text) pair, or a list of chunks, bytes and pauses."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        page = self.server.pages.get(self.path)
        self.send_whole(200 if page else 404, json.dumps(page))

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        body = json.loads(body) if self.headers["Content-Type"] == "application/json" else body
        self.server.posts.append((self.path, self.headers, body))
        reply = self.server.reply(body)
        with contextlib.suppress(ConnectionError):
            self.send_whole(*reply) if isinstance(reply, tuple) else self.send_stream(reply)

    def send_whole(self, status, text):
        self.send_response(status)
        self.send_header("Location", "/moved")
        self.send_header("Content-Length", len(text.encode()))
        self.end_headers()
        self.wfile.write(text.encode())

    def send_stream(self, steps):
        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for step in [*steps, b"data: [DONE]\n\n", b""]:
            if step == "hang up":
                return
            if isinstance(step, float):
                time.sleep(step)
                continue
            data = step if isinstance(step, bytes) else f"data: {json.dumps(step)}\n\n".encode()
            self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.setenv("OMNIBENCH_HOME", str(tmp_path / "home"))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.pages, server.posts, server.reply = {}, [], lambda body: FINE
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.005,)).start()
        yield server
        server.shutdown()


def connect(server, modality="textgen", **settings):
    return make_host("openai", modality, {"model": "m", "url": server.url, "device": "cpu"} | settings)


def generate(server, reply, **settings):
    host = connect(server, **settings)
    server.posts.clear()
    server.reply = lambda body: reply
    return host.generate("Hello", COLD_WARM)


def serve_as(server, owner, model="m"):
    server.pages["/v1/models"] = {"data": [{"id": model, "owned_by": owner}]}


def serve_prefix_cache(server, owner, *, reports=True):
    """Characters are its tokens. It remembers every prompt, and a count of 0 is reported by llama.cpp alone."""
    serve_as(server, owner)
    seen = []

    def reply(body):
        if "messages" not in body:
            return 200, "flushed"
        prompt, salt = body["messages"][0]["content"], body.get("cache_salt")
        earlier = [text for text, its_salt in seen if its_salt == salt and body.get("cache_prompt", True)]
        cached = 20 if any(text[:20] == prompt[:20] for text in earlier) else 0
        seen.append((prompt, salt))
        told = (cached if cached or owner == "llamacpp" else None) if reports else None
        return [delta(content="a"), finish(), usage(1, len(prompt), told)]

    server.reply = reply


def omnibench(*arguments):
    command = [sys.executable, "-m", "omnibench_cli", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def test_chunks_without_text_do_not_stop_the_first_token_clock(server):
    opening = [
        delta(role="assistant"),
        delta(role="assistant", content=""),
        b": keep-alive\n\n",
        {"choices": []},
    ]
    result = generate(server, [*opening, *words("Hi", " there"), finish(), usage(2)])
    assert result.text == "Hi there"
    assert result.backend_native.ttft_s >= DELAY


@pytest.mark.parametrize("field", ["reasoning", "reasoning_content"])
def test_reasoning_stops_the_clock_and_stays_out_of_the_text(server, field):
    result = generate(server, [DELAY, delta(**{field: "Hmm"}), finish(), usage(1)])
    assert result.text == ""
    assert result.backend_native.ttft_s >= DELAY
    result = generate(server, [DELAY, delta(**{field: "Hmm"}), 0.3, delta(content="Yes"), finish(), usage(2)])
    assert result.text == "Yes"
    assert result.backend_native.decode_s > 0.1


def test_counts_come_from_usage_not_from_chunks(server):
    native = generate(server, [*words("a b c", " d e f"), finish(), usage(6, prompt=17)]).backend_native
    assert (native.prompt_tokens, native.generated_tokens) == (17, 6)


@pytest.mark.parametrize(
    ("ending", "message"),
    [
        ([], "no finish_reason"),
        ([usage(32)], "no finish_reason"),
        (["hang up"], "broke off|no finish_reason"),
        ([finish("abort")], "gave up"),
        ([{"error": {"message": "out of memory"}}], "out of memory"),
        ([b"data: {not json\n\n"], "not in the OpenAI API's form"),
        ([b'data: {"choices": [{"delta": {"content": "\xff"}}]}\n\n'], "not in the OpenAI API's form"),
    ],
)
def test_a_stream_that_does_not_finish_fails_and_is_not_sent_again(server, ending, message):
    with pytest.raises(ServerError, match=message):
        generate(server, [delta(content="Half"), *ending])
    assert len(server.posts) == 1


@pytest.mark.parametrize("running", [None, {"completion_tokens": 4}])
def test_several_tokens_in_the_first_chunk_give_no_rates(server, running):
    first = delta(content="a b c d") | {"usage": running}
    native = generate(server, [first, *words(" e", " f"), finish(), usage(6, cached=0)]).backend_native
    assert (native.generated_tokens, native.decode_s, native.prefill_s) == (6, None, None)


def test_running_counts_vouch_for_a_window_with_merged_chunks(server):
    first = delta(content="a") | {"usage": {"completion_tokens": 1}}
    native = generate(server, [first, 0.3, delta(content=" b c d"), finish(), usage(4)]).backend_native
    assert native.generated_tokens == 4
    assert native.decode_s > 0.1


def test_the_window_reaches_a_counted_end_token(server):
    native = generate(server, [*words("a", " b"), 0.3, finish("stop"), usage(3)]).backend_native
    assert native.decode_s > 0.15


def test_decoding_leaves_out_prefill(server):
    host = connect(server)
    server.reply = lambda body: [0.2, *words("a", " b", " c", " d"), finish(), usage(4, cached=0)]
    started = time.perf_counter()
    native = host.generate("Hello", COLD_WARM).backend_native
    assert native.stages["connect"] + native.ttft_s + native.decode_s <= time.perf_counter() - started
    assert native.prefill_s == native.ttft_s >= 0.2
    assert native.decode_s > DELAY
    assert native.clock == "client"


def test_what_was_not_measured_is_none(server):
    native = generate(server, [*words("a", " b"), finish()]).backend_native
    unknown = (native.prompt_tokens, native.generated_tokens, native.reused_tokens, native.cache_hit)
    assert (*unknown, native.prefill_s, native.decode_s) == (None,) * 6
    native = generate(server, [finish("stop"), usage(1)]).backend_native
    assert (native.ttft_s, native.decode_s) == (None, None)


def test_prefill_is_not_given_for_an_unknown_share_of_the_prompt(server):
    native = generate(server, [*words("a", " b", " c"), finish(), usage(3)]).backend_native
    assert (native.prompt_tokens, native.reused_tokens, native.prefill_s) == (100, None, None)


def test_the_engines_own_timings_win(server):
    timings = {"cache_n": 280, "prompt_n": 20, "prompt_ms": 12.5, "predicted_n": 3, "predicted_ms": 40.0}
    last = finish("stop") | {"timings": timings, "tokens_cached": 303}
    native = generate(server, [delta(content="a b"), last]).backend_native
    assert (native.prompt_tokens, native.reused_tokens, native.generated_tokens) == (300, 280, 3)
    assert (native.prefill_s, native.decode_s, native.clock) == (0.0125, 0.04, "engine")


def test_events_may_be_split_anywhere(server):
    event = 'data:{"choices": [{"delta":\r\ndata: {"content": "né\u2028e"}}]}\r\n\r\n'.encode()
    assert generate(server, [*(bytes([byte]) for byte in event), finish()]).text == "né\u2028e"


@pytest.mark.parametrize("owner", ["llamacpp", "vllm", "sglang"])
def test_cold_is_cold_again_in_a_second_run(server, owner):
    serve_prefix_cache(server, owner)
    for _ in range(2):
        host, reused = connect(server), []
        for _ in range(2):
            host.reset_cache()
            reused += [host.generate("x" * 20 + end, COLD_WARM).backend_native.reused_tokens for end in "abc"]
        assert reused == [0, 20, 20] * 2
        assert [host.generate("x" * 21, ORDINARY).backend_native.reused_tokens for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(("owner", "flushes"), [("vllm", []), ("sglang", ["/flush_cache"])])
def test_a_server_that_never_reports_reuse_is_not_taken_to_report_none(server, owner, flushes):
    serve_prefix_cache(server, owner, reports=False)
    host = connect(server)
    server.posts.clear()
    host.reset_cache()
    assert [path for path, _, _ in server.posts] == flushes
    assert host.generate("Hello", COLD_WARM).backend_native.reused_tokens is None


def test_an_unknown_server_gets_standard_fields_alone(server):
    generate(server, FINE)
    assert server.posts[0][2] == {
        "model": "m",
        "messages": [{"role": "user", "content": "Hello"}],
        "max_tokens": 32,
        "temperature": 0,
        "stream": True,
        "stream_options": {"include_usage": True},
    }


def test_extra_fields_are_sent_and_recorded(server):
    host = connect(server, extra={"temperature": None, "seed": 1}, limit_field="max_completion_tokens")
    host.generate("Hello", ORDINARY)
    body = server.posts[-1][2]
    assert (body["seed"], body["max_completion_tokens"]) == (1, 32)
    assert not {"temperature", "max_tokens"} & body.keys()
    assert host.decode == {"seed": 1}
    with pytest.raises(InputError, match="extra cannot set max_tokens"):
        connect(server, extra={"max_tokens": 1})


def test_llama_cpp_is_named_by_its_own_model_file(server, tmp_path):
    weights = tmp_path / "smol.gguf"
    weights.write_bytes(b"weights")
    serve_as(server, "llamacpp", str(weights))
    server.pages["/props"] = {"build_info": "b9222-3c585b3", "model_path": str(weights)}
    host = connect(server, model="anything")
    assert (host.model.id, host.model.revision) == (
        "smol.gguf",
        f"sha256:{hashlib.sha256(b'weights').hexdigest()}",
    )
    assert (host.backend.name, host.backend.version, host.location) == (
        "llama.cpp",
        "b9222-3c585b3",
        "local_server",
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
    ("status", "message"), [(307, "redirects are not"), (429, "HTTP 429: busy"), (500, "500")]
)
def test_a_refusal_is_neither_followed_nor_retried(server, status, message):
    with pytest.raises(ServerError, match=message):
        generate(server, (status, "busy"))
    assert len(server.posts) == 1
    with pytest.raises(InputError, match=message):
        connect(server)


def test_a_proxy_in_the_environment_is_not_used(server, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url.removesuffix("/v1"))
    monkeypatch.setenv("no_proxy", "")
    generate(server, FINE)
    assert server.posts[0][0] == "/v1/chat/completions"  # a proxy would have been sent the whole URL


def test_an_endless_reply_is_cut_off(server, monkeypatch):
    monkeypatch.setattr(endpoint, "MAX_REPLY_BYTES", 2000)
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
def test_an_echoed_key_reaches_no_message_or_output(server, monkeypatch, reply):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with pytest.raises(ServerError) as failure:
        generate(server, reply)
    assert server.posts[0][1]["Authorization"] == f"Bearer {KEY}"
    assert "k3y" not in str(failure.value)


def test_a_stand_in_key_spoils_no_output(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    assert generate(server, [delta(content="none left"), finish()]).text == "none left"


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
        *("--set", f"url={url}", "--out", tmp_path / "out"),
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


@pytest.mark.parametrize(
    ("tail", "route", "tag", "language"),
    [("/v1", "/v1/audio/transcriptions", "cmn-Hans-CN", b"zh"), ("/inference", "/inference", "und", b"auto")],
)
def test_a_clip_goes_as_a_form_and_its_text_comes_back_untouched(
    server, tmp_path, tail, route, tag, language
):
    clip = tmp_path / "private name.wav"
    clip.write_bytes(bytes(range(256)) + b"\r\n--\r\n")
    audio = Audio(pcm=b"", sample_rate=16000, duration_s=0.0, path=clip)
    host = connect(server, "asr", url=server.url.removesuffix("/v1") + tail)
    server.reply = lambda body: (200, '{"text": " Hello.\\n"}')
    assert host.transcribe(audio, tag, None).text == " Hello.\n"
    ((path, headers, body),) = server.posts
    form = email.message_from_bytes(f"Content-Type: {headers['Content-Type']}\r\n\r\n".encode() + body)
    parts = {
        p.get_param("name", header="Content-Disposition"): p.get_payload(decode=True)
        for p in form.get_payload()
    }
    assert path == route
    assert (parts["model"], parts["language"], parts["temperature"]) == (b"m", language, b"0")
    assert parts["file"] == clip.read_bytes()
    assert b"private" not in body
    server.reply = lambda body: (200, '{"error": "failed to read audio"}')
    with pytest.raises(ServerError, match="text"):
        host.transcribe(audio, tag, None)
