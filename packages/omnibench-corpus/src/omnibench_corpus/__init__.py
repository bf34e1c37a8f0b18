"""omnibench's datasets: the task table, `prepare`, the read-aloud set, and readers of users' files."""

from ._home import home
from ._listing import OnProgress, ReferenceKind
from ._prepare import prepare, prepare_from
from ._readers import Transcripts, read_pairs, read_terms, read_text
from ._tasks import TASKS, TaskEntry

__version__ = "0.1.0"

__all__ = [
    "TASKS",
    "OnProgress",
    "ReferenceKind",
    "TaskEntry",
    "Transcripts",
    "home",
    "prepare",
    "prepare_from",
    "read_pairs",
    "read_terms",
    "read_text",
]
