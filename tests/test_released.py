"""What users stored with any release opens, whole, in this one."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest
import rfc8785

import omnibench as library
import omnibench_spec as spec
from omnibench_producer import Backend, Model, Transcript, collect_hardware, collect_os

ROOT = Path(__file__).parents[1]
FIRST, *LATER = json.loads((ROOT / "schemas/released.json").read_bytes())
first_release = pytest.mark.parametrize("stored", [FIRST], indirect=True)
later_releases = pytest.mark.parametrize("stored", LATER, indirect=True)


@pytest.fixture(params=[FIRST, *LATER])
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
    """Whether every value that was written was read. A later version may add fields, to the identity too."""
    if isinstance(written, dict):
        renewed = ("schema_version", "identity_sha256") if "identity" in written else ("schema_version",)
        return all(holds(read[key], value) for key, value in written.items() if key not in renewed)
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
    if (stored / "load").exists():
        readers |= {"comparison.json": spec.read_comparison, "load.json": spec.read_load_test}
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
    assert holds(again["samples"], result["samples"])
    assert holds(again["accuracy"]["terms"], result["accuracy"]["terms"])
    assert holds(omnibench(f"diff {saved['id']} result.json --json", status=1)["outputs"], report["outputs"])
    omnibench(f"report {saved['id']} result.json textgen --dataset dataset --out report.html")
    assert "houses" in (stored / "report.html").read_text(encoding="utf-8")


def test_the_dataset_and_the_recording_run(omnibench):
    for target, samples, terms in (("dataset", 2, 2), ("asr.read_aloud.en.v1", 1, 1)):
        result = omnibench(f"bench {target} --adapter host:Host --json")
        assert (result["counts"]["ok"], result["accuracy"]["terms"]["total"]) == (samples, terms)


@later_releases
def test_every_kind_of_run_is_scored_again_and_reported(stored):
    for name in ("streamed", "chats", "load/01-users-2", "comparison/1-fwdflat-true"):
        written = json.loads((stored / name / "result.json").read_bytes())
        assert holds(msgspec.to_builtins(library.score(stored / name).result.samples), written["samples"]), (
            name
        )
    meeting = library.score(stored / "meeting/result.json", dataset=stored / "meeting/ref.stm").result
    assert meeting.accuracy == spec.read_result(stored / "meeting").accuracy
    assert library.open_load(stored / "load").test.levels[0].folder == "01-users-2"
    assert "fwdflat=false" in str(library.open_comparison(stored / "comparison"))
    for name in ("streamed", "chats", "load", "comparison"):
        assert library.validate(stored / name) == []
        library.report([stored / name], out=stored / f"{name}.html")
        assert (stored / f"{name}.html").stat().st_size


@first_release
def test_an_upgraded_result_is_valid_today_and_keeps_its_figures(stored, omnibench):
    upgraded, written = (
        omnibench("results show result.json --json"),
        json.loads((stored / "result.json").read_bytes()),
    )
    assert list(spec.schema_validator("result").iter_errors(upgraded)) == []
    assert upgraded["identity"]["backend"]["settings"] is None and holds(upgraded, written)
    assert upgraded["identity_sha256"] == hashlib.sha256(rfc8785.dumps(upgraded["identity"])).hexdigest()
    (listed,) = omnibench("results list --json")
    saved = json.loads(next(stored.glob("home/results/*/result.json")).read_bytes())
    assert listed["wer"] == saved["accuracy"]["wer"]["rate"]


@first_release
@pytest.mark.parametrize(
    ("name", "old", "new", "fault"),
    [
        ("result.json", '"threads": 1', '"threads": 2', "identity_sha256"),
        ("result.json", '"complete": true', '"complete": true, "label": null', "label"),
        ("result.json", '"complete": true', '"complete": 1', "$.complete"),
        ("run-artifact.jsonl", '"threads":1', '"threads":2', "identity_sha256"),
    ],
)
def test_a_stored_document_is_checked_as_it_was_written(stored, name, old, new, fault):
    (stored / name).write_text((stored / name).read_text().replace(old, new))
    (problem,) = spec.validate(stored / name)
    assert fault in problem


class LaterHost:
    """The stored run's host, which now declares more than its release could record."""

    def __init__(self, identity, **changes):
        self.model, self.decode = Model(**identity["model"]), identity["run_profile"]["decode"] | changes
        self.backend = Backend(**identity["backend"] | {"settings": {"context": 4096}})

    def transcribe(self, audio, language, task):
        return Transcript("said later")


