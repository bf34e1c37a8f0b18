"""Checking files against the schemas, and against the rules that a schema cannot state.

The structs accept what the schemas accept, and far faster. So they read first, and
jsonschema sees only what they refuse, to name every fault in it.
"""

import functools
import itertools
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from ._artifact import ARTIFACT_FILE, Artifact, read_artifact
from ._dataset import (
    MANIFEST_FILE,
    REFERENCES_FILE,
    References,
    check_references,
    read_manifest,
    read_pcm,
    read_references,
)
from ._decoding import DECODE_ERRORS, T, decoder, member, offset_of, read_lines, read_whole
from ._errors import InputError, NewerVersionError
from ._generated.comparison_schema import ComparedSetup
from ._generated.load_schema import Level
from ._generated.manifest_schema import AudioInput, Input, Manifest
from ._generated.parity_report_schema import Divergence
from ._generated.reference_schema import Reference
from ._generated.result_schema import Result, ScoredSample
from ._generated.run_artifact_schema import Record
from ._prompts import check_prompt
from ._results import (
    COMPARISON_FILE,
    LOAD_FILE,
    PARITY_FILE,
    RESULT_FILE,
    read_comparison,
    read_load_test,
    read_parity_report,
    read_result,
)
from ._upgrading import EARLIER_VERSIONS, upgrade

if TYPE_CHECKING:
    from jsonschema import ValidationError
    from jsonschema.protocols import Validator

MOST_PROBLEMS = 20


def _read_finished_artifact(path: Path) -> Artifact:
    artifact = read_artifact(path)
    if artifact.footer is None:
        raise InputError(f"{path} has no footer: the run was killed or is still going. Resume it.")
    if any(before.id > after.id for before, after in itertools.pairwise(artifact.records)):
        raise InputError(f"{path}: its samples are not in id order.")
    expected = artifact.header.identity.dataset.samples
    if artifact.complete and not artifact.header.run_profile.shard and len(artifact.records) != expected:
        raise InputError(
            f"{path} says that it is complete, but holds {len(artifact.records)} of {expected} samples."
        )
    return artifact


class _Kind(msgspec.Struct, frozen=True):
    """`mark` tells it from the others. `item` is the type of a line, or of an entry of the list `bulk`."""

    mark: bytes
    read: Callable[[Path], object]
    item: Any
    bulk: str | None = None


_KINDS = {
    "run-artifact": _Kind(
        rb'\A.*"type"\s*:\s*"(header|sample|error|footer)"', _read_finished_artifact, Record
    ),
    "reference": _Kind(rb'\A.*"kind"\s*:\s*"(truth|consensus|answer|none)"', read_references, Reference),
    "parity-report": _Kind(
        rb'"baseline"\s*:\s*\{\s*"(cer|failed|identity_sha256|label|model|wer)"',
        read_parity_report,
        Divergence,
        "divergences",
    ),
    "comparison": _Kind(rb'"most_accurate"\s*:', read_comparison, ComparedSetup, "setups"),
    "load": _Kind(
        rb'\A\s*\{\s*"(capacity|levels|slo)"|"levels"\s*:\s*\[\s*\{\s*"(answers|load)"',
        read_load_test,
        Level,
        "levels",
    ),
    "result": _Kind(rb'"(accuracy|scoring)"\s*:', read_result, ScoredSample, "samples"),
    "manifest": _Kind(rb'"(dataset|task)"\s*:', read_manifest, Input, "samples"),
}


def load_schema(name: str) -> dict[str, Any]:
    """One of the JSON Schemas, such as `result` or `common`."""
    here = Path(__file__).parent
    folder = here / "schemas" if (here / "schemas").is_dir() else here.parents[3] / "schemas"  # in a checkout
    schema: dict[str, Any] = msgspec.json.decode((folder / f"{name}.schema.json").read_bytes())
    return schema


def validate(path: str | os.PathLike[str]) -> list[str]:
    """What is wrong with a file, or with a dataset's or a run's folder. Empty when it is valid."""
    path = Path(path)
    if not path.is_dir() and not path.is_file():
        raise InputError(f"{path} is not a file or a folder. Check the path.")
    return list(itertools.islice(_folder_problems(path), MOST_PROBLEMS)) if path.is_dir() else _check(path)[1]


