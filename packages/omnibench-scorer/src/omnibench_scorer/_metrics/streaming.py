"""Figures of streamed speech: the waits for text, how much it flickers, and whether the host keeps up."""

import math
from collections.abc import Iterator, Sequence

from msgspec import Struct
from rapidfuzz.distance import Prefix

from omnibench_spec import CHUNKS_PER_S, ScoredSample, Splice, Streaming, spliced

from .._normalizers._unicode import is_unspaced, split_unspaced
from .._statistics import percentiles, ratio

_LAST_CHUNKS = 10 * CHUNKS_PER_S
_LATE_TEXT_S = 2


class TextStep(Struct, frozen=True, kw_only=True):
    """One text that a user would have seen. `erased` counts the words that had to go from the one before."""

    at_s: float
    text: str
    erased: int

    @property
    def words(self) -> int:
        return len(split_unspaced(self.text))


def text_steps(sample: ScoredSample) -> Iterator[TextStep]:
    """Each partial text of a clip that finished, then its final text. Times are from the start of the audio."""
    if sample.text is None or sample.latency_s is None:
        return
    shown = ""
    for change in sample.stream.changes if sample.stream else ():
        text = spliced(shown, change.splices)
        yield TextStep(at_s=change.at_s, text=text, erased=_erased(shown, text, change.splices))
        shown = text
    at_s = (sample.duration_s or 0) + sample.latency_s
    yield TextStep(at_s=at_s, text=sample.text, erased=_erased(shown, sample.text, ()))


def _erased(old: str, new: str, splices: Sequence[Splice]) -> int:
    """The words from the first changed letter on. Adding letters, or changing white space, erases none."""
    start = splices[0].start if splices else 0
    while start and old[start - 1].isspace():
        start -= 1
    while start and not (old[start - 1].isspace() or is_unspaced(old[start - 1])):
        start -= 1
    before, after = (" ".join(split_unspaced(text[start:])) for text in (old, new))
    return len(before[Prefix.similarity(before, after) :].split())


def revisions(sample: ScoredSample) -> tuple[int, int]:
    """The words that were erased in a clip, and those of its final text."""
    return sum(step.erased for step in text_steps(sample)), len(split_unspaced(sample.text or ""))


def first_text_s(sample: ScoredSample) -> float | None:
    return next((step.at_s for step in text_steps(sample) if step.text.strip()), None)


def _chunk_lags(sample: ScoredSample) -> list[tuple[float, float]]:
    """When each chunk was due, and how much later the host was done with it. A host that queues does not tell."""
    if sample.stream is None or sample.stream.queued:
        return []
    dues = (min((k + 1) / CHUNKS_PER_S, sample.duration_s or 0) for k in range(len(sample.stream.fed_s)))
    return [(due_s, max(fed_s - due_s, 0)) for due_s, fed_s in zip(dues, sample.stream.fed_s, strict=True)]


def _worst_lag_s(sample: ScoredSample) -> float | None:
    return max((lag_s for _, lag_s in _chunk_lags(sample)), default=None)


def clip_figures(sample: ScoredSample) -> dict[str, float | None]:
    """One clip's part in each of the figures."""
    return {
        "final_s": sample.latency_s,
        "first_text_s": first_text_s(sample),
        "erased_words": revisions(sample)[0] if sample.stream else None,
        "lag_s": _worst_lag_s(sample),
    }


def fell_behind(sample: ScoredSample) -> bool:
    """Whether the host worked for longer than the audio lasts, in the whole clip or in its last ten seconds.

    Where its work cannot be seen, the sign is partial text that still arrives long after the end, or a wait that is
    longer than the clip.
    """
    if sample.stream is None or sample.latency_s is None or sample.duration_s is None:
        return False
    if lags := _chunk_lags(sample):
        fed_s = sample.stream.fed_s
        work_s = [fed - max(due, free) for (due, _), fed, free in zip(lags, fed_s, [0, *fed_s], strict=False)]
        return any(math.fsum(part) > len(part) / CHUNKS_PER_S for part in (work_s, work_s[-_LAST_CHUNKS:]))
    changes, end_s = sample.stream.changes, sample.duration_s
    trails = bool(changes) and changes[0].at_s < end_s < changes[-1].at_s - _LATE_TEXT_S
    return trails or sample.latency_s > max(end_s, _LATE_TEXT_S)


def streaming_block(samples: Sequence[ScoredSample]) -> Streaming | None:
    done = [sample for sample in samples if sample.latency_s is not None]
    if (final := percentiles([sample.latency_s or 0 for sample in done])) is None:
        return None
    erased, words = map(sum, zip(*map(revisions, done), strict=True))
    has_partials = any(sample.stream and sample.stream.changes for sample in done)
    return Streaming(
        final_s=final,
        first_text_s=percentiles([at_s for at_s in map(first_text_s, done) if at_s is not None]),
        revision_rate=ratio(erased, words) if has_partials else None,
        lag_s=percentiles([lag_s for lag_s in map(_worst_lag_s, done) if lag_s is not None]),
    )
