"""Generate omnibench-spec's msgspec structs from the schemas.

Usage: python tools/codegen.py [OUT]
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
GENERATED = ROOT / "packages/omnibench-spec/src/omnibench_spec/_generated"
OPTIONS = [
    "--input-file-type=jsonschema",
    "--output-model-type=msgspec.Struct",
    "--target-python-version=3.11",
    "--keyword-only",
    "--use-annotated",
    "--use-msgspec-forbid-unknown-fields",
    "--use-msgspec-tagged-unions",
    "--infer-union-discriminators",
    "--enum-field-as-literal=all",
    "--use-schema-description",
    "--disable-timestamp",
    "--custom-file-header=# Generated from schemas/ by `nox -s codegen`. Do not edit.",
    '--extra-template-data={"#all#": {"base_class_kwargs": {"frozen": true}}}',
    "--formatters=ruff-format",
]


def without_field_descriptions(node: dict[str, Any]) -> dict[str, Any]:
    """They would be evaluated at each start, for no reader's benefit."""
    for field in node.get("properties", {}).values():
        field.pop("description", None)
    return node


def sort_fields(schemas: dict[str, Any], file: str, name: str) -> None:
    """Put the fields of a definition, and of all that it holds, in the order in which files have them."""
    definition = schemas[file]["$defs"][name]
    if "properties" in definition:
        definition["properties"] = dict(sorted(definition["properties"].items()))
    for other, held in re.findall(r'"([\w.-]*)#/\$defs/(\w+)"', json.dumps(definition)):
        sort_fields(schemas, other or file, held)


def generate(out: Path) -> None:
    os.environ["RUFF_NO_CACHE"] = "true"  # which would land in `out`
    schemas = {
        path.name: json.loads(path.read_bytes(), object_hook=without_field_descriptions)
        for path in (ROOT / "schemas").glob("*.schema.json")
    }
    # Sorting each sample's fields as it is written would take twice the time.
    sort_fields(schemas, "result.schema.json", "ScoredSample")
    with tempfile.TemporaryDirectory() as scratch:
        for name, schema in schemas.items():
            if "properties" in schema:  # a whole document, whose fields may fill megabytes
                schema["customBasePath"] = "omnibench_spec._brief.Brief"
            Path(scratch, name).write_text(json.dumps(schema))
        shutil.rmtree(out, ignore_errors=True)
        generator = [
            sys.executable,
            "-m",
            "datamodel_code_generator",
            f"--input={scratch}",
            f"--output={out}",
        ]
        subprocess.run([*generator, *OPTIONS], check=True)
    ruff = [sys.executable, "-m", "ruff", "--config", str(ROOT / "pyproject.toml"), "--quiet"]
    subprocess.run([*ruff, "check", "--select=I", "--fix", out], check=True)
    subprocess.run([*ruff, "format", "--config=format.skip-magic-trailing-comma=true", out], check=True)


if __name__ == "__main__":
    generate(Path(sys.argv[1]) if sys.argv[1:] else GENERATED)
