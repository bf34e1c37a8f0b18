"""One streamed clip over time: how its text grew, where it was erased, and how long the end took."""

from collections.abc import Sequence

import msgspec
from markupsafe import Markup

from omnibench_scorer import TextStep, text_steps
from omnibench_spec import Result, ScoredSample

from ..figures import counted, seconds
from .plot import Series, plot

_MOST_STEPS = 200
_MOST_ROWS = 10
_TAIL_CHARS = 60


class Timeline(msgspec.Struct, frozen=True, kw_only=True):
    """`rows` are a few of the texts: when each came, how it ended, and how many words it erased."""

    sample: ScoredSample
    chart: Markup
    rows: Sequence[tuple[float, str, int]]


def timeline(result: Result) -> Timeline | None:
    """Of the clip with the median wait for its final text, among those that had partial text."""
    clips = sorted(
        (s for s in result.samples if s.stream and s.stream.changes), key=lambda s: s.latency_s or 0
    )
    if not clips:
        return None
    sample = clips[len(clips) // 2]
    count = len(sample.stream.changes if sample.stream else ()) + 1
    charted, listed = _evenly(count, _MOST_STEPS), _evenly(count, _MOST_ROWS)
    steps, rows = [], []
    for place, step in enumerate(text_steps(sample)):
        if place in charted:
            steps.append(step)
        if place in listed:
            rows.append(
                (step.at_s, "…" * (len(step.text) > _TAIL_CHARS) + step.text[-_TAIL_CHARS:], step.erased)
            )
    return Timeline(sample=sample, chart=_chart(steps, sample.duration_s or 0), rows=rows)


def _evenly(count: int, most: int) -> set[int]:
    return {round(step * (count - 1) / (most - 1)) for step in range(most)}


def _chart(steps: Sequence[TextStep], end_s: float) -> Markup:
    line, erasures, before = [(0.0, 0, "")], [], 0
    for step in steps:
        words = step.words
        line += [(step.at_s, before, ""), (step.at_s, words, "")]
        if step.erased:
            erasures.append(
                (step.at_s, words, f"{counted(step.erased, 'word')} erased at {seconds(step.at_s)}")
            )
        before = words
    final_s, top = steps[-1].at_s, max(words for _, words, _ in line)
    series = [
        Series("audio-end", [(end_s, 0, ""), (end_s, top, "")], joined=True),
        Series("trend", line, joined=True),
        Series("erasure", erasures, 2.5),
        Series("final", [(final_s, before, f"The final text, {seconds(final_s - end_s)} after the end")], 5),
    ]
    return plot(series, ("Time from the start of the audio", "Words shown"), (" s", ""))
