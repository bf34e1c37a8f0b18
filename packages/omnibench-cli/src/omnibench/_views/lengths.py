"""The figures by prompt length, as the terminal and the report both show them."""

from collections.abc import Sequence

from omnibench_spec import PromptLengthRow

from .figures import number, seconds
from .lines import Table


def length_table(rows: Sequence[PromptLengthRow]) -> Table:
    """The last two columns appear only where there are answers, and refused prompts."""
    columns = {
        "characters up to": [f"{row.max_chars:,}" for row in rows],
        "tokens": [number(row.prompt_tokens) for row in rows],
        "TTFT": [seconds(row.ttft_s) for row in rows],
        "prefill tokens/s": [number(row.prefill_tok_per_s) for row in rows],
        "decode tokens/s": [number(row.tok_per_s) for row in rows],
        "right": [f"{row.right:,} of {row.total:,}" if row.total else "" for row in rows],
        "past context": [f"{row.past_context:,}" if row.past_context else "" for row in rows],
    }
    shown = {title: cells for title, cells in columns.items() if any(cells)}
    return Table(tuple(shown), list(zip(*shown.values(), strict=True)))
