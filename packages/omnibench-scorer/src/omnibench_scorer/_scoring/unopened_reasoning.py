"""Outputs that are all reasoning and do not show it: the template opened it, and the limit came before its end."""

from collections.abc import Sequence

from msgspec.structs import replace

from omnibench_spec import Outcome, SampleRecord

from .._metrics.reasoning import ends_unopened_reasoning, has_reasoning_tag


def with_reasoning_opened(records: Sequence[Outcome]) -> list[Outcome]:
    """Where most other outputs close reasoning that they never opened, one that ran out of tokens gets its tag."""
    others = [r.text for r in records if isinstance(r, SampleRecord) and not _ran_out_untagged(r)]
    if 2 * sum(map(ends_unopened_reasoning, others)) <= len(others):
        return list(records)
    return [_opened(r) if isinstance(r, SampleRecord) and _ran_out_untagged(r) else r for r in records]


def _ran_out_untagged(record: SampleRecord) -> bool:
    native = record.backend_native
    return native is not None and native.finish_reason == "length" and not has_reasoning_tag(record.text)


def _opened(record: SampleRecord) -> SampleRecord:
    native = record.backend_native
    native = native and replace(native, first_answer_s=None, reasoning_tokens=native.generated_tokens)
    return replace(record, text=f"<think>{record.text}", backend_native=native)
