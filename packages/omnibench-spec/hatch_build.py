"""Puts the repository's schemas into the distribution.

A static `force-include` cannot: the folder lies elsewhere in a checkout than in an sdist.
"""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class SchemasHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # which reads the checkout's own
            return
        root = Path(self.root)
        schemas = root / "schemas" if (root / "schemas").is_dir() else root.parents[1] / "schemas"
        target = "schemas" if self.target_name == "sdist" else "omnibench_spec/schemas"
        for path in sorted(schemas.glob("*.schema.json")):
            build_data["force_include"][str(path)] = f"{target}/{path.name}"
