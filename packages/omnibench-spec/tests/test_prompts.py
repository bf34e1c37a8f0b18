import hashlib

import pytest
from msgspec.structs import replace

import omnibench_spec as spec

CHAT = [spec.Message(role="system", content="Be brief."), spec.Message(role="user", content="Why?")]


def test_a_plain_prompt_has_the_digest_of_its_text():
    assert spec.prompt_input("a", "Why?", tags={"k": "v"}).sha256 == hashlib.sha256(b"Why?").hexdigest()


def test_the_digest_covers_the_limit_and_the_messages():
    written = b'{"max_tokens":5,"messages":[{"content":"Why?","role":"user"}],"prompt":null}'
    sample = spec.prompt_input("a", CHAT[1:], max_tokens=5)
    assert sample.sha256 == hashlib.sha256(written).hexdigest()
    spec.check_prompt(sample)
    for change in ({"max_tokens": 6}, {"max_tokens": None}, {"messages": CHAT}):
        with pytest.raises(spec.InputError, match="does not match its digest"):
            spec.check_prompt(replace(sample, **change))


@pytest.mark.parametrize("change", [{"prompt": "Why?"}, {"messages": None}])
def test_a_sample_is_a_prompt_or_a_chat(change):
    samples = [replace(spec.prompt_input("a", CHAT), **change)]
    manifest = spec.Manifest(
        schema_version=spec.SCHEMA_VERSION,
        task=spec.Task(id="t", modality="textgen", language="en", mode="ordinary", max_tokens=8),
        dataset=spec.dataset_id(samples),
        source=spec.Source(credit=None, conversions=[], skipped=0),
        samples=samples,
    )
    assert "either a prompt or messages" in spec.manifest_fault(manifest)
