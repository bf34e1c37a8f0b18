"""What can go wrong in generating text without the call failing."""

from collections.abc import Sequence

from omnibench_spec import ScoredSample

from .reasoning import answer_start
from .replay import was_replayed
from .speed import decode_work


def answer_was_cut_off(sample: ScoredSample) -> bool:
    """Whether the limit on tokens came before a right answer or, where none is expected, before any answer.

    A host that does not say why it stopped is known to have been cut off by reasoning that never closes.
    """
    if sample.text is None or sample.answered:
        return False
    reason = sample.backend_native.finish_reason if sample.backend_native else None
    if reason == "length":
        return sample.answered is False or answer_start(sample.text) is None
    return reason is None and bool(sample.text.strip()) and answer_start(sample.text) is None


def lacking_a_rate(samples: Sequence[ScoredSample]) -> list[str]:
    """The ids of the streams that a client could not time, if they are half of those with tokens to time."""
    streams = [
        sample
        for sample in samples
        if (native := sample.backend_native)
        and native.clock == "client"
        and native.ttft_s is not None
        and native.generated_tokens != 1
        and not was_replayed(sample)
    ]
    lacking = [sample.id for sample in streams if decode_work(sample) is None]
    return lacking if 2 * len(lacking) >= len(streams) else []
