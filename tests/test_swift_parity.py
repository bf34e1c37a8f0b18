"""The Swift producer against the Python one: the same bytes for the same input, and the same refusals."""

import contextlib
import hashlib
import json
import math
import os
import pickle
import random
import shutil
import signal
import struct
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

import omnibench_spec as spec
from omnibench_producer import (
    Backend,
    BackendNative,
    Generation,
    Model,
    Producer,
    Scrubber,
    Transcript,
    settle,
)

ROOT = Path(__file__).parents[1]
pytestmark = pytest.mark.skipif(
    not shutil.which("swift") and os.environ.get("CI") != "true", reason="there is no `swift` on the PATH"
)


@pytest.fixture(scope="session")
def swift():
    """Asks swift/Tests/ScriptedHost. The flags are those of `nox -s check`, so that its build is reused."""
    subprocess.run(["swift", "build", "-Xswiftc", "-warnings-as-errors"], cwd=ROOT, check=True)

    def ask(command, requests, **keywords):
        lines = "".join(json.dumps(request, default=str) + "\n" for request in requests).encode()
        program = [ROOT / ".build/debug/ScriptedHost", command]
        done = subprocess.run(program, input=lines, stdout=subprocess.PIPE, check=True, **keywords)
        replies = done.stdout.splitlines(keepends=True)
        return replies if command == "echo" else [json.loads(reply) for reply in replies]

    return ask


@pytest.fixture(scope="session")
def omnibench(tmp_path_factory):
    environment = os.environ | {"OMNIBENCH_HOME": str(tmp_path_factory.mktemp("home"))}

    def run(*arguments):
        command = [sys.executable, "-m", "omnibench_cli", *arguments]
        return subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout

    return run


@pytest.fixture(scope="session")
def clips(omnibench, tmp_path_factory):
    folder = tmp_path_factory.mktemp("slice") / "dataset"
    omnibench("prepare", "asr.librispeech.slice.en.v1", "--out", folder)
    return folder


@pytest.fixture(scope="session")
def prompts(omnibench, tmp_path_factory):
    folder = tmp_path_factory.mktemp("shared_prefix") / "dataset"
    omnibench("prepare", "textgen.shared_prefix.en.v1", "--out", folder)
    return folder


# Pairs that are equal to Swift's String, and characters whose UTF-8 and UTF-16 orders differ.
AWKWARD = ["\xe9", "e\u0301", "\xc5", "A\u030a", "\u212b", "\uac00", "\u1100\u1161", "\uffff", "\U00010000"]


@pytest.fixture
def awkward(tmp_path):
    """An ordinary text task whose ids and groups differ only by normalization. One prompt is damaged."""
    samples = [
        spec.PromptInput(id=i, prompt=i, sha256=hashlib.sha256(i.encode()).hexdigest(), prefix_group=i)
        for i in sorted([*AWKWARD, *"abcdefgh", "a\x00", '"\n'])
    ]
    samples[4] = msgspec.structs.replace(samples[4], prompt="damaged")
    manifest = spec.Manifest(
        schema_version=spec.SCHEMA_VERSION,
        task=spec.Task(id="awkward.v1", modality="textgen", language="en", mode="ordinary", max_tokens=None),
        dataset=spec.dataset_id(samples),
        source=spec.Source(credit=None, conversions=["none"], skipped=0),
        samples=samples,
    )
    spec.write_document(tmp_path / "awkward/manifest.json", manifest)
    return tmp_path / "awkward"


def random_text(rng):
    alphabet = [*AWKWARD, *map(chr, range(0x30)), *"\\abc\x7f\u2028\ufeff", "plain words", "\U0010ffff"]
    return "".join(rng.choices(alphabet, k=rng.choice([0, 1, 1, 1, 2, 12])))


