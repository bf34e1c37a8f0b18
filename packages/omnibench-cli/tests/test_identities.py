"""What a setting and a model's path become in the identity."""

import hashlib
import json

import pytest
import rfc8785

import omnibench
from omnibench._sharing import shareable
from omnibench_producer import Backend, Transcript
from omnibench_spec import InputError, encode_line


class Host:
    backend = Backend(name="b", device="cpu")

    def transcribe(self, audio, language, task):
        return Transcript("heard")


def bench(**arguments):
    return omnibench.bench(limit=2, adapter=Host(), **arguments)


def write(scratch, **files):
    for name, content in files.items():
        (scratch / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / name).write_text(content)


@pytest.mark.parametrize(
    "settings",
    [
        {"beam_size": 5, "lm.seed": 123456, "t": 0.5, "vad": True, "prompt": None, "max_new_tokens": 4096},
        {"kind": "int8_float16", "language": "en-US", "device": "cuda:1", "attention": "flash_attention_2"},
        {
            "eos_token": "end",
            "second_pass": "rescore",
            "domain": "medical",
            "use_auth": False,
            "version": "1.5",
            "suppress": [-1, 50257],
        },
    ],
)
def test_numbers_and_plain_words_stay(scratch, settings):
    assert shareable(settings) == settings


@pytest.mark.parametrize(
    ("key", "one", "other"),
    [
        ("apiKey", "abc", "xyz"),
        ("pin", 1234, 5678),
        ("port", 8000, 8001),
        ("headers", {"X": "abc"}, {"X": "xyz"}),
        ("base", "http://a.invalid", "192.0.2.1:80"),
        ("contact", "a@corp.example", "b@corp.example"),
        ("args", "--api-key abc --to http://a.invalid", "--api-key xyz --to http://b.invalid"),
    ],
)
def test_credentials_and_addresses_are_not_even_digested(scratch, key, one, other):
    assert shareable(one, key) == shareable(other, key)


def test_other_text_is_its_digest(scratch):
    assert shareable("Dr. Smith", "prompt") == f"sha256:{hashlib.sha256(b'Dr. Smith').hexdigest()}"


def test_a_file_is_its_name_and_content_wherever_it_lies(scratch):
    write(scratch, **{"v1/lm.bin": "one", "v2/lm.bin": "two", "v3/lm.bin": "one"})
    one, two, moved = (bench(settings={"lm": scratch / f"v{n}/lm.bin"}).result.identity for n in (1, 2, 3))
    assert one.run_profile.decode == {"lm": f"lm.bin@sha256:{hashlib.sha256(b'one').hexdigest()}"}
    assert one == moved != two


@pytest.mark.parametrize("weights", [{}, {"model.bin": "same"}])
def test_two_model_folders_of_one_name_differ(scratch, weights):
    for version, content in enumerate(["one", "two", "one"]):
        write(
            scratch,
            **{f"v{version}/final/{name}": text for name, text in (weights | {"am/x.mdl": content}).items()},
        )
    one, two, moved = (bench(model=f"v{version}/final").result.identity for version in range(3))
    assert one.model.id == "final"
    assert one == moved != two


def test_folders_that_a_run_writes_to_do_not_stop_a_resume(scratch):
    write(scratch, **{"store/a": "a"})
    arguments = {
        "settings": {"kind": "int8", "cache_dir": "store", "root": "."},
        "out": "int8",
        "resume": True,
    }
    first = bench(**arguments).result.identity
    write(scratch, **{"store/b": "b"})
    assert bench(**arguments).result.identity == first
    assert first.run_profile.decode["kind"] == "int8"


def test_an_unfinished_run_of_the_first_release_resumes_with_its_settings_undigested(scratch):
    write(scratch, **{"v1/lm.bin": "one", "m/final/x.mdl": "x"})
    settings = {"lm": str(scratch / "v1/lm.bin"), "prompt": "Dr. Smith", "url": "http://gpu.invalid"}
    arguments = {"model": "m/final", "out": "run", "resume": True}
    artifact = bench(settings=settings, **arguments).path / "run-artifact.jsonl"
    header, first, *_ = map(json.loads, artifact.read_bytes().splitlines())
    identity = header["identity"]
    del header["label"], identity["backend"]["settings"]
    del header["run_profile"]["load"], header["run_profile"]["stream"]
    identity["model"] |= {"id": "m/final", "revision": None}
    identity["run_profile"]["decode"] = {"lm": "lm.bin", "prompt": "Dr. Smith", "url": "<url>"}
    header |= {
        "schema_version": "0.1.0",
        "identity_sha256": hashlib.sha256(rfc8785.dumps(identity)).hexdigest(),
    }
    artifact.write_bytes(encode_line(header) + encode_line(first))
    with pytest.raises(InputError, match=r"decode\.prompt"):
        bench(settings=settings | {"prompt": "Dr. Jones"}, **arguments)
    with pytest.raises(InputError, match="other settings: stream"):
        bench(settings=settings, fast_forward=True, **arguments)
    assert bench(settings=settings, **arguments).result.counts.ok == 2
    assert "Smith" not in artifact.read_text()


def test_a_setting_that_the_hosts_own_decode_lacks_is_part_of_the_identity(scratch):
    host = Host()
    host.decode = {"beam": 5}
    settings = {"beam": "5", "device": "cpu", "api_key": "hunter22", "lm_weight": 0.5}
    arguments = {"limit": 2, "adapter": host, "out": "run", "resume": True}
    identity = omnibench.bench(settings=settings, **arguments).result.identity
    assert identity.run_profile.decode == {"beam": 5, "lm_weight": 0.5}
    with pytest.raises(InputError, match=r"other settings: decode\.lm_weight"):
        omnibench.bench(settings=settings | {"lm_weight": 2}, **arguments)


@pytest.mark.parametrize("echoes", [False, True])
@pytest.mark.parametrize("words", [["Novartis", "Smith"], {"Novartis": 2, "Smith": 1.5}])
def test_a_list_of_hot_words_is_one_digest(scratch, words, echoes):
    host = Host()
    host.decode = {"options": {"hotwords": words}} if echoes else None
    identity = omnibench.bench(limit=1, adapter=host, settings={"hotwords": words}).result.identity
    assert b"Novartis" not in encode_line(identity)
    assert shareable(words, "hotwords") != shareable(["Pfizer"], "hotwords")


@pytest.mark.parametrize("key", ["hotwords", "prompt", "initial_prompt", "systemPrompt", "keyterms"])
def test_one_plain_word_of_a_prompt_is_not_recorded(key):
    assert shareable("Novartis", key).startswith("sha256:")
    assert shareable("Novartis", key) != shareable("Pfizer", key)
    assert [shareable(value, key) for value in ("", True, 2)] == ["", True, 2]
