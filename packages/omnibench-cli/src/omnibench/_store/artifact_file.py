"""The artifact of a run that may not have begun."""

from pathlib import Path

from omnibench_spec import Artifact, read_artifact


def artifact_so_far(path: Path) -> Artifact | None:
    """A host that died before its header leaves no file, or an empty one."""
    return read_artifact(path) if path.is_file() and path.stat().st_size else None