def random_float(rng):
    anything = struct.unpack("d", rng.randbytes(8))[0]
    near_an_edge = math.nextafter(10.0 ** rng.randint(-9, 23), rng.choice([0, math.inf]))
    short = float(f"{rng.randint(-999, 999)}e{rng.randint(-10, 24)}")
    scaled = math.ldexp(rng.getrandbits(53), rng.randint(-70, 20))
    edge = rng.choice([1e21, 1e-7, -0.0, 5e-324, 2.0 ** rng.randint(-1074, 1023)])
    return rng.choice([anything if math.isfinite(anything) else 0.0, near_an_edge, short, scaled, edge])


def random_value(rng, depth=3):
    match rng.randrange(7 if depth else 5):
        case 0:
            return rng.choice([None, True, False, rng.randint(-9, 9), rng.randrange(1 - 2**53, 2**53)])
        case 1 | 2 | 3:
            return random_float(rng)
        case 4:
            return random_text(rng)
        case 5:
            return [random_value(rng, depth - 1) for _ in range(rng.randrange(4))]
    return {random_text(rng): random_value(rng, depth - 1) for _ in range(rng.randrange(7))}


def vectors(name):
    return [json.loads(line) for line in (ROOT / f"fixtures/xlang/{name}.jsonl").read_bytes().splitlines()]


def test_values_have_the_same_bytes(swift):
    rng = random.Random(8785)
    values = [vector["value"] for vector in vectors("values")] + [random_value(rng) for _ in range(5000)]
    assert swift("canonical", values) == [spec.canonical_json(value).decode() for value in values]
    assert swift("echo", values) == [spec.encode_line(value) for value in values]


def test_identities_have_the_same_digest(swift):
    rng, shared = random.Random(256), vectors("identities")
    identities = [vector["identity"] for vector in shared] + [
        rng.choice(shared)["identity"] | {"run_profile": {"decode": {random_text(rng): random_value(rng)}}}
        for _ in range(2000)
    ]
    digests = [spec.identity_sha256(msgspec.convert(identity, spec.Identity)) for identity in identities]
    assert digests[: len(shared)] == [vector["sha256"] for vector in shared]
    assert swift("identity", identities) == digests


def test_the_same_things_are_kept_private(swift, monkeypatch):
    monkeypatch.setenv("LOGNAME", "alice")
    monkeypatch.setenv("SERVICE_API_KEY", "s3cr3t-value")
    pieces = [
        *(
            "/home/alice/My Models/a.bin",
            r"C:\Users\Bob\a.bin",
            r"\\nas\share\a",
            "~/a",
            "/a.bin",
            "/no_think",
            "../up/",
            "--api-key ",
            "password: ",
            "resolve ",
            "[::1]:80",
            "<",
            "o'b/",
            " -b ",
        ),
        *("https://bob:pw@gpu.example/v1", "gpu.example:443", "192.0.2.7", "host=", "api_key=", "Bearer "),
        *("s3cr3t-value", "sk-0123456789abcdefgh", "0x7f3a9c001230", "alice", "\xe9", "\U0001f600", "word"),
        *" '\"=(,:/\n\x1c\xa0\u0301\ufeff",
    ]
    names = [
        "api_key",
        "eos_token",
        "max_tokens",
        "HF_TOKEN",
        "host",
        "user",
        "monkey",
        "hfToken",
        "serverHost",
        "prompt",
    ]
    rng, scrubber = random.Random(5), Scrubber()
    texts = ["".join(rng.choices(pieces, k=rng.randint(1, 5))) for _ in range(1000)] + ["\U0001f600" * 5000]
    settings = [{rng.choice(names): rng.choice([text, [text], 7, True, None])} for text in texts]
    assert swift("message", texts) == [scrubber.message(text) for text in texts]
    assert swift("setting", settings) == [scrubber.setting(setting) for setting in settings]


class ScriptedError(Exception):
    pass


