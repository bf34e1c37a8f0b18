"""The one table of tasks, for all modalities."""

import re
from collections.abc import Callable, Mapping
from types import MappingProxyType

from msgspec import Struct

from omnibench_spec import LOAD_TASK, InputError

from ._listing import Listing, ReferenceKind, Request
from ._sources import (
    bundled_slice,
    depth,
    fleurs,
    gsm8k,
    librispeech,
    load_prompts,
    read_aloud,
    shared_prefix,
    takes,
    throughput,
)


class TaskEntry(Struct, frozen=True, kw_only=True):
    """A task that `prepare` can make. `<language>` in an id stands for any of a set's languages.

    `flags` are those that this task takes beyond `--limit` and `--terms`.
    """

    id: str
    references: ReferenceKind
    summary: str
    load: Callable[[Request], Listing]
    flags: tuple[str, ...] = ()

    @property
    def modality(self) -> str:
        """`asr` or `textgen`."""
        return self.id.partition(".")[0]


_ENTRIES = (
    TaskEntry(
        id=bundled_slice.TASK,
        references="truth",
        summary="11 LibriSpeech clips, bundled: proves a set-up",
        load=bundled_slice.list_slice,
    ),
    TaskEntry(
        id=librispeech.TEST_CLEAN_TASK,
        references="truth",
        summary="2,620 clips of clear read English, downloaded",
        load=librispeech.list_librispeech,
        flags=("--source",),
    ),
    TaskEntry(
        id=librispeech.TEST_OTHER_TASK,
        references="truth",
        summary="2,939 clips of harder read English, downloaded",
        load=librispeech.list_librispeech,
        flags=("--source",),
    ),
    TaskEntry(
        id=fleurs.TASK,
        references="truth",
        summary="Read sentences in one of 102 languages, downloaded",
        load=fleurs.list_fleurs,
        flags=("--source",),
    ),
    TaskEntry(
        id=fleurs.UNCUT_TASK,
        references="truth",
        summary="The same, with unspoken glosses left in Chinese references",
        load=fleurs.list_fleurs,
        flags=("--source",),
    ),
    TaskEntry(
        id=takes.CONSENSUS_TASK,
        references="consensus",
        summary="Your takes (--source): distance from the model in use",
        load=takes.list_takes,
        flags=("--source", "--language"),
    ),
    TaskEntry(
        id=takes.LATENCY_TASK,
        references="none",
        summary="Your takes (--source): speed alone",
        load=takes.list_takes,
        flags=("--source", "--language"),
    ),
    TaskEntry(
        id=read_aloud.TASK,
        references="truth",
        summary="Your recordings of a passage full of hard terms",
        load=read_aloud.list_read_aloud,
    ),
    TaskEntry(
        id=read_aloud.KNOWN_WORDS_TASK,
        references="truth",
        summary="The bundled clips, and your recordings if any",
        load=read_aloud.list_known_words,
    ),
    TaskEntry(
        id=shared_prefix.TASK,
        references="answer",
        summary="Questions on 6 documents: a cold against a warm prefix cache",
        load=shared_prefix.list_shared_prefix,
    ),
    TaskEntry(
        id=throughput.TASK,
        references="none",
        summary="Unrelated prompts of 4 lengths: prefill and decode rates",
        load=throughput.list_throughput,
    ),
    TaskEntry(
        id=gsm8k.TASK,
        references="answer",
        summary="1,319 questions of school mathematics, downloaded",
        load=gsm8k.list_gsm8k,
        flags=("--source",),
    ),
    TaskEntry(
        id=depth.TASK,
        references="answer",
        summary="A fact to find in 250 to 32,000 tokens: figures by length",
        load=depth.list_depth,
    ),
    TaskEntry(
        id=LOAD_TASK,
        references="none",
        summary="Any number of distinct prompts (--limit), for runs under load",
        load=load_prompts.list_load_prompts,
        flags=("--prompt-words", "--seed"),
    ),
)

TASKS: Mapping[str, TaskEntry] = MappingProxyType({entry.id: entry for entry in _ENTRIES})


def find_task(name: str) -> TaskEntry:
    """The entry for a task's id."""
    for entry in _ENTRIES:
        if re.fullmatch(re.escape(entry.id).replace("<language>", "[^.]+"), name):
            return entry
    import difflib

    close = difflib.get_close_matches(name[:200], TASKS, n=1)
    hint = f" Did you mean {close[0]}?" if close else ""
    raise InputError(f"There is no task {name[:200]!r}.{hint} `omnibench tasks` lists them.")
