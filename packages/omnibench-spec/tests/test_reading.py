import contextlib
import os
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st

import omnibench_spec as spec
from omnibench_spec import InputError

GOLDEN = Path(__file__).parents[3] / "fixtures/speech"
READERS = {
    "manifest.json": spec.read_manifest,
    "references.jsonl": spec.read_references,
    "run-artifact.jsonl": spec.read_artifact,
    "result.json": spec.read_result,
    "parity-report.json": spec.read_parity_report,
}


def edit(path, old, new):
    """Returns the number of the line that changed."""
    data = path.read_bytes()
    path.write_bytes(data.replace(old, new, 1))
    return data[: data.index(old)].count(b"\n") + 1


@pytest.mark.parametrize("name", READERS)
def test_a_file_that_an_editor_saved_reads_the_same(run, name):
    clean = READERS[name](run)
    (run / name).write_bytes(b"\xef\xbb\xbf" + (run / name).read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert READERS[name](run / name) == clean


@pytest.mark.parametrize("name", READERS)
def test_a_newer_version_is_refused_by_name(run, name):
    edit(run / name, spec.SCHEMA_VERSION.encode(), b"10.2.0")
    for read in (READERS[name], spec.validate):
        with pytest.raises(InputError, match=r"schema version 10\.2\.0.*Upgrade"):
            read(run / name)


@pytest.mark.parametrize(
    ("name", "old", "new", "field"),
    [
        ("manifest.json", b'"duration_s":3.0', b'"duration_s":-3', "$.samples[2].duration_s"),
        ("references.jsonl", b'["nginx"]', b"[7]", "$.terms[0]"),
        ("run-artifact.jsonl", b'"latency_s":1.0', b'"latency_s":"1"', "$.latency_s"),
        ("result.json", b'"cores": 8', b'"cores": 0', "$.identity.hardware.cores"),
        ("result.json", b'"words":0', b'"words":null', "$.samples[3].edits.words"),
    ],
)
def test_a_fault_is_named_by_file_line_and_field(run, name, old, new, field):
    pytest.importorskip("jsonschema")
    line = edit(run / name, old, new)
    with pytest.raises(InputError) as refusal:
        READERS[name](run)
    (problem,) = spec.validate(run)
    for message in (str(refusal.value), problem):
        assert f"{name}, line {line}" in message
        assert field in message


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("manifest.json", b'"id":"b"', b'"id":"a"', "repeated"),
        ("manifest.json", b'"id":"d"', b'"id":"e"', "does not match its samples"),
        ("references.jsonl", b'"id":"d"', b'"id":"e"', "Unpaired: 'd', 'e'"),
        ("run-artifact.jsonl", b'"cores":8', b'"cores":9', "identity_sha256"),
        ("run-artifact.jsonl", b'"id":"b"', b'"id":"a"', "twice"),
        ("run-artifact.jsonl", b'"id":"a"', b'"id":"z"', "id order"),
        ("run-artifact.jsonl", b'"type":"footer"}\n', b"", "no footer"),
        ("run-artifact.jsonl", b'"temperature":0', b'"t":' + b"[" * 30 + b"]" * 30, "nested"),
        ("run-artifact.jsonl", b'"temperature":0', b'"t":' + b"[" * 10**5, "nested"),
        ("run-artifact.jsonl", b"Thank you.", b"x" * 2**24, "limit"),
        ("result.json", b'"ok": 3', b'"ok": 4', "counts"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_rules_beyond_the_schemas(run, name, old, new, message):
    pytest.importorskip("jsonschema")
    assert spec.validate(run) == []
    edit(run / name, old, new)
    assert message in " ".join(spec.validate(run))


def test_a_setting_cannot_make_a_result_look_like_another_document(run):
    edit(run / "result.json", b'"encode": 0.4375', b'"verdict": 0.4375, "baseline": 0')
    assert spec.validate(run) == []


def test_a_folder_cannot_lead_a_reader_out_of_it(run):
    (run / "manifest.json").rename(run.parent / "elsewhere.json")
    (run / "manifest.json").symlink_to(run.parent / "elsewhere.json")
    with pytest.raises(InputError, match="leads out"):
        spec.read_manifest(run)
    (run / "terms.txt").unlink()
    os.mkfifo(run / "terms.txt")
    with pytest.raises(InputError, match=r"terms\.txt"):
        spec.read_references(run)


@settings(derandomize=True, database=None, max_examples=500, deadline=None)
@given(st.sampled_from(sorted(READERS)), st.integers(0, 10**6), st.integers(0, 20), st.binary(max_size=4))
def test_damage_gives_a_document_or_an_input_error(name, place, length, junk):
    data = (GOLDEN / name).read_bytes()
    place %= len(data)
    with contextlib.suppress(InputError):
        assert READERS[name](data[:place] + junk + data[place + length :]) is not None
