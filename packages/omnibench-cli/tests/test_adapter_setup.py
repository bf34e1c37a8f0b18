"""What the ready adapters refuse before they load or connect, and what needs no engine to check."""

import hashlib
import runpy
import socket
import sys
import time
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from omnibench.adapters._address import credentials, locate, split_url
from omnibench.adapters._mms import LanguageAdapters
from omnibench.adapters._table import check_adapter, make_host
from omnibench.adapters._weights import name_model
from omnibench.adapters._whisper_languages import WHISPER_LANGUAGES, UnknownLanguage, whisper_language
from omnibench_producer import Backend, Model
from omnibench_spec import InputError

LOCAL = "http://127.0.0.1:8080/v1"


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    for name in ("getaddrinfo", "gethostbyname", "create_connection"):
        monkeypatch.setattr(socket, name, lambda *_, **__: pytest.fail("The network was used."))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "'url'"),
        ({"url": LOCAL, "api_key": "pa55"}, "'api_key'.*--set key_env="),
        ({"url": LOCAL, "threads": "four"}, "threads: Expected `int"),
        ({"url": LOCAL, "threads": True}, "threads: Expected `int"),
        ({"url": LOCAL, "threads": 0}, "threads: Expected `int` >= 1"),
        ({"url": LOCAL, "revision": 1234567}, "needs quotes"),
        ({"url": LOCAL, "server": "tgi"}, "'tgi' is not one of llama.cpp, vllm, sglang"),
        ({"url": LOCAL, "extra": [1]}, "extra: Expected `object"),
        ({"url": "127.0.0.1:8080"}, "not a valid"),
        ({"url": "ftp://me:pa55@127.0.0.1"}, "not a valid"),
        ({"url": "http://me:pa55/word@127.0.0.1"}, "not a valid"),
        ({"url": "http://localhost:12/pa55@127.0.0.1"}, "not a valid"),
        ({"url": "http://me:pa55[@127.0.0.1"}, "not a valid"),
        ({"url": "http://127.0.0.1/pa55 word"}, "not a valid"),
        ({"url": f"{LOCAL}#pa55"}, "not a valid"),
    ],
)
def test_bad_settings_are_refused_without_quoting_a_secret(settings, message):
    with pytest.raises(InputError, match=message) as refusal:
        make_host("openai", "textgen", settings)
    assert "pa55" not in str(refusal.value)


@pytest.mark.parametrize("modality", ["asr", "textgen"])
def test_another_machine_needs_its_hardware_declared(modality):
    with pytest.raises(InputError, match="--hardware"):
        make_host("openai", modality, {"model": "m", "url": "https://gpu.invalid/v1"})


def test_only_loopback_is_this_machine():
    local = ["localhost:1", "LOCALHOST", "127.0.0.2", "[::1]:80", "0.0.0.0", "gpu.invalid@localhost"]
    remote = ["192.0.2.1", "localhost.invalid", "127.0.0.1.invalid", "localhost@gpu.invalid", "[2001:db8::1]"]
    assert {locate(f"http://{host}/v1") for host in local} == {"local_server"}
    assert {locate(f"http://{host}/v1") for host in remote} == {"remote_server"}


def test_the_default_key_is_for_openai_alone(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "k3y-0123456789")
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    others = ["http://api.openai.com", "https://api.openai.com.invalid", "https://gpu.invalid", LOCAL]
    assert not any(credentials(split_url(url), None).headers for url in others)
    assert credentials(split_url("https://api.openai.com/v1"), None).headers


def test_whisper_refuses_a_language_that_it_has_no_token_for():
    assert len(WHISPER_LANGUAGES) == 100
    assert whisper_language("yue-Hant-HK", WHISPER_LANGUAGES) == "yue"
    for tag, known in [("zu-ZA", WHISPER_LANGUAGES), ("yue", WHISPER_LANGUAGES - {"yue"})]:
        with pytest.raises(UnknownLanguage, match="language=auto"):
            whisper_language(tag, known)