def unfinished(stored, record=None):
    """The saved run's folder, identity and one record, as if it had been stopped on this machine."""
    folder = next(stored.glob("home/results/*"))
    header, first, *_ = map(json.loads, (folder / "run-artifact.jsonl").read_bytes().splitlines())
    first = {"id": first["id"], **record} if record else first
    identity = header["identity"] | msgspec.to_builtins({"hardware": collect_hardware(), "os": collect_os()})
    header |= {"identity": identity, "identity_sha256": hashlib.sha256(rfc8785.dumps(identity)).hexdigest()}
    (folder / "run-artifact.jsonl").write_bytes(spec.encode_line(header) + spec.encode_line(first))
    (folder / "result.json").unlink()
    return folder, identity, first


@later_releases
def test_an_unfinished_run_resumes(stored):
    folder, identity, first = unfinished(stored)
    host = LaterHost(identity)
    host.backend = Backend(**identity["backend"])
    run = library.bench(stored / "dataset", adapter=host, out=folder, resume=True, label="saved")
    assert [row["hyp"] for row in run.rows()] == [first["text"], "said later"]


@first_release
def test_an_unfinished_run_resumes_with_what_it_could_not_record(stored):
    folder, identity, first = unfinished(stored)
    with pytest.raises(spec.InputError, match=r"other settings: decode\.lw"):
        library.bench(stored / "dataset", adapter=LaterHost(identity, lw=1), out=folder, resume=True)
    run = library.bench(stored / "dataset", adapter=LaterHost(identity), out=folder, resume=True, label="new")
    assert [row["hyp"] for row in run.rows()] == [first["text"], "said later"]
    assert run.result.identity.backend.settings == {"context": 4096} and library.validate(folder) == []


def test_a_stored_result_is_scored_again_and_exported(stored, omnibench):
    again = omnibench("score result.json --dataset dataset --json")
    assert again == omnibench("score run-artifact.jsonl --dataset dataset --json")
    omnibench("export result.json --dataset dataset --out rows.jsonl")
    assert "HOUSE" in (stored / "rows.jsonl").read_text()


FAILURE = {"type": "error", "kind": "exception", "message": "OSError: Dr. Smith is over quota"}


@first_release
def test_a_hosts_words_stay_where_they_were_stored_and_reach_no_new_file(stored, omnibench):
    lines = list(map(json.loads, (stored / "run-artifact.jsonl").read_bytes().splitlines()))
    lines[1] = {"id": lines[1]["id"], **FAILURE}
    (stored / "run-artifact.jsonl").write_bytes(b"".join(map(spec.encode_line, lines)))
    result = json.loads((stored / "result.json").read_bytes())
    result["samples"][0] |= {"text": None, "error": f"exception: {FAILURE['message']}"}
    result["counts"] |= {"ok": result["counts"]["ok"] - 1, "error": 1}
    (stored / "result.json").write_text(json.dumps(result))
    assert "Smith" in spec.read_artifact(stored / "run-artifact.jsonl").records[0].message
    opened = library.open_run(stored / "result.json")
    assert "Smith" in opened.rows()[0]["error"]
    opened.save(stored / "copy.json")
    for line, name in (
        ("score run-artifact.jsonl --dataset dataset", "scored.json"),
        ("score result.json --dataset dataset", "again.json"),
        ("report result.json", "report.html"),
        ("export result.json", "rows.csv"),
        ("export copy.json", "rows.jsonl"),
    ):
        omnibench(f"{line} --out {name}")
        written = (stored / name).read_text(encoding="utf-8")
        assert "exception: OSError" in written and "Smith" not in written, line


@first_release
def test_a_resume_moves_a_hosts_words_to_the_private_log(stored, monkeypatch):
    monkeypatch.setenv("OMNIBENCH_HOME", str(stored / "home"))
    folder, identity, _ = unfinished(stored, FAILURE)
    run = library.bench(stored / "dataset", adapter=LaterHost(identity), out=folder, resume=True)
    assert run.rows()[0]["error"] == "exception: OSError"
    assert not any(b"Smith" in path.read_bytes() for path in folder.iterdir())
    assert "Smith" in next(stored.glob("home/private/*.log")).read_text()
