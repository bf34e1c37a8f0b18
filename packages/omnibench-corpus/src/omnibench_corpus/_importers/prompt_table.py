"""A table of prompts for text generation."""

from collections.abc import Sequence
from itertools import groupby

from msgspec.structs import replace

from omnibench_spec import InputError

from .._entries import Prompt
from .._readers import Column, Table
from .._readers.columns import ID
from .._readers.ids import row_numbers, table_ids

PROMPT_COLUMNS = {
    "prompt": Column(kind="text", names=("prompt",), required=True),
    "id": replace(ID, flag=None),
    "answer": Column(kind="label", names=("answer",)),
    "prefix_group": Column(kind="label", names=("prefix_group",)),
}


def table_prompts(table: Table) -> list[Prompt]:
    """The prompts of a table of `PROMPT_COLUMNS`, with ids that keep each prefix group together."""
    prompts, groups = table.columns["prompt"], table.optional("prefix_group")
    for row, prompt in enumerate(prompts):
        if not prompt or prompt.isspace():
            raise InputError(f"{table.where(row)}: the prompt is empty. Write it, or remove the row.")
    ids = table_ids(table)
    rows = zip(
        _grouped(ids, groups) if all(groups) else ids, prompts, table.optional("answer"), groups, strict=True
    )
    return [
        Prompt(id=name, prompt=prompt, answers=[answer] if answer else [], prefix_group=group)
        for name, prompt, answer, group in rows
    ]


def _grouped(ids: list[str], groups: Sequence[str]) -> list[str]:
    """Samples run in the order of their ids. Where that would part a group, its number goes in front."""
    names = dict.fromkeys(groups)
    runs = groupby(group for _, group in sorted(zip(ids, groups, strict=True)))
    if sum(1 for _ in runs) == len(names):
        return ids
    numbers = dict(zip(names, row_numbers(len(names)), strict=True))
    return [f"g{numbers[group]}-{name}" for name, group in zip(ids, groups, strict=True)]
