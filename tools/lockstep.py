"""Check the schemas, and that everything agrees on their one version.

Usage: python tools/lockstep.py [ROOT]
"""

import hashlib
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator, SchemaError

VERSION = r"(\d+\.\d+\.\d+)"
SPEC = "packages/omnibench-spec/src/omnibench_spec"

# Each of these files must state the version, and each statement must agree.
STATEMENTS = {
    "schemas/*.schema.json": rf'"schema_version {VERSION}"',
    "schemas/README.md": rf"`schema_version` is `{VERSION}`",
    f"{SPEC}/_version.py": rf'"{VERSION}"',
    f"{SPEC}/_generated/common_schema.py": rf'Literal\["{VERSION}"\]',
    "swift/Sources/OmniBench/SchemaVersion.swift": rf'schemaVersion = "{VERSION}"',
}
# These may hold documents. The frozen and the invalid ones keep their own versions.
DOCUMENTS = ("fixtures/**/*.json*", "docs/*.md", "README.md")
EXEMPT = ("fixtures/released/", "fixtures/examples/invalid/")


def version_problems(root: Path, version: str) -> Iterator[str]:
    places = [(pattern, regex, True) for pattern, regex in STATEMENTS.items()]
    places += [(pattern, rf'"schema_version":\s*"{VERSION}"', False) for pattern in DOCUMENTS]
    for pattern, regex, required in places:
        for path in sorted(root.glob(pattern)) or ([root / pattern] if required else []):
            name = path.relative_to(root).as_posix()
            stated = set(re.findall(regex, path.read_text(encoding="utf-8")))
            if (stated - {version} or (required and not stated)) and not name.startswith(EXEMPT):
                yield f"{name} states the schema version {', '.join(sorted(stated)) or 'nowhere'}, not {version}."
    major, minor, _ = map(int, version.split("."))
    wanted = f">={major}.{minor},<{major}.{minor + 1}"
    for path in sorted(root.glob("packages/*/pyproject.toml")):
        for found in re.findall(r'"omnibench-spec(?:\[\w+\])?([^"]*)",', path.read_text(encoding="utf-8")):
            if found != wanted:
                yield f"{path.relative_to(root)} needs omnibench-spec{wanted}, which admits only schema {version}."


def schemas_sha256(schemas: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(schemas, sort_keys=True).encode()).hexdigest()


def schema_problems(name: str, schema: dict[str, Any]) -> Iterator[str]:
    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError as error:
        yield f"{name} is not a valid schema: {error.message}"
    for title, node in {name: schema, **schema["$defs"]}.items():
        fields = node.get("properties", {})
        if fields and node.get("additionalProperties") is not False:
            yield f"{name}: {title} is not closed."
        for field in fields:
            if not fields[field].get("description"):
                yield f"{name}: {title}.{field} has no description."
            if field not in node["required"] and not (
                title.endswith("Record") and field in ("phase", "stream", "timing")
            ):
                yield f"{name}: {title}.{field} is optional. Make it required and nullable."


def problems(root: Path) -> Iterator[str]:
    schemas = {
        path.name: json.loads(path.read_bytes()) for path in sorted(root.glob("schemas/*.schema.json"))
    }
    version = schemas["common.schema.json"]["$defs"]["SchemaVersion"]["const"]
    for name, schema in schemas.items():
        yield from schema_problems(name, schema)
    yield from version_problems(root, version)
    released, digest = json.loads((root / "schemas/released.json").read_bytes()), schemas_sha256(schemas)
    if version not in released:
        print(f"Schema {version} is not released. To release it, add {digest} to schemas/released.json.")
    elif released[version] != digest:
        yield f"Schema {version} is released, and has been edited. CONTRIBUTING.md gives the steps to a new version."


if __name__ == "__main__":
    sys.exit("\n".join(problems(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1])) or None)
