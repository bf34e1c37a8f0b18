"""Servers as they really behave: rate limits, loading, caches that stay, and names that mislead."""

import json
import shutil
import ssl
import subprocess
import sys
from email.utils import formatdate

import pytest

import omnibench
from omnibench.adapters import OpenAISpeech
from omnibench.adapters._address import locate
from omnibench.adapters._endpoint import tls_context, when_ready
from omnibench.adapters._replies import ServerError, refusal
from omnibench.adapters._table import make_host
from omnibench_producer import Audio
from omnibench_spec import InputError, read_artifact

from .scripted_server import FINE, ORDINARY, connect, delta, finish, form_of, generate, serve_as, usage

SLICE = "asr.librispeech.slice.en.v1"
HEARD = (200, '{"text": "heard"}')


def bench(server, task, **arguments):
    settings = {"url": server.url, "device": "cpu"} | arguments.pop("settings", {})
    return omnibench.bench(task, adapter="openai", model="m", settings=settings, **arguments)


def clip(tmp_path, size=100):
    (tmp_path / "clip.wav").write_bytes(bytes(size))
    return Audio(pcm=b"", sample_rate=16000, duration_s=0.0, path=tmp_path / "clip.wav")


@pytest.mark.parametrize("status", [429, 503])
def test_a_rate_limit_costs_no_sample_and_is_counted(server, tmp_path, status):
    server.reply = lambda body: (
        (status, "slow down", {"Retry-After": "0"}) if len(server.posts) % 2 else HEARD
    )
    events = []
    run = bench(server, SLICE, limit=3, warmup=0, out=tmp_path / "run", observer=events.append)
    assert [row["hyp"] for row in run.rows()] == ["heard"] * 3
    assert read_artifact(run.path / "run-artifact.jsonl").footer.retries == 3
    assert any("busy server: 3" in event.message for event in events if isinstance(event, omnibench.Notice))


def test_a_wait_past_the_limit_stops_the_run_and_blames_no_sample(server, tmp_path):
    server.reply = lambda body: HEARD if len(server.posts) < 3 else (429, "quota", {"Retry-After": "3600"})
    with pytest.raises(InputError, match=r"--resume.*quota"):
        bench(server, SLICE, limit=3, out=tmp_path / "run")
    server.reply = lambda body: HEARD
    assert bench(server, SLICE, limit=3, out=tmp_path / "run", resume=True).result.counts.ok == 3


def test_retry_after_may_be_a_date_or_nonsense(monkeypatch):
    monkeypatch.setattr("time.time", lambda: 1000)
    values = ["7", formatdate(1060, usegmt=True), "soon", "nan", ""]
    assert [refusal(429, {"Retry-After": v}, "").retry_after_s for v in values] == [7, 60, None, None, None]


def test_a_server_that_is_loading_is_waited_for(server):
    serve_as(server, "llamacpp", "smol.gguf")
    server.loading = 3
    assert connect(server, model=None).model.id == "smol.gguf"
    assert server.loading == 0


def test_one_connection_serves_all_requests(server):
    host = connect(server)
    for _ in range(3):
        host.generate("Hello", ORDINARY)
    assert len(server.clients) == 1


def test_a_kept_connection_that_the_server_drops_costs_no_sample(server):
    server.reply = lambda body: "drop" if len(server.posts) == 2 else HEARD
    events = []
    assert bench(server, SLICE, limit=2, observer=events.append).result.counts.ok == 2
    assert not any("busy" in event.message for event in events if isinstance(event, omnibench.Notice))


