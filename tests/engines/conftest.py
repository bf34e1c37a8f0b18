"""Real engines and real models. They download, and take minutes, so they stand outside the release gate."""

import http.client
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import platformdirs
import pytest

_TABLES = pytest.StashKey[dict]()


@pytest.fixture(scope="session")
def omnibench(tmp_path_factory):
    """Runs the command with `--json`, and returns its document."""
    environment = os.environ | {"OMNIBENCH_HOME": str(tmp_path_factory.mktemp("home"))}

    def run(*arguments, passes=(0,)):
        command = [sys.executable, "-m", "omnibench_cli", *map(str, arguments), "--json"]
        done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")
        assert done.returncode in passes, done.stderr
        return json.loads(done.stdout)

    return run


@pytest.fixture(scope="session")
def threads():
    """For every engine alike: OMP_NUM_THREADS, or up to four."""
    return int(os.environ.get("OMP_NUM_THREADS") or min(4, os.cpu_count()))


@pytest.fixture(scope="session")
def bench(omnibench, tmp_path_factory, threads):
    """Returns a run's result, with the path of its file under `path`."""

    def run(task, adapter, *flags, **settings):
        out = tmp_path_factory.mktemp(adapter) / "run"
        settings |= {"device": "cpu", "threads": threads}
        flags += tuple(f"--set={name}={value}" for name, value in settings.items())
        result = omnibench("bench", task, "--adapter", adapter, "--out", out, *flags)
        assert result["counts"]["error"] == 0, result["findings"]
        return result | {"path": out / "result.json"}

    return run


@pytest.fixture(scope="session")
def diff(omnibench):
    return lambda baseline, candidate: omnibench("diff", baseline["path"], candidate["path"], passes=(0, 1))


@pytest.fixture(scope="session")
def converted():
    """A converted model in the user's cache folder. Python runs `arguments` and the target, the first time."""
    folder = platformdirs.user_cache_path("omnibench") / "converted"
    folder.mkdir(parents=True, exist_ok=True)

    def convert(name, *arguments):
        if not (folder / name).exists():
            with tempfile.TemporaryDirectory(dir=folder) as scratch:
                subprocess.run([sys.executable, *arguments, Path(scratch, name)], check=True)
                Path(scratch, name).rename(folder / name)
        return folder / name

    return convert


@pytest.fixture(scope="session")
def whisper_tiny_ct2(converted):
    return converted(
        "whisper-tiny-ct2",
        *("-m", "ctranslate2.converters.transformers", "--model", "openai/whisper-tiny"),
        *("--copy_files", "tokenizer.json", "preprocessor_config.json", "--output_dir"),
    )


def is_ready(port):
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=5)) as connection, suppress(OSError):
        connection.request("GET", "/health")
        return connection.getresponse().status == 200


@contextmanager
def serving(folder, *command):
    """Runs a server on a vacant port for the length of a `with` block, and gives its address."""
    with socket.create_server(("127.0.0.1", 0)) as vacant:
        port = vacant.getsockname()[1]
    log, flags = folder / "server.log", ["--host", "127.0.0.1", "--port", str(port)]
    with log.open("w") as out, subprocess.Popen([*command, *flags], stdout=out, stderr=out) as server:
        try:
            deadline = time.monotonic() + 120
            while not is_ready(port):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


@pytest.fixture
def whisper_server(converted, threads, tmp_path):
    """The url of whisper.cpp's server, with whisper-tiny."""
    program = os.environ.get("WHISPER_SERVER") or shutil.which("whisper-server")
    if not program:
        pytest.skip("whisper.cpp's whisper-server is not on PATH, nor named in WHISPER_SERVER")
    weights = converted(
        "whisper-tiny.bin", Path(__file__).with_name("whisper_ggml.py"), "openai/whisper-tiny"
    )
    with serving(tmp_path, program, "-m", weights, "-t", str(threads)) as address:
        yield f"{address}/inference"


@pytest.fixture(scope="session")
def serve_llama(converted, threads, tmp_path_factory):
    """Serves SmolLM2 in a given quantization for the length of a `with` block, and gives the adapter's settings."""
    program = os.environ.get("LLAMA_SERVER") or shutil.which("llama-server")
    if not program:
        pytest.fail("Put llama.cpp's llama-server on PATH, or name it in LLAMA_SERVER.", pytrace=False)

    @contextmanager
    def serve(quantization, context=4096, more_flags=()):
        converter = Path(__file__).with_name("llama_gguf.py")
        weights = converted(
            f"SmolLM2-135M-Instruct-{quantization}.gguf",
            converter,
            "HuggingFaceTB/SmolLM2-135M-Instruct",
            quantization,
        )
        flags = f"-c {context} -t {threads} --offline --no-webui".split()
        # A portable build has no instructions for 16-bit floats. With the default cache it then spends over half as
        # long on a question's 27 tokens as on the whole prompt, which it hands to its BLAS library.
        flags += ["--flash-attn", "off", "--cache-type-k", "f32", "--cache-type-v", "f32"]
        with serving(
            tmp_path_factory.mktemp("llama"), program, "-m", weights, *flags, *more_flags
        ) as address:
            yield {"url": f"{address}/v1", "quantization": quantization}

    return serve


@pytest.fixture(scope="session")
def report(pytestconfig):
    """Adds a row to a Markdown table that is printed at the end."""
    tables = pytestconfig.stash.setdefault(_TABLES, {})

    def add(title, result, figures):
        identity = result["identity"]
        model, backend, hardware = identity["model"], identity["backend"], identity["hardware"]
        caption = (
            f"{title}. {hardware['soc']}, {hardware['cores']} cores, {hardware['mem_gb']:g} GiB; "
            f"threads: {backend['threads']}."
        )
        engine = f"{backend['name']} {backend['version']}"
        row = {"Model": f"{model['id']}, {model['quantization']}", "Engine": engine} | figures
        tables.setdefault(caption, []).append(row)

    return add


def pytest_terminal_summary(terminalreporter, config):
    for caption, rows in config.stash.get(_TABLES, {}).items():
        terminalreporter.write_line(f"\n{caption}\n")
        for cells in [rows[0].keys(), ["---"] * len(rows[0]), *(row.values() for row in rows)]:
            terminalreporter.write_line(f"| {' | '.join(map(str, cells))} |")