class ScriptedHost:
    """The twin of swift/Tests/ScriptedHost/ScriptedRun.swift, which describes the script."""

    def __init__(self, script):
        self.script, self.now, self.calls, self.resets = script, 0, 0, 0

    def transcribe(self, audio, language, task):
        samples = memoryview(audio.pcm).cast("h")
        heard = [len(samples), *[samples[len(samples) // 2]] * 2]
        return Transcript(*self.respond(f"{heard} {audio.sample_rate} {audio.path.name} {language}"))

    def generate(self, prompt, task):
        return Generation(*self.respond(f"{len(prompt.encode())} {task.max_tokens or 0} {prompt[-40:]}"))

    def reset_cache(self):
        self.resets += 1
        self.play(self.script.get("resets", {}).get(self.resets - 1, {}))

    def respond(self, given):
        step = self.script.get("calls", {}).get(self.calls, {})
        self.calls += 1
        self.play(step)
        native = step.get("native")
        if native is not None:
            native = BackendNative(**{k: float(v) if v in ("nan", "inf") else v for k, v in native.items()})
        return step.get("text", f"{given} after {self.resets}"), native

    def play(self, step):
        self.now += step.get("ns", 123_456_789)
        if "die" in step:
            os.kill(os.getpid(), signal.SIGKILL)
        if "raise" in step:
            raise ScriptedError(step["raise"])


def run_python(script):
    host = ScriptedHost(script)
    producer = Producer(
        model=Model(id="/models/scripted/", quantization="int8"),
        backend=Backend(name="script", version="1", device="cpu", threads=2),
        decode=script.get("decode"),
        location="local_server",
        clock=lambda: host.now,
    )
    options = script.keys() & {"warmup", "all_cold", "resume", "retry_errors", "load_s", "shard"}
    summary = producer.run(
        script["dataset"],
        host,
        script["out"],
        on_sample=lambda record: record.id != script.get("stop_at"),
        **{name: script[name] for name in options},
    )
    return [summary.status, summary.ok, summary.error]


def run_both(swift, script, folder):
    """The two artifacts, once they have been found to be the same."""
    paths = folder / "python.jsonl", folder / "swift.jsonl"
    assert swift("run", [script | {"out": paths[1]}]) == [run_python(script | {"out": paths[0]})]
    assert lines(paths[1]) == lines(paths[0])
    return paths


def lines(path):
    """Apple's systems tell Swift their thermal state, and not Python."""
    data = path.read_bytes()
    for state in (b"nominal", b"fair", b"serious", b"critical") if sys.platform == "darwin" else ():
        data = data.replace(b'"thermal_state":"%s"' % state, b'"thermal_state":null')
    return data.splitlines(keepends=True)


NATIVE = {
    **{"ttft_s": 0.05, "prefill_s": 1e-7, "decode_s": 0, "clock": "engine", "cache_hit": False},
    **{"prompt_tokens": 900, "generated_tokens": 12, "reused_tokens": 0},
    "stages": dict.fromkeys(AWKWARD, 0.00001),
}
SOUND = {
    "decode": {
        "beam": 5,
        "t": 0.0,
        "lm": "/home/bob/lm.arpa",
        "api_key": "hunter22",
        "bias": NATIVE["stages"],
    },
    "load_s": 2,
    "calls": {1: {"native": NATIVE, "ns": 10**9}, 2: {"text": "".join(AWKWARD) + '\x00"\\\n', "ns": 7}},
}
FAILING = SOUND | {
    "resets": {2: {"raise": ""}},
    "calls": {
        0: {"raise": "hunter22 cannot read '/home/bob/My Models/a.bin'"},
        1: {"raise": "\U0001f600" * 3000},
        2: {"native": NATIVE, "text": ""},
        3: {"native": {"ttft_s": "nan"}},
        4: {"native": {"decode_s": "inf"}},
        5: {"native": {"reused_tokens": -1}},
        6: {"native": {"stages": {"encode": -1}}},
        7: {"text": "x" * 1_000_001},
    },
}


@pytest.mark.parametrize("dataset", ["clips", "prompts"])
def test_the_command_cannot_tell_the_two_apart(swift, omnibench, tmp_path, request, dataset):
    folder = request.getfixturevalue(dataset)
    artifacts = run_both(swift, SOUND | {"dataset": folder}, tmp_path)
    omnibench("validate", artifacts[1])
    results = [artifact.with_suffix(".json") for artifact in artifacts]
    for artifact, result in zip(artifacts, results, strict=True):
        omnibench("score", artifact, "--dataset", folder, "--out", result)
    assert json.loads(omnibench("diff", *results, "--json"))["verdict"] == "identical"


@pytest.mark.parametrize("dataset", ["clips", "prompts"])
def test_failures_become_the_same_records(swift, tmp_path, request, dataset):
    folder = shutil.copytree(request.getfixturevalue(dataset), tmp_path / "dataset")
    if audio := sorted(folder.glob("audio/*")):
        audio[0].unlink()
        audio[-1].write_bytes(audio[-1].read_bytes()[:-2] + b"\x7f\x7f")
    _, artifact = run_both(swift, FAILING | {"dataset": folder}, tmp_path)
    kinds = {getattr(record, "kind", "ok") for record in spec.read_artifact(artifact).records}
    assert kinds == {"ok", "exception", "invalid_output", *(["bad_input"] if audio else [])}
    assert spec.validate(artifact) == []


@pytest.mark.parametrize(
    "options", [{"warmup": 3}, {"all_cold": True}, {"shard": (2, 3)}, {"stop_at": "\xe9"}]
)
@pytest.mark.parametrize("dataset", ["awkward", "prompts"])
def test_options_have_the_same_effect(swift, tmp_path, request, dataset, options):
    run_both(swift, FAILING | {"dataset": request.getfixturevalue(dataset)} | options, tmp_path)


@pytest.mark.usefixtures("swift")
@pytest.mark.parametrize("dataset", ["clips", "prompts"])
def test_the_example_host_runs_both_seams(tmp_path, request, dataset):
    out = tmp_path / "run.jsonl"
    subprocess.run([ROOT / ".build/debug/ExampleHost", request.getfixturevalue(dataset), out], check=True)
    artifact = spec.read_artifact(out)
    assert artifact.complete and all(record.text for record in artifact.records)
    assert spec.validate(out) == []


def run_python_apart(script):
    """In a process of its own, which the script may kill."""
    program = (
        "import pickle, runpy, sys; runpy.run_path(sys.argv[1])['run_python'](pickle.load(sys.stdin.buffer))"
    )
    subprocess.run([sys.executable, "-c", program, __file__], input=pickle.dumps(script), check=True)


def test_either_language_takes_up_what_the_other_left(swift, awkward, tmp_path):
    turns = [
        FAILING | {"stop_at": "f"},
        SOUND | {"calls": {3: {"die": True}}},
        SOUND | {"calls": {0: {"die": True}}},
        SOUND | {"stop_at": "\xe9"},
        SOUND | {"retry_errors": True, "stop_at": "c"},
        SOUND | {"retry_errors": True},
    ]

    def play(languages):
        out, states = tmp_path / f"{languages}.jsonl", []
        for language, turn in zip(languages, turns, strict=True):
            script = turn | {"dataset": awkward, "out": out, "resume": True}
            with contextlib.suppress(subprocess.CalledProcessError):
                swift("run", [script]) if language == "s" else run_python_apart(script)
            states.append(lines(out))
        return states

    states = play("spspsp")
    assert states == play("pspsps")
    assert [b"died twice" in b"".join(state) for state in states] == [0, 0, 0, 1, 1, 0]
    assert spec.read_artifact(tmp_path / "spspsp.jsonl").complete


def test_a_python_supervisor_settles_a_swift_host_as_a_swift_one_does(swift, awkward, tmp_path):
    paths = tmp_path / "python.jsonl", tmp_path / "swift.jsonl"
    for out in paths:
        with pytest.raises(subprocess.CalledProcessError):
            swift("run", [{"dataset": awkward, "out": out, "calls": {2: {"die": True}}}])
    assert swift("settle", [paths[1]]) == [settle(paths[0], "timeout", "No answer.").id] == ["A\u030a"]
    assert lines(paths[1]) == lines(paths[0])


def test_a_python_run_locks_a_swift_one_out(swift, awkward, tmp_path):
    out, replies = tmp_path / "run.jsonl", []

    def intrude(_):
        replies.extend(swift("run", [{"dataset": awkward, "out": out, "resume": True}]))
        return False

    producer = Producer(model=Model(id="m"), backend=Backend(name="b", device="cpu"))
    producer.run(awkward, ScriptedHost({}), out, on_sample=intrude)
    assert replies[0]["refused"].startswith("Another run is writing")


def test_a_full_disk_leaves_a_resumable_artifact_and_blames_no_sample(swift, awkward, tmp_path):
    def little_room():
        import resource

        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1500, 1500))

    script = {"dataset": awkward, "out": tmp_path / "run.jsonl", "resume": True}
    for reply in swift("run", [script] * 3, preexec_fn=little_room):
        assert reply["refused"].startswith("Cannot write")
    assert 0 < len(spec.read_artifact(script["out"]).records) < 10
    assert swift("run", [script]) == [["complete", 18, 1]]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["awkward", "run.jsonl"]


@pytest.mark.skipif(sys.platform != "linux", reason="stands in for nvidia-smi with a shell script")
def test_both_collect_the_same_hardware_and_os(swift, awkward, tmp_path, monkeypatch, capfd):
    """Every comparison of two headers above covers this machine as it is. Here it gains cards."""
    monkeypatch.setenv("PATH", str(tmp_path))
    swift("run", [{"dataset": awkward, "out": tmp_path / "bare.jsonl", "device": "cuda"}])
    assert "No accelerator" in capfd.readouterr().err
    (tmp_path / "nvidia-smi").write_text("#!/bin/sh\necho NVIDIA T4; echo NVIDIA L4; echo ' NVIDIA L4'\n")
    (tmp_path / "nvidia-smi").chmod(0o755)
    identity = spec.read_artifact(run_both(swift, {"dataset": awkward}, tmp_path)[1]).header.identity
    assert (identity.hardware.accelerator, identity.os.name) == ("2x NVIDIA L4, NVIDIA T4", "Linux")
    assert identity.hardware.cores == os.cpu_count()


def damaged(rng, data):
    patches = [
        b"",
        b"0",
        b"-",
        b".5",
        b"e9",
        b'"',
        b"\\",
        b",",
        b"\n",
        b" ",
        b"null",
        b"\xff",
        b"\\ud800",
        b"[]",
    ]
    start = rng.randrange(len(data))
    return data[:start] + rng.choice(patches) + data[start + rng.choice([0, 1, 1, 4, len(data)]) :]


@pytest.mark.parametrize("kind", ["manifest", "artifact"])
def test_both_readers_refuse_the_same_damage(swift, awkward, tmp_path, kind):
    run_python(SOUND | {"dataset": awkward, "out": tmp_path / "run.jsonl", "stop_at": "c"})
    source, read = {
        "manifest": (awkward / "manifest.json", lambda path: spec.read_manifest(path).dataset.content_sha256),
        "artifact": (tmp_path / "run.jsonl", lambda path: len(spec.read_artifact(path).records)),
    }[kind]
    rng, paths, expected = random.Random(9), [tmp_path / str(number) for number in range(400)], []
    for path in paths:
        path.write_bytes(damaged(rng, source.read_bytes()))
        try:
            expected.append(read(path))
        except spec.InputError:
            expected.append(None)
    assert [None if isinstance(reply, dict) else reply for reply in swift(kind, paths)] == expected
    assert 10 < expected.count(None) < 390
