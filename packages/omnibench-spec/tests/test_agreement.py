"""The structs accept exactly what the schemas accept."""

import json
from pathlib import Path

import msgspec
import pytest

import omnibench_spec as spec
from omnibench_spec import limits

pytest.importorskip("jsonschema")

EXAMPLES = Path(__file__).parents[3] / "fixtures/examples"
TYPES = {
    "manifest": spec.Manifest,
    "reference": spec.Reference,
    "run-artifact": spec.Header | spec.Outcome | spec.Footer,
    "result": spec.Result,
    "parity-report": spec.ParityReport,
}


def verdicts(path, document):
    schema = path.name.partition(".")[0]
    try:
        by_struct = bool(msgspec.json.decode(json.dumps(document), type=TYPES[schema]))
    except msgspec.ValidationError:
        by_struct = False
    return by_struct, spec.schema_validator(schema).is_valid(document)


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*/*.json")), ids=lambda path: path.stem)
def test_examples(path):
    valid = path.parent.name == "valid"
    assert verdicts(path, json.loads(path.read_bytes())) == (valid, valid)


def mutations(node):
    """Changes `node` in one place at a time, and yields while the change stands."""
    for key in list(node) if isinstance(node, dict) else range(min(len(node), 1)):
        original = node[key]
        for other in (None, -1, 2.5, "", [], {"unknown": 1}):
            node[key] = other
            yield key, other
        if isinstance(node, dict):
            del node[key]
            yield key, "omitted"
        node[key] = original
        if isinstance(original, dict | list):
            yield from mutations(original)


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("valid/*.json")), ids=lambda path: path.stem)
def test_every_field_changed_in_turn(path):
    document = json.loads(path.read_bytes())
    for value in document.values():
        if isinstance(value, list):
            del value[1:]
    assert [change for change in mutations(document) if len(set(verdicts(path, document))) > 1] == []


def test_the_limits_are_those_of_the_schemas():
    manifest = spec.load_schema("manifest")
    clip, prompt = (manifest["$defs"][name]["properties"] for name in ("AudioInput", "PromptInput"))
    assert manifest["properties"]["samples"]["maxItems"] == limits.MAX_SAMPLES
    assert (clip["id"]["maxLength"], clip["duration_s"]["maximum"]) == (
        limits.MAX_ID_CHARS,
        limits.MAX_CLIP_S,
    )
    assert prompt["prompt"]["maxLength"] == limits.MAX_TEXT_CHARS
