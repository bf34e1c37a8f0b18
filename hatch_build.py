"""Gives the root distribution, which holds all five packages, their outside dependencies."""

import tomllib
from pathlib import Path
from typing import Any

from hatchling.metadata.plugin.interface import MetadataHookInterface
from packaging.requirements import Requirement


class MembersHook(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        files = sorted(Path(self.root).glob("packages/*/pyproject.toml"))
        projects = [tomllib.loads(path.read_text(encoding="utf-8"))["project"] for path in files]
        members = {project["name"] for project in projects}
        extras = {name: needs for p in projects for name, needs in p.get("optional-dependencies", {}).items()}
        dependencies = set()
        for requirement in (Requirement(line) for project in projects for line in project["dependencies"]):
            if requirement.name not in members:
                dependencies.add(str(requirement))
            else:
                dependencies.update(line for extra in requirement.extras for line in extras.pop(extra, []))
        metadata["dependencies"] = sorted(dependencies)
        metadata["optional-dependencies"] = extras
