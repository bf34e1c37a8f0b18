import json
import shutil
import socket
import subprocess
import sys
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

HERE = Path(__file__).parent
SPEECH = HERE.parents[1] / "fixtures/speech"
ARTIFACT = (SPEECH / "run-artifact.jsonl").read_bytes()


@pytest.fixture(scope="module")
def send(tmp_path_factory):
    datasets = tmp_path_factory.mktemp("datasets")
    shutil.copytree(SPEECH, datasets / "speech")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def send(path, body=None):
        try:
            with opener.open(f"http://127.0.0.1:{port}{path}", body, timeout=60) as response:
                return response.status, json.load(response)
        except urllib.error.HTTPError as error:
            return error.code, json.load(error)

    command = [sys.executable, HERE / "scoring_service.py", datasets, str(port)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert any("Uvicorn running" in line for line in server.stderr)
            yield send
        finally:
            server.terminate()


def test_eight_clients_get_the_commands_figures_without_the_missed_terms(send):
    command = [sys.executable, "-m", "omnibench_cli", "score", SPEECH / "run-artifact.jsonl", "--json"]
    expected = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert "Kubernetes" in str(expected["accuracy"]["terms"]["missed"])
    expected["accuracy"]["terms"]["missed"] = []
    with ThreadPoolExecutor(8) as clients:
        answers = list(clients.map(lambda _: send("/datasets/speech/score", ARTIFACT), range(200)))
    assert answers == [(200, expected)] * 200
    assert "kubernetes" not in json.dumps(answers[0]).lower()


def test_two_results_are_compared(send):
    _, baseline = send("/datasets/speech/score", ARTIFACT)
    _, candidate = send("/datasets/speech/score", ARTIFACT.replace(b"Good morning", b"Good evening"))
    status, report = send("/diff", json.dumps({"baseline": baseline, "candidate": candidate}).encode())
    assert (status, report["outputs"]["worse"], report["passed"]) == (200, 1, False)
    assert send("/datasets")[1]["speech"] == baseline["identity"]["dataset"]


@pytest.mark.parametrize(
    ("path", "body", "status", "message"),
    [
        ("/datasets/speech/score", b"/etc/hostname", 422, "line 1"),
        ("/datasets/speech/score", ARTIFACT[: ARTIFACT.rindex(b"\n", 0, -1) + 1], 422, "unfinished"),
        (
            "/datasets/speech/score",
            (SPEECH.parent / "textgen/run-artifact.jsonl").read_bytes(),
            422,
            "another dataset",
        ),
        ("/datasets/speech/score?normalizer=odd", ARTIFACT, 422, "odd"),
        ("/datasets/other/score", ARTIFACT, 404, "no such dataset"),
        ("/diff", b'{"baseline": "result.json", "candidate": "result.json"}', 422, "not a valid result"),
        ("/diff", b'{"baseline":' + b"[" * 100_000, 422, "JSON object"),
        ("/diff", b" " * (32 * 2**20 + 1), 413, "limit"),
    ],
    ids=range(8),
)
def test_bad_input_gets_4xx_and_a_message(send, path, body, status, message):
    found, answer = send(path, body)
    assert found == status
    assert message in answer["error"]
