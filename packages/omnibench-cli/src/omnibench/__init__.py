"""How good and how fast is this model on this machine, and does that backend give the same output?

Nothing here prints or exits. Bad input raises `InputError`, and an optional `observer` is told of progress.
"""

from typing import TYPE_CHECKING

from . import adapters
from ._lazy import lazy_names

if TYPE_CHECKING:
    from omnibench_spec import InputError

    from ._bench import bench, run
    from ._compare import compare
    from ._compared import Compared, open_comparison
    from ._comparing.setups import Setup
    from ._diff import diff
    from ._events import (
        Event,
        LevelStarted,
        Notice,
        Observer,
        Preparing,
        Progress,
        RoundStarted,
        SampleFailed,
        SetupFailed,
        Started,
    )
    from ._export import export
    from ._load import load
    from ._loaded import Loaded, open_load
    from ._prepare import prepare
    from ._report import report
    from ._run import Run, RunFailed, open_run
    from ._score import score, wer
    from ._store.saved_runs import SavedRun, remove_runs, saved_runs, validate
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "._bench": "bench run",
            "._compare": "compare",
            "._compared": "Compared open_comparison",
            "._comparing.setups": "Setup",
            "._diff": "diff",
            "._events": "Event LevelStarted Notice Observer Preparing Progress RoundStarted SampleFailed "
            "SetupFailed Started",
            "._export": "export",
            "._load": "load",
            "._loaded": "Loaded open_load",
            "._prepare": "prepare",
            "._report": "report",
            "._run": "Run RunFailed open_run",
            "._score": "score wer",
            "._store.saved_runs": "SavedRun remove_runs saved_runs validate",
            "omnibench_spec": "InputError",
        },
    )

__version__ = "0.2.0"

__all__ = [
    "Compared",
    "Event",
    "InputError",
    "LevelStarted",
    "Loaded",
    "Notice",
    "Observer",
    "Preparing",
    "Progress",
    "RoundStarted",
    "Run",
    "RunFailed",
    "SampleFailed",
    "SavedRun",
    "Setup",
    "SetupFailed",
    "Started",
    "adapters",
    "bench",
    "compare",
    "diff",
    "export",
    "load",
    "open_comparison",
    "open_load",
    "open_run",
    "prepare",
    "remove_runs",
    "report",
    "run",
    "saved_runs",
    "score",
    "validate",
    "wer",
]


def __dir__() -> list[str]:
    return __all__