@pytest.mark.parametrize("task", ["textgen.shared_prefix.en.v1", "textgen.throughput.en.v1"])
@pytest.mark.parametrize("says_cached", [False, True])
def test_a_cache_that_cannot_be_emptied_gives_no_cold_figure(server, task, says_cached):
    def reply(body):
        tokens = len(body["messages"][0]["content"])
        return [delta(content="a"), finish(), usage(1, tokens, tokens - 1 if says_cached else None)]

    server.reply = reply
    result = bench(server, task, limit=4).result
    assert "cold_unverified" in [finding.code for finding in result.findings]
    assert result.speed.prefill_tok_per_s is None
    assert (result.cache.cold_ttft_s if result.cache else result.speed.ttft_s) is None


def test_llama_cpp_tells_quantizations_apart_behind_a_relative_path(server):
    def backend(size):
        meta = {"size": size, "n_params": 135}
        server.pages["/v1/models"] = {
            "data": [{"id": "m.gguf", "owned_by": "llamacpp", "created": 5, "meta": meta}]
        }
        server.pages["/props"] = {
            "model_path": "q/m.gguf",
            "total_slots": 4,
            "default_generation_settings": {"n_ctx": 64},
        }
        return connect(server).backend

    assert backend(8).settings == {"n_ctx": 64, "total_slots": 4, "size": 8, "n_params": 135}
    assert backend(8) != backend(4)


@pytest.mark.parametrize("version", ["0.6.3.post1", "0.11.0rc2.dev12+g1234abcde.d20250101", "b1-3c585b3"])
def test_a_servers_version_is_recorded(server, version):
    serve_as(server, "vllm")
    server.pages["/version"] = {"version": version}
    assert connect(server).backend.version == version


def test_ollama_gives_its_digest_of_the_model(server):
    serve_as(server, "library", "m:latest")
    server.pages["/api/tags"] = {"models": [{"name": "m:latest", "digest": "ab" * 32}]}
    assert connect(server).backend.settings == {"model_digest": "ab" * 32}


def test_the_model_that_answers_is_recorded_and_must_not_change(server):
    server.pages["/v1/models"] = {
        "data": [{"id": name} for name in ("asked", "qwen/loaded", "gpt-4o-2024-08-06")]
    }
    server.reply = lambda body: [delta(content="a") | {"model": "qwen/loaded"}, finish()]
    host = connect(server, model="asked")
    assert host.model.id == "qwen/loaded"
    server.reply = lambda body: [delta(content="a") | {"model": "gpt-4o-2024-08-06"}, finish()]
    with pytest.raises(ServerError, match="Another model"):
        host.generate("Hello", ORDINARY)
    dated = connect(server, model="gpt-4o")
    assert (dated.model.id, dated.backend.settings) == ("gpt-4o", {"answering_model": "gpt-4o-2024-08-06"})


def test_whisper_cpp_is_asked_for_whole_words_in_a_language_that_it_knows(server, tmp_path):
    server.reply = lambda body: HEARD
    url = server.url.replace("/v1", "/inference")
    connect(server, "asr", url=url).transcribe(clip(tmp_path), "en", None)
    form = form_of(server.posts[0])
    assert (form["token_timestamps"], form["split_on_word"]) == (b"false", b"true")
    with pytest.raises(InputError, match="language=auto"):
        make_host("openai", "asr", {"model": "m", "url": url}, language="zu-ZA")


def test_azure_gets_its_query_and_its_header(server, monkeypatch):
    monkeypatch.setenv("AZURE", "k3y-0123456789")
    url = server.url.replace("/v1", "/openai/deployments/d?api-version=2024-10-21")
    generate(server, FINE, url=url, key_env="AZURE")
    path, headers, _ = server.posts[0]
    assert path == "/openai/deployments/d/chat/completions?api-version=2024-10-21"
    assert headers["api-key"] == "k3y-0123456789"


def test_a_whole_language_tag_and_extra_fields_are_sent_as_recorded(server, tmp_path):
    server.reply = lambda body: HEARD
    host = connect(
        server, "asr", language="en-US", extra={"model": None, "vad_filter": False, "beam_size": 1}
    )
    host.transcribe(clip(tmp_path), "en", None)
    form = form_of(server.posts[0])
    assert (form["language"], form["vad_filter"], form["beam_size"]) == (b"en-US", b"false", b"1")
    assert "model" not in form
    assert (host.decode["language"], host.decode["beam_size"]) == ("en-US", 1)


