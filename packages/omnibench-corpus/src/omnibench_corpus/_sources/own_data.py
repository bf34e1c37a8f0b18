"""Users' own data: which task and which kind of reference an import becomes."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from omnibench_spec import InputError, Match, suits

from .._checks import words_of
from .._entries import Clip, Prompt
from .._importers import list_entries
from .._listing import Listing, ReferenceKind, generation_task, speech_task
from .._readers import Encoding
from .._readers.unused import Unused

_MAX_TOKENS = 128


def list_own_data(
    path: Path,
    language: str,
    kind: ReferenceKind | None,
    encoding: Encoding,
    by: Sequence[str],
    match: Match | None,
) -> Listing:
    """The task's id tells nothing of `path`, so the same data compares from any folder or format."""
    unused = Unused()
    entries = list_entries(path, encoding=encoding, has_text=kind == "truth", by=by, unused=unused)
    kinds: tuple[ReferenceKind, ...]
    if prompts := [entry for entry in entries if isinstance(entry, Prompt)]:
        grouped = any(prompt.prefix_group for prompt in prompts)
        name = f"textgen.imported.{language}.v1"
        task = generation_task(name, language, shared_prefix=grouped, max_tokens=_MAX_TOKENS)
        kinds = ("answer", "none")
    else:
        # A row that only repeats the task's language leaves the dataset's id as it is without the column.
        entries = [
            replace(clip, language=None) if clip.language == language else clip
            for clip in entries
            if isinstance(clip, Clip)
        ]
        task, kinds = speech_task(f"asr.imported.{language}.v1", language), ("truth", "consensus", "none")
    if kind is None:
        kind = kinds[0] if any(words_of(entry) is not None for entry in entries) else "none"
    elif kind not in kinds:
        raise InputError(
            f"{path} holds {'prompts' if prompts else 'speech'}, so --reference-kind {kind} does not apply. "
            f"Give one of {', '.join(kinds)}."
        )
    if kind == "answer" and match is None:
        _note_odd_answers(prompts, unused)
    return Listing(task=task, entries=entries, kind=kind, unused=unused.line())


def _note_odd_answers(prompts: Sequence[Prompt], unused: Unused) -> None:
    """A few odd cells leave a whole table with the laxer `contains`."""
    answers = [answer for prompt in prompts for answer in prompt.answers]
    ways: dict[Match, str] = {"number": "numbers", "choice": "options' letters"}
    for match, kind in ways.items():
        odd = [answer for answer in answers if not suits(match, answer)]
        if 0 < 2 * len(odd) < len(answers):
            unused.add_remark(f"Answers are matched by `contains`, because these are not {kind}", odd)
