"""Users' own data: which task and which kind of reference an import becomes."""

import itertools
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from omnibench_spec import InputError

from .._checks import words_of
from .._entries import Prompt
from .._importers import list_entries
from .._listing import Listing, ReferenceKind, generation_task, speech_task

_MAX_TOKENS = 128


def list_own_data(path: Path, language: str, kind: ReferenceKind | None, encoding: str) -> Listing:
    """The task's id tells nothing of `path`, so the same data compares from any folder or format."""
    entries = list_entries(path, encoding=encoding)
    kinds: tuple[ReferenceKind, ...]
    if prompts := [entry for entry in entries if isinstance(entry, Prompt)]:
        grouped = any(prompt.prefix_group for prompt in prompts)
        name = f"textgen.imported.{language}.v1"
        task = generation_task(name, language, shared_prefix=grouped, max_tokens=_MAX_TOKENS)
        entries, kinds = _with_adjacent_groups(prompts), ("answer", "none")
    else:
        task, kinds = speech_task(f"asr.imported.{language}.v1", language), ("truth", "consensus", "none")
    if kind is None:
        kind = kinds[0] if any(words_of(entry) is not None for entry in entries) else "none"
    elif kind not in kinds:
        raise InputError(
            f"{path} holds {'prompts' if prompts else 'speech'}, so --reference-kind {kind} does not apply. "
            f"Give one of {', '.join(kinds)}."
        )
    return Listing(task=task, entries=entries, kind=kind)


def _with_adjacent_groups(prompts: Sequence[Prompt]) -> list[Prompt]:
    """Samples run in id order, so where that would split a group, each id opens with its group."""
    in_order = (prompt.prefix_group for prompt in sorted(prompts, key=lambda prompt: prompt.id))
    runs = [group for group, _ in itertools.groupby(in_order)]
    if len(runs) == len(set(runs)) or not all(runs):
        return list(prompts)
    return [replace(prompt, id=f"{prompt.prefix_group}/{prompt.id}") for prompt in prompts]
