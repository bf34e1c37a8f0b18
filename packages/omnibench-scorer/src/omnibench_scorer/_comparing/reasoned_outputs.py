"""Comparing the outputs of models that reason. Engines differ in how much of the reasoning they put in the text."""

from collections.abc import Callable

from msgspec.structs import replace

from omnibench_spec import Result, ScoredSample

from .._metrics.reasoning import answer_text, ends_unopened_reasoning, has_reasoning_tag, without_opening_tag


def in_one_form(old: Result, new: Result) -> tuple[Result, Result]:
    """Both, without what only one engine records: the reasoning, or the tag with which a template opens it."""
    if old.identity.task.modality != "textgen":
        return old, new
    inline = [any(has_reasoning_tag(s.text or "") for s in side.samples) for side in (old, new)]
    if inline.count(True) == 1 and any(map(_reasoned, (new if inline[0] else old).samples)):
        return _rewritten(old, answer_text), _rewritten(new, answer_text)
    if any(ends_unopened_reasoning(s.text or "") for side in (old, new) for s in side.samples):
        return _rewritten(old, without_opening_tag), _rewritten(new, without_opening_tag)
    return old, new


def count_unseen(old: Result, new: Result) -> int:
    """The samples that match only because both sides ran out of tokens before any text."""
    return sum(_ran_out(b) and _ran_out(c) for b, c in zip(old.samples, new.samples, strict=True))


def _ran_out(sample: ScoredSample) -> bool:
    native = sample.backend_native
    return native is not None and native.finish_reason == "length" and not (sample.text or "").strip()


def answered_after_reasoning(sample: ScoredSample) -> bool:
    native = sample.backend_native
    return native is not None and native.first_answer_s not in (None, native.ttft_s)


def _reasoned(sample: ScoredSample) -> bool:
    return answered_after_reasoning(sample) or bool(
        sample.backend_native and sample.backend_native.reasoning_tokens
    )


def _rewritten(result: Result, change: Callable[[str], str]) -> Result:
    return replace(result, samples=[replace(s, text=s.text and change(s.text)) for s in result.samples])