def _folder_problems(folder: Path) -> Iterator[str]:
    known = (
        MANIFEST_FILE,
        REFERENCES_FILE,
        ARTIFACT_FILE,
        RESULT_FILE,
        PARITY_FILE,
        COMPARISON_FILE,
        LOAD_FILE,
    )
    names = [name for name in known if (folder / name).exists()]
    if not names:
        raise InputError(f"{folder} holds none of {', '.join(known)}. Check the path.")
    checked = {name: _check(member(folder, name)) for name in names}
    problems = [problem for _, found in checked.values() for problem in found]
    yield from problems
    if problems or MANIFEST_FILE not in names:
        return

    # A file under another kind's name is left to that kind's reader, which says what is wrong.
    def document(name: str, type_: type[T], read: Callable[[Path], T]) -> T:
        found = checked[name][0]
        return found if isinstance(found, type_) else read(folder)

    manifest = document(MANIFEST_FILE, Manifest, read_manifest)
    if REFERENCES_FILE in names:
        try:
            check_references(
                document(REFERENCES_FILE, References, read_references),
                manifest,
                str(folder / REFERENCES_FILE),
            )
        except InputError as error:
            yield str(error)
    if (
        ARTIFACT_FILE in names
        and document(ARTIFACT_FILE, Artifact, read_artifact).header.identity.dataset != manifest.dataset
    ):
        yield f"{folder / ARTIFACT_FILE} is a run of another dataset than the manifest beside it."
    if (
        RESULT_FILE in names
        and document(RESULT_FILE, Result, read_result).identity.dataset != manifest.dataset
    ):
        yield f"{folder / RESULT_FILE} is a result of another dataset than the manifest beside it."
    keeps_audio = (folder / "audio").exists() or ARTIFACT_FILE not in names  # a saved run does not
    for sample in manifest.samples:
        try:
            if not isinstance(sample, AudioInput):
                check_prompt(sample)
            elif keeps_audio:
                read_pcm(folder, sample)
        except InputError as error:
            yield f"{folder}, sample {sample.id!r}: {error}"


def kind_of(path: Path) -> str | None:
    """The schema that a file seems to follow, such as `result` or `run-artifact`, by how it opens."""
    with path.open("rb") as file:
        opening = file.read(2**20)
    return next((name for name, kind in _KINDS.items() if re.search(kind.mark, opening)), None)


def _check(path: Path) -> tuple[object, list[str]]:
    """The file as read, or else what is wrong with it."""
    name = kind_of(path)
    if name is None:
        return None, [
            f"{path}, line 1: not a manifest, references, run artifact, result, parity report, comparison or load test."
        ]
    try:
        return _KINDS[name].read(path), []
    except NewerVersionError:
        raise
    except InputError as refusal:
        try:
            faults = list(itertools.islice(_schema_problems(path, name), MOST_PROBLEMS))
        except (InputError, *DECODE_ERRORS):
            faults = []
        return None, faults or [str(refusal)]


def _schema_problems(path: Path, name: str) -> Iterator[str]:
    kind, version = _KINDS[name], None
    for first_line, data in [(1, read_whole(path))] if kind.bulk else read_lines(path, str(path)):
        document = decoder(Any).decode(data)
        if (
            isinstance(document, dict)
            and (version := document.get("schema_version", version)) in EARLIER_VERSIONS
        ):
            upgrade(document, name.replace("-", " "))
        if not kind.bulk and _fits(document, kind.item):
            continue
        suspects: list[int] = []
        if isinstance(document, dict) and isinstance(entries := document.get(kind.bulk), list):
            unfit = (
                index for index, entry in enumerate(entries) if index == 0 or not _fits(entry, kind.item)
            )
            suspects = list(itertools.islice(unfit, MOST_PROBLEMS))
            document[kind.bulk] = [entries[index] for index in suspects]
        for error in itertools.chain.from_iterable(
            map(_causes, schema_validator(name).iter_errors(document))
        ):
            steps = list(error.absolute_path)
            if len(steps) > 1 and steps[0] == kind.bulk and suspects:
                steps[1] = suspects[int(steps[1])]
            line = first_line + data.count(b"\n", 0, offset_of(data, steps))
            field = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)
            cause = (
                error.message if len(error.message) < 200 else f"{error.message[:80]} … {error.message[-80:]}"
            )
            yield f"{path}, line {line}, field ${field}: {cause}"


def _fits(value: object, type_: Any) -> bool:
    try:
        msgspec.convert(value, type_)
    except msgspec.ValidationError:
        return False
    return True


def _causes(error: "ValidationError") -> Iterator["ValidationError"]:
    """For a union, the faults within the branch that was meant, in place of "matches none"."""
    for _, group in itertools.groupby(error.context or (), lambda cause: cause.relative_schema_path[0]):
        causes = list(group)
        wrong_tag = any(
            c.validator == "const" and list(c.relative_path) in (["type"], ["kind"]) for c in causes
        )
        if not wrong_tag:
            for cause in causes:
                yield from _causes(cause)
            return
    yield error


@functools.cache
def schema_validator(name: str) -> "Validator":
    """A jsonschema validator for one schema. It resolves `common` locally and fetches nothing."""
    try:
        from jsonschema import Draft202012Validator
        from referencing import Registry, Resource
    except ImportError:
        raise ModuleNotFoundError("Validation needs jsonschema: pip install jsonschema") from None
    registry = Resource.from_contents(load_schema("common")) @ Registry[Any]()
    return Draft202012Validator(load_schema(name), registry=registry)