def test_an_early_refusal_of_a_large_upload_says_so(server, tmp_path):
    server.largest = 2**20
    host, audio = connect(server, "asr"), clip(tmp_path, 30 * 2**20)
    with pytest.raises(ServerError, match="Use shorter samples"):
        when_ready(lambda: host.transcribe(audio, "en", None))


def test_https_has_root_certificates_where_python_has_none(monkeypatch):
    monkeypatch.setattr(ssl.SSLContext, "load_default_certs", lambda *_: None)
    assert tls_context().cert_store_stats()["x509_ca"] > 50


def test_another_machine_is_reached_through_the_proxy(server, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url.removesuffix("/v1"))
    monkeypatch.setenv("no_proxy", "")
    make_host("openai", "textgen", {"model": "m", "url": "http://gpu.invalid/v1"}, hardware_declared=True)
    assert server.posts[0][0] == "http://gpu.invalid/v1/chat/completions"


@pytest.mark.parametrize("as_object", [False, True])
def test_a_resume_against_another_url_is_refused_even_once_moved(server, tmp_path, as_object):
    def run(url, out):
        if as_object:
            return omnibench.bench(SLICE, limit=3, adapter=OpenAISpeech("m", url=url), out=out, resume=True)
        return bench(server, SLICE, limit=3, settings={"url": url}, out=out, resume=True)

    server.reply = lambda body: HEARD
    artifact = run(server.url, tmp_path / "run").path / "run-artifact.jsonl"
    artifact.write_text("".join(artifact.read_text().splitlines(keepends=True)[:2]))
    assert str(server.server_port) not in json.dumps(
        json.loads(artifact.read_text().splitlines()[0])["identity"]["run_profile"]
    )
    for out in (tmp_path / "run", shutil.copytree(tmp_path / "run", tmp_path / "copy")):
        with pytest.raises(InputError, match="another url"):
            run(server.url.replace("/v1", "/other/v1"), out)
    assert run(server.url.replace("//", "//me:n3w-password@"), tmp_path / "copy").result.counts.ok == 3


def test_a_resume_that_cannot_check_the_url_says_so_and_notes_it_for_the_next(server, tmp_path, monkeypatch):
    server.reply, events = lambda body: HEARD, []
    flags = {"limit": 3, "out": tmp_path / "run", "resume": True}
    artifact = bench(server, SLICE, **flags).path / "run-artifact.jsonl"
    artifact.write_text("".join(artifact.read_text().splitlines(keepends=True)[:2]))
    monkeypatch.setenv("OMNIBENCH_HOME", str(tmp_path / "another home"))
    bench(server, SLICE, observer=events.append, **flags)
    assert "no note of the run's url" in repr(events)
    with pytest.raises(InputError, match="another url"):
        bench(server, SLICE, settings={"url": server.url.replace("/v1", "/other/v1")}, **flags)


@pytest.mark.skipif(sys.platform != "linux", reason="the stand-in takes its name through /proc")
def test_a_tunnel_needs_the_hardware_of_its_other_end(server):
    stand_in = (
        "import pathlib, socket; pathlib.Path('/proc/self/comm').write_text('ssh');"
        "port = socket.create_server(('127.0.0.1', 0)); print(port.getsockname()[1], flush=True); open(0).read()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", stand_in], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as tunnel:
        url = f"http://127.0.0.1:{int(tunnel.stdout.readline())}"
        with pytest.raises(InputError, match=r"another machine.*--hardware"):
            make_host("openai", "asr", {"model": "m", "url": url})
        assert locate(url) == "remote_server"
        assert make_host("openai", "asr", {"model": "m", "url": server.url}).location == "local_server"
