"""omnibench's datasets: the task table, `prepare`, the read-aloud set, and readers of users' files."""

from ._home import home
from ._listening import clip_as_mp3
from ._listing import OnProgress, ReferenceKind
from ._passage import Passage, read_passage
from ._prepare import prepare, prepare_from
from ._readers import (
    Encoding,
    Transcripts,
    pairs_in_memory,
    read_equivalents,
    read_pairs,
    read_reference_side,
    read_terms,
    read_text,
)
from ._recordings import Recording, add_recording, read_recording, recording_ids, remove_recording
from ._tasks import TASKS, TaskEntry

__version__ = "0.2.0"

__all__ = [
    "TASKS",
    "Encoding",
    "OnProgress",
    "Passage",
    "Recording",
    "ReferenceKind",
    "TaskEntry",
    "Transcripts",
    "add_recording",
    "clip_as_mp3",
    "home",
    "pairs_in_memory",
    "prepare",
    "prepare_from",
    "read_equivalents",
    "read_pairs",
    "read_passage",
    "read_recording",
    "read_reference_side",
    "read_terms",
    "read_text",
    "recording_ids",
    "remove_recording",
]
