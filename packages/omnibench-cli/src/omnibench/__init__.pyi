# The public names. Each is imported on first use, so that a program pays only for what it calls.

from . import adapters as adapters
from ._bench import bench as bench, run as run
from ._compare import compare as compare
from ._compared import Compared as Compared, open_comparison as open_comparison
from ._comparing.setups import Setup as Setup
from ._diff import diff as diff
from ._events import (
    Event as Event,
    LevelStarted as LevelStarted,
    Notice as Notice,
    Observer as Observer,
    Preparing as Preparing,
    Progress as Progress,
    RoundStarted as RoundStarted,
    SampleFailed as SampleFailed,
    SetupFailed as SetupFailed,
    Started as Started,
)
from ._export import export as export
from ._from_spec import InputError as InputError
from ._keywords import (
    BenchOptions as BenchOptions,
    DatasetOptions as DatasetOptions,
    HostOptions as HostOptions,
    RunOptions as RunOptions,
    SetupOptions as SetupOptions,
)
from ._load import load as load
from ._loaded import Loaded as Loaded, open_load as open_load
from ._prepare import prepare as prepare
from ._report import report as report
from ._run import Run as Run, RunFailed as RunFailed, open_run as open_run
from ._score import score as score, wer as wer
from ._store.saved_runs import (
    SavedRun as SavedRun,
    remove_runs as remove_runs,
    saved_runs as saved_runs,
    validate as validate,
)

__version__: str
