"""Swift and Python read the same files, and refuse the same."""

import hashlib
import json
import random

import pytest

import omnibench_spec as spec

from .scripted import ROOT, SOUND, lines, run_python

RELEASED = ROOT / "fixtures/released/0.1.0"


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


def test_swift_reads_what_the_first_release_wrote(swift, tmp_path):
    manifests = [RELEASED / "dataset/manifest.json", RELEASED / "textgen/manifest.json"]
    assert swift("manifest", manifests) == [
        spec.read_manifest(path).dataset.content_sha256 for path in manifests
    ]
    artifact, tampered = RELEASED / "run-artifact.jsonl", tmp_path / "tampered.jsonl"
    tampered.write_bytes(artifact.read_bytes().replace(b'"threads":1', b'"threads":2'))
    read, refusal = swift("artifact", [artifact, tampered])
    assert read == 2 and "identity_sha256" in refusal["refused"]


def test_both_resume_a_run_of_the_first_release_alike(swift, tmp_path):
    script = SOUND | {"dataset": RELEASED / "dataset", "resume": True}
    run_python(script | {"out": tmp_path / "new.jsonl", "stop_at": "2094-142345-0004"})
    header, record, _ = lines(tmp_path / "new.jsonl")
    header = json.loads(header) | {"schema_version": "0.1.0"}
    del header["run_profile"]["load"], header["run_profile"]["stream"]
    del header["label"], header["identity"]["backend"]["settings"]
    header["identity_sha256"] = hashlib.sha256(spec.canonical_json(header["identity"])).hexdigest()
    record = json.loads(record)
    for added in ("first_answer_s", "reasoning_tokens", "finish_reason", "gaps"):
        del record["backend_native"][added]
    paths = tmp_path / "python.jsonl", tmp_path / "swift.jsonl"
    for path in paths:
        path.write_bytes(spec.encode_line(header) + spec.encode_line(record))
    script["label"] = "named later"
    assert (
        swift("run", [script | {"out": paths[1]}])
        == [run_python(script | {"out": paths[0]})]
        == [["complete", 2, 0]]
    )
    assert lines(paths[0]) == lines(paths[1])
