"""A finished load test, as the library hands it out."""

from pathlib import Path

from omnibench_spec import InputError, Level, Load, LoadTest, read_load_test

from ._inputs import StrPath
from ._run import Run, open_run
from ._views.levels import load_test_lines
from ._views.lines import as_text


class Loaded:
    """The `test` document, its folder's `path`, and the `runs` of its levels, from the lightest to the heaviest."""

    def __init__(self, test: LoadTest, path: Path, runs: list[Run]) -> None:
        self.test, self.path, self.runs = test, path, runs

    @property
    def capacity(self) -> Load | None:
        return self.test.capacity

    @property
    def levels(self) -> list[Level]:
        return self.test.levels

    def __repr__(self) -> str:
        return as_text(load_test_lines(self.test, [run.result for run in self.runs]))


def open_load(folder: StrPath) -> Loaded:
    """Open the folder that `load` wrote."""
    test = read_load_test(folder)
    path = Path(folder) if Path(folder).is_dir() else Path(folder).parent
    runs = [open_run(path / level.folder) for level in test.levels]
    for level, run in zip(test.levels, runs, strict=True):
        if run.result.identity_sha256 != level.identity_sha256:
            raise InputError(f"{path / level.folder} holds another run than the level that was recorded.")
    if not runs:
        raise InputError(f"{path} holds no finished level. Resume it.")
    return Loaded(test, path, runs)
