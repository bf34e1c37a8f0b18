import json
import os
import shutil
import subprocess
import sys

import msgspec
import pytest

import omnibench_spec as spec

from .scripted import AWKWARD, ROOT


@pytest.fixture(scope="session")
def swift():
    """Asks swift/Tests/ScriptedHost. The flags are those of `nox -s check`, so that its build is reused."""
    if not shutil.which("swift") and os.environ.get("CI") != "true":
        pytest.skip("there is no `swift` on the PATH")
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


@pytest.fixture
def awkward(tmp_path):
    """An ordinary text task whose ids and groups differ only by normalization. One prompt is damaged.

    The first sample is a chat, and the first two have limits of their own.
    """
    samples = [
        spec.prompt_input(i, i, prefix_group=i) for i in sorted([*AWKWARD, *"abcdefgh", "a\x00", '"\n'])
    ]
    turns = [spec.Message(role="system", content="".join(AWKWARD)), spec.Message(role="user", content="?")]
    samples[0] = spec.prompt_input(samples[0].id, turns, max_tokens=7)
    samples[1] = spec.prompt_input(samples[1].id, "Why?", max_tokens=9)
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
