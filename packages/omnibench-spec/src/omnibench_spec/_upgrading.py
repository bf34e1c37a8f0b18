"""Opening what earlier releases wrote. Nothing outside this module knows how their documents differ.

A document is checked as it was written: its digest is over the identity that it holds, and it must not have a
field that its version lacked. It is then given today's fields, and held to today's schema.
"""

import re
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec.structs import replace

from ._generated.common_schema import Identity
from ._generated.result_schema import Result
from ._generated.run_artifact_schema import ErrorRecord, Header
from ._identity import identity_fault, identity_sha256
from ._version import SCHEMA_VERSION

EARLIER_VERSIONS = ("0.1.0",)

_HOSTS_WORDS_IN = ("exception", "invalid_output", "crash", "timeout")
_EXCEPTION_CLASS = r"(?:reset_cache failed: )?(?:[A-Z][A-Za-z]*)?(?:Error|Exception)(?=: |\Z)"
_LEFT_OUT = "The message is left out, since release 0.1.0 recorded the host's own words."

_NATIVE_FIELDS = ("first_answer_s", "reasoning_tokens", "finish_reason", "gaps")

# What each kind of document has gained since 0.1.0. Each is null in an upgraded one. `*` is every item of a list,
# and `key=value` keeps only the objects that have it.
_ADDED_FIELDS = {
    "manifest": (
        *("samples.*.type=audio.language", "samples.*.tags"),
        *("samples.*.type=prompt.messages", "samples.*.type=prompt.max_tokens"),
    ),
    "reference": ("kind=truth.markup", "kind=answer.alternatives", "kind=answer.match"),
    "header": ("label", "run_profile.load", "run_profile.stream", "identity.backend.settings"),
    "sample": tuple(f"backend_native.{field}" for field in _NATIVE_FIELDS),
    "footer": ("resources.cpu_s", "resources.others_cpu_share"),
    "result": (
        *("resources.cpu_s", "resources.others_cpu_share", "answers.ci95"),
        *("label", "upgraded_from"),
        "identity.backend.settings",
        *(f"accuracy.wer.{field}" for field in ("capped_rate", "capped_ci95")),
        *(f"accuracy.{field}" for field in ("runaway", "truncated", "silence", "causes")),
        *(f"samples.*.{field}" for field in ("terms", "language", "tags")),
        "breakdowns.tags",
        *("answers.right", "answers.total", "scoring.match", "counts.past_context", "samples.*.prompt_chars"),
        *(f"breakdowns.prompt_length.*.{field}" for field in ("past_context", "right", "total")),
        *(f"accuracy.{field}" for field in ("punctuation", "casing", "speaker_attributed")),
        *(f"samples.*.{field}" for field in ("punctuation", "casing", "speakers")),
        *("load", "run_profile.load", "samples.*.timing"),
        *(f"samples.*.backend_native.{field}" for field in _NATIVE_FIELDS),
        *(f"speed.{field}" for field in ("first_answer_s", "tpot_s", "gap_s", "measured")),
        *("streaming", "run_profile.stream", "samples.*.stream"),
    ),
    "parity report": (
        "tags",
        *("better", "common", "causes_delta", "answers_delta", "quality", "divergences.*.added_errors"),
        *(
            f"{side}.{field}"
            for side in ("baseline", "candidate")
            for field in ("label", "wer", "cer", "failed")
        ),
    ),
}


def upgrade(document: Any, kind: str) -> None:
    """Turn the JSON value of an earlier version's document, or of one of its lines, into today's, in place.

    What is not shaped like that `kind` is left for today's schema to refuse.
    """
    if not isinstance(document, dict):
        return
    has_identity = "identity" in document and "identity_sha256" in document
    if has_identity and (fault := identity_fault(document["identity"], document["identity_sha256"])):
        raise msgspec.ValidationError(fault)
    for path in _ADDED_FIELDS.get(str(document.get("type", kind)), ()):
        *steps, field = path.split(".")
        for parent in _objects_at(document, steps):
            if field in parent:
                raise msgspec.ValidationError(f"Object contains unknown field `{field}`")
            parent[field] = None
    if has_identity:
        document["identity_sha256"] = identity_sha256(document["identity"])
    if kind == "result":
        document["upgraded_from"] = document.get("schema_version")
    if "schema_version" in document:
        document["schema_version"] = SCHEMA_VERSION


def _objects_at(value: Any, steps: list[str]) -> Iterator[dict[str, Any]]:
    if isinstance(value, list) and steps[:1] == ["*"]:
        for item in value:
            yield from _objects_at(item, steps[1:])
    elif isinstance(value, dict) and steps and "=" in steps[0]:
        key, _, wanted = steps[0].partition("=")
        yield from _objects_at(value, steps[1:]) if value.get(key) == wanted else ()
    elif isinstance(value, dict):
        yield from _objects_at(value.get(steps[0]), steps[1:]) if steps else [value]


def as_recorded_by(version: str, header: Header, verbatim: Identity | None) -> Header:
    """`header` without what a release of that `version` could not have recorded. 0.1.0 digested no setting."""
    if version not in EARLIER_VERSIONS:
        return header
    fields = msgspec.to_builtins(replace(header, identity=verbatim or header.identity))
    for path in _ADDED_FIELDS["header"]:
        *steps, field = path.split(".")
        if steps == ["run_profile"]:  # null there is a fact, since that release had no such way to run
            continue
        for parent in _objects_at(fields, steps):
            parent[field] = None
    return msgspec.convert(fields | {"identity_sha256": identity_sha256(fields["identity"])}, Header)


def shareable_error(version: str, record: ErrorRecord) -> ErrorRecord:
    """A record that a release of that `version` wrote, without its host's own words."""
    if version not in EARLIER_VERSIONS or record.kind not in _HOSTS_WORDS_IN:
        return record
    return replace(record, message=_class_alone(record.message))


def shareable_result(result: Result) -> Result:
    """`result` as a new file may hold it: without the host's own words, which an earlier release recorded."""
    if not result.upgraded_from:
        return result
    samples = list(result.samples)
    for place, sample in enumerate(samples):
        kind, _, message = (sample.error or "").partition(": ")
        if kind in _HOSTS_WORDS_IN:
            samples[place] = replace(sample, error=f"{kind}: {_class_alone(message)}")
    return replace(result, samples=samples, upgraded_from=None)


def _class_alone(message: str) -> str:
    found = re.match(_EXCEPTION_CLASS, message)
    return found[0] if found else _LEFT_OUT
