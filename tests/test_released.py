"""What users stored with any release opens, whole, in this one."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

import omnibench_spec as spec

ROOT = Path(__file__).parents[1]


@pytest.fixture(params=json.loads((ROOT / "schemas/released.json").read_bytes()))
def stored(request, tmp_path):
    return shutil.copytree(ROOT / "fixtures/released" / request.param, tmp_path / "stored")


@pytest.fixture
def omnibench(stored):
    def run(line, status=0):
        environment = os.environ | {
            "OMNIBENCH_HOME": str(stored / "home"),
            "PYTHONPATH": str(ROOT / "examples"),
        }
        command = [sys.executable, "-m", "omnibench_cli", *line.split()]
        done = subprocess.run(command, cwd=stored, env=environment, capture_output=True, encoding="utf-8")
        assert done.returncode == status, done.stdout + done.stderr
        return json.loads(done.stdout) if "--json" in line else done.stdout

    return run


def holds(read, written):
    """Whether every value that was written was read. A later version may add fields."""
    if isinstance(written, dict):
        return all(holds(read[key], value) for key, value in written.items() if key != "schema_version")
    if isinstance(written, list):
        return len(read) == len(written) and all(map(holds, read, written))
    return read == written


def test_every_value_of_every_document_is_read(stored):
    def lines_of_artifact(path):
        artifact = spec.read_artifact(path)
        return [artifact.header, *artifact.records, artifact.footer]

    readers = {
        "manifest.json": spec.read_manifest,
        "references.jsonl": lambda path: spec.read_references(path).items,
        "*run-artifact.jsonl": lines_of_artifact,
        "*result.json": spec.read_result,
        "parity-report.json": spec.read_parity_report,
    }
    for pattern, read in readers.items():
        paths = list(stored.rglob(pattern))
        assert paths
        for path in paths:
            data = path.read_bytes()
            written = (
                list(map(json.loads, data.splitlines())) if path.suffix == ".jsonl" else json.loads(data)
            )
            assert holds(msgspec.to_builtins(read(path)), written), path


def test_the_run_validates_scores_compares_and_reports(stored, omnibench):
    (saved,) = omnibench("results list --json")
    assert saved["state"] == "complete"
    omnibench(f"validate dataset textgen run-artifact.jsonl result.json parity-report.json {saved['id']}")
    result, report = (
        json.loads((stored / f"{name}.json").read_bytes()) for name in ("result", "parity-report")
    )
    again = omnibench("score run-artifact.jsonl --dataset dataset --json")
    assert holds(again["samples"], result["samples"]) and holds(
        again["accuracy"]["terms"], result["accuracy"]["terms"]
    )
    assert holds(omnibench(f"diff {saved['id']} result.json --json", status=1)["outputs"], report["outputs"])
    omnibench(f"report {saved['id']} result.json textgen --dataset dataset --out report.html")
    assert "houses" in (stored / "report.html").read_text(encoding="utf-8")


def test_the_dataset_and_the_recording_run(omnibench):
    for target, samples, terms in (("dataset", 2, 2), ("asr.read_aloud.en.v1", 1, 1)):
        result = omnibench(f"bench {target} --adapter host:Host --json")
        assert (result["counts"]["ok"], result["accuracy"]["terms"]["total"]) == (samples, terms)
