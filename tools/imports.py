"""Check that imports between the packages point one way and use only public names, and that only the command talks.

Usage: python tools/imports.py [ROOT]
"""

import ast
import sys
from collections.abc import Iterator, Set
from fnmatch import fnmatchcase
from pathlib import Path

COMMAND = "packages/omnibench-cli/src/omnibench_cli"
_SPEC = {"omnibench_spec", "omnibench_spec.limits", "msgspec"}
_NETWORK = {"http", "socket", "ssl", "urllib"}

# What each may import beside the standard library. None leaves outside libraries to its pyproject.toml.
ALLOWED: dict[str, Set[str | None]] = {
    "packages/omnibench-spec/src": {
        "omnibench_spec._brief",
        "msgspec",
        "rfc8785",
        "jsonschema",
        "referencing",
    },
    "packages/omnibench-producer/src": _SPEC | {"anyio"},
    "packages/omnibench-scorer/src": _SPEC
    | {"babel", "jiwer", "lazy_loader", "opencc", "rapidfuzz", "unicode_rbnf", "whisper_normalizer"},
    "packages/omnibench-corpus/src": _SPEC | {None},
    "packages/omnibench-cli/src/omnibench": _SPEC
    | {"omnibench_producer", "omnibench_scorer", "omnibench_corpus", None},
    COMMAND: _SPEC
    | {
        "omnibench",
        "omnibench._views.*",
        "omnibench_corpus",
        "omnibench_scorer",
        "click",
        "rich",
        "sounddevice",
    },
}
_COMMAND_ONLY_IMPORTS = {"click", "rich"}
_COMMAND_ONLY_CALLS = {
    "print",
    "input",
    "exit",
    "sys.exit",
    "os._exit",
    "SystemExit",
    "sys.stdout.write",
    "sys.stderr.write",
}
_ENDS_ITS_OWN_WORKERS = ("_cores.py", "only the command may call os._exit")


def may_import(module: str, allowed: Set[str | None]) -> bool:
    top = module.partition(".")[0]
    if top.startswith("omnibench"):
        return any(fnmatchcase(module, pattern) for pattern in allowed if pattern)
    if top in allowed or top in sys.stdlib_module_names - _NETWORK:
        return True
    return None in allowed and top not in _COMMAND_ONLY_IMPORTS


def faults(node: ast.AST, folder: str) -> Iterator[str]:
    modules = []
    if isinstance(node, ast.Import):
        modules = [alias.name for alias in node.names]
    elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
        modules = [node.module]
    elif isinstance(node, ast.Call) and folder != COMMAND and ast.unparse(node.func) in _COMMAND_ONLY_CALLS:
        yield f"only the command may call {ast.unparse(node.func)}"
    yield from (
        f"this package may not import {module}"
        for module in modules
        if not may_import(module, ALLOWED[folder])
    )


def problems(root: Path) -> Iterator[str]:
    for folder in ALLOWED:
        for path in sorted((root / folder).rglob("*.py")):
            for node in ast.walk(ast.parse(path.read_bytes())):
                for fault in faults(node, folder):
                    if (path.name, fault) == _ENDS_ITS_OWN_WORKERS:
                        continue
                    yield f"{path.relative_to(root)}, line {getattr(node, 'lineno', 1)}: {fault}."


if __name__ == "__main__":
    sys.exit("\n".join(problems(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1])) or None)
