import json

import msgspec
import pytest

import omnibench_spec as spec


def test_a_document_comes_back_byte_for_byte_with_sorted_keys(run):
    before = (run / "result.json").read_bytes()
    spec.write_document(run / "result.json", spec.read_result(before))
    assert (run / "result.json").read_bytes() == before
    assert json.dumps(json.loads(before)) == json.dumps(json.loads(before), sort_keys=True)


@pytest.mark.parametrize(
    "name", ["run-artifact.jsonl", "manifest.json", "references.jsonl", "parity-report.json", "mine.json"]
)
def test_no_other_kind_of_file_is_replaced(run, name):
    (run / "mine.json").write_text(json.dumps({"accuracy": 0.9}, indent=2))
    before = (run / name).read_bytes()
    with pytest.raises(spec.InputError, match="another kind of file"):
        spec.write_document(run / name, spec.read_result(run))
    assert (run / name).read_bytes() == before


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (tmp_path / "file").write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), spec.whole_file(tmp_path / "file", replaces=b"old") as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("file", b"old")]


def test_all_that_a_sample_holds_has_its_fields_in_the_order_of_files():
    _, definitions = msgspec.json.schema_components([spec.ScoredSample])
    assert {"Edits", "Gaps", "OutputSegment"} < set(definitions)
    assert [
        name for name, each in definitions.items() if list(each["properties"]) != sorted(each["properties"])
    ] == []
