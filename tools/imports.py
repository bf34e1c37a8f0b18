"""Check that imports between the packages point one way, and use only public names.

Usage: python tools/imports.py [ROOT]
"""

import ast
import sys
from collections.abc import Iterator, Set
from pathlib import Path

_SPEC = {"omnibench_spec", "omnibench_spec.limits", "msgspec"}
_NETWORK = {"http", "socket", "ssl", "urllib"}

# What each may import beside the standard library. None leaves outside libraries to its pyproject.toml.
ALLOWED: dict[str, Set[str | None]] = {
    "packages/omnibench-spec/src": {"msgspec", "rfc8785", "jsonschema", "referencing"},
    "packages/omnibench-producer/src": _SPEC | {"anyio"},
    "packages/omnibench-scorer/src": _SPEC | {"jiwer", "rapidfuzz", "whisper_normalizer"},
    "packages/omnibench-corpus/src": _SPEC | {None},
    "packages/omnibench-cli/src": _SPEC
    | {"omnibench_producer", "omnibench_scorer", "omnibench_corpus", None},
}


def imported(path: Path) -> Iterator[tuple[int, str]]:
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from ((node.lineno, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.lineno, node.module


def problems(root: Path) -> Iterator[str]:
    for folder, allowed in ALLOWED.items():
        for path in sorted((root / folder).rglob("*.py")):
            for line, module in imported(path):
                top = module.partition(".")[0]
                if top.startswith("omnibench"):
                    fine = module in allowed
                else:
                    fine = top in allowed or None in allowed or top in sys.stdlib_module_names - _NETWORK
                if not fine:
                    yield f"{path.relative_to(root)}, line {line}: this package may not import {module}."


if __name__ == "__main__":
    sys.exit("\n".join(problems(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1])) or None)
