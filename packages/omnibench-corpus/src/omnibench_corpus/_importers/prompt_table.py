"""A table of prompts for text generation: plain ones, chats, instructions, or questions with answers."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from msgspec.structs import replace

from omnibench_spec import InputError

from .._entries import Prompt
from .._readers import Column, Table
from .._readers.columns import ID, matching
from .._readers.ids import row_numbers, table_ids
from .._readers.json_rows import JSON_START
from .._readers.row_details import row_tags, tag_columns
from .._readers.table import TableFile, TextFile, clean_table
from .files import Source
from .multiple_choice import LETTERS, answer_letters
from .prompt_row import LIMIT_NAMES, PromptRow

_CONTENT_NAMES = {
    "prompt": ("prompt",),
    "messages": ("messages", "conversations", "conversation"),
    "question": ("question", "instruction", "problem", "query"),
    "input": ("input",),
}
_OTHER_NAMES = {
    "system": ("system", "system_prompt"),
    "context": ("context", "passage"),
    "choices": ("choices", "options"),
    "answers": (
        *("answer", "answers", "expected", "expected_answer", "correct_answer", "final_answer", "answer_key"),
        *("expected_output", "target", "ideal", "gold", "ground_truth"),
    ),
    "max_tokens": LIMIT_NAMES,
    "body": ("body",),
    **{letter: (letter,) for letter in LETTERS},
}
PROMPT_COLUMNS = {
    **{key: Column(kind="json", names=names) for key, names in (_CONTENT_NAMES | _OTHER_NAMES).items()},
    "id": replace(ID, names=("id", "custom_id"), flag=None),
    "prefix_group": Column(kind="label", names=("prefix_group",)),
}
ANY_CONTENT = Column(kind="json", names=sum(_CONTENT_NAMES.values(), ()), required=True)


def table_prompts(source: Source, file: TableFile, names: Sequence[str]) -> list[Prompt]:
    """The prompts of a table whose columns have these `names`, with ids that keep each prefix group together."""
    wanted = {**PROMPT_COLUMNS, **tag_columns(source.by)}
    if not (
        isinstance(file, TextFile) and JSON_START.match(file.head)
    ):  # a header is found by what it must have
        main = next(key for key in _CONTENT_NAMES if matching(names, wanted[key]))
        wanted[main] = replace(wanted[main], required=True)
    table = clean_table(file.cells(wanted), wanted)
    keys = [key for key in table.columns if wanted[key].kind == "json"]
    ids, groups = table_ids(table), table.optional("prefix_group")
    ids = _grouped(ids, groups) if all(groups) else ids
    tags = row_tags(table.columns, source.by) if source.by else None
    used: set[str] = set()
    left_out = Counter[str]()
    prompts: list[Prompt] = []
    options: dict[int, list[str]] = {}
    for place, name in enumerate(ids):
        row = PromptRow(
            {key: table.columns[key][place] for key in keys}, used, left_out, untyped=not table.typed
        )
        try:
            content, answers, limit = row.content(), row.answers(), row.max_tokens()
        except InputError as error:
            raise InputError(f"{table.where(place)}: {error}") from None
        if not content:
            left_out["a chat in which the user has no turn"] += 1
            continue
        if row.options:
            options[len(prompts)] = row.options
        prompts.append(
            Prompt(
                id=name,
                prompt=content,
                answers=answers,
                max_tokens=limit,
                prefix_group=groups[place],
                tags=tags[place] if tags else None,
            )
        )
    if not prompts:
        raise InputError(f"{table.path}: no chat has a turn by the user. Give each one.")
    for key in keys:
        if key not in used and any(table.columns[key]):
            del table.names[key]
    table.report_unused(source.unused)
    source.unused.other |= {f"{what} ({count:,} in all)": None for what, count in left_out.items()}
    return _with_letters(table, prompts, options)


def _with_letters(table: Table, prompts: list[Prompt], options: dict[int, list[str]]) -> list[Prompt]:
    """`options` are those of the questions that have any, by place."""
    try:
        letters = answer_letters([(options[at], prompts[at].answers) for at in options]) if options else []
    except InputError as error:
        raise InputError(f"{table.path}: {error}") from None
    for at, answers in zip(options, letters, strict=True):
        prompts[at] = replace(prompts[at], answers=answers)
    return prompts


def _grouped(ids: list[str], groups: Sequence[str]) -> list[str]:
    """Samples run in the order of their ids. Where that would part a group, its number goes in front."""
    names = dict.fromkeys(groups)
    runs = groupby(group for _, group in sorted(zip(ids, groups, strict=True)))
    if sum(1 for _ in runs) == len(names):
        return ids
    numbers = dict(zip(names, row_numbers(len(names)), strict=True))
    return [f"g{numbers[group]}-{name}" for name, group in zip(ids, groups, strict=True)]
