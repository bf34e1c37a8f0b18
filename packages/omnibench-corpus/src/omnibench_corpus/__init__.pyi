# The public names. Each is imported on first use, so that a program pays only for what it calls.

from ._home import home as home
from ._listening import clip_as_mp3 as clip_as_mp3
from ._listing import OnProgress as OnProgress, ReferenceKind as ReferenceKind
from ._passage import Passage as Passage, read_passage as read_passage
from ._prepare import prepare as prepare, prepare_from as prepare_from
from ._readers import (
    Encoding as Encoding,
    Transcripts as Transcripts,
    pairs_in_memory as pairs_in_memory,
    read_equivalents as read_equivalents,
    read_pairs as read_pairs,
    read_reference_side as read_reference_side,
    read_terms as read_terms,
    read_text as read_text,
)
from ._recordings import (
    Recording as Recording,
    add_recording as add_recording,
    read_recording as read_recording,
    recording_ids as recording_ids,
    remove_recording as remove_recording,
)
from ._tasks import TASKS as TASKS, TaskEntry as TaskEntry

__version__: str