def test_mms_switches_its_adapter_and_vocabulary_once_for_each_language():
    names = ["eng", "fra", "cmn-script_simplified", "srp-script_latin", "srp-script_cyrillic"]
    network, tokenizer = Mock(), Mock(vocab=dict.fromkeys(names), target_lang="eng")
    adapters = LanguageAdapters(network, tokenizer, None)
    assert [adapters.select(tag) for tag in ("fr-FR", "fr-FR", "zh")] == [
        "fra",
        "fra",
        "cmn-script_simplified",
    ]
    for method in (network.load_adapter, tokenizer.set_target_lang):
        assert [call.args[0] for call in method.call_args_list] == ["fra", "cmn-script_simplified"]
    with pytest.raises(UnknownLanguage, match="srp-script_latin or srp-script_cyrillic"):
        adapters.select("sr")


@pytest.mark.parametrize(
    ("adapter", "modality", "line"),
    [
        ("transformers", "textgen", "pip install torch transformers"),
        ("transformers", "asr", "pip install torch transformers"),
        ("faster-whisper", "asr", "pip install faster-whisper"),
        ("pocketsphinx", "asr", "pip install pocketsphinx.*3.14.*--adapter faster-whisper"),
    ],
)
def test_a_missing_engine_prints_its_install_line(adapter, modality, line):
    with pytest.MonkeyPatch.context() as patch:
        for module in ("torch", "transformers", "ctranslate2", "faster_whisper", "pocketsphinx"):
            patch.setitem(sys.modules, module, None)
        for module in ("transformers_text", "transformers_speech", "faster_whisper", "pocketsphinx"):
            patch.delitem(sys.modules, f"omnibench.adapters._{module}", raising=False)
        for host in ("TransformersText", "TransformersSpeech", "FasterWhisper", "Pocketsphinx"):
            patch.delitem(
                vars(sys.modules["omnibench.adapters"]), host, raising=False
            )  # kept from its first use
        with pytest.raises(InputError, match=line):
            make_host(adapter, modality, {"model": "m"})


def test_the_wrong_modality_names_the_adapters_that_fit():
    with pytest.raises(InputError, match="transformers, openai"):
        check_adapter("faster-whisper", "textgen")


def test_a_folder_is_recorded_by_its_name_and_its_weights(tmp_path, monkeypatch):
    folder = tmp_path / "private" / "tuned"
    folder.mkdir(parents=True)
    for name, content in [("2.safetensors", b"two"), ("1.safetensors", b"one"), ("README.md", b"notes")]:
        (folder / name).write_bytes(content)
    monkeypatch.chdir(tmp_path)
    digest = hashlib.sha256(b"onetwo").hexdigest()
    assert name_model("private/tuned", folder, "int8") == Model(
        id="tuned", revision=f"sha256:{digest}", quantization="int8"
    )


@pytest.mark.filterwarnings("ignore:.*found in sys.modules")
def test_the_clock_is_read_once_the_device_has_finished(monkeypatch):
    torch, finished = Mock(), []
    torch.accelerator.synchronize = lambda device: finished.append((device, time.perf_counter()))
    monkeypatch.setitem(sys.modules, "torch", torch)
    monkeypatch.setitem(sys.modules, "transformers", Mock())
    loaded = runpy.run_module("omnibench.adapters._torch_model")["Loaded"](
        network=SimpleNamespace(device="cuda:1"),
        model=Model(id="m"),
        backend=Backend(name="b", device="cuda"),
    )
    now = loaded.now()
    ((device, at),) = finished
    assert device == "cuda:1"
    assert now >= at


def test_a_users_factory_without_a_model_parameter_is_told_what_to_change(monkeypatch):
    monkeypatch.setitem(sys.modules, "mine", SimpleNamespace(Host=lambda: None))
    monkeypatch.setattr(sys, "path", list(sys.path))
    with pytest.raises(InputError, match=r"'model'.*parameters must match the --model"):
        make_host("mine:Host", "asr", {"model": "tiny"})
