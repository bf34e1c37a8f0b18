import hashlib
import json

import rfc8785
from hypothesis import given, settings, strategies as st

import omnibench_spec as spec


def test_the_identity_is_exactly_the_seven_fields(run):
    header = json.loads((run / "run-artifact.jsonl").read_bytes().splitlines()[0])
    identity = header["identity"]
    assert sorted(identity) == ["backend", "dataset", "hardware", "model", "os", "run_profile", "task"]
    assert list(identity["run_profile"]) == ["decode"]
    assert hashlib.sha256(rfc8785.dumps(identity)).hexdigest() == header["identity_sha256"]


def test_a_number_has_one_form_however_it_was_written():
    assert (
        spec.canonical_json([1, 1.0, 1e17, 10**17, -0.0]) == b"[1,1,100000000000000000,100000000000000000,0]"
    )


@settings(derandomize=True, database=None)
@given(st.lists(st.lists(st.text(), max_size=2), max_size=3), st.sampled_from([1, 512]))
def test_rows_are_hashed_in_their_rfc_8785_form(rows, times):
    assert spec.rows_sha256(rows * times) == hashlib.sha256(rfc8785.dumps(rows * times)).hexdigest()
