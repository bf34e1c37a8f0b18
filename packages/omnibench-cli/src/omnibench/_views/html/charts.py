"""What the report's charts show."""

import heapq
from collections.abc import Sequence

import msgspec
from markupsafe import Markup

from omnibench_spec import PromptLengthRow, ScoredSample

from ..figures import number, seconds
from .plot import Series, plot

MOST_DOTS = 600
SLOWEST_KEPT = 20


class Mark(msgspec.Struct, frozen=True, kw_only=True):
    """One result on the chart of quality against speed. `y` and its `interval` are fractions."""

    number: int
    x: float
    y: float
    interval: Sequence[float] | None
    tip: str
    x_interval: Sequence[float] | None = None


def trade_off_chart(
    marks: Sequence[Mark], front: Sequence[int], titles: tuple[str, str], unit: str
) -> Markup:
    """`front` holds places in `marks`, in the order in which to join them."""
    series = [Series("front", [(marks[place].x, marks[place].y * 100, "") for place in front], joined=True)]
    series += [
        Series("whisker", [(mark.x, end * 100, "") for end in mark.interval], joined=True)
        for mark in marks
        if mark.interval
    ]
    series += [
        Series("whisker", [(end, mark.y * 100, "") for end in mark.x_interval], joined=True)
        for mark in marks
        if mark.x_interval
    ]
    series += [
        Series(f"mark n{mark.number % 8}", [(mark.x, mark.y * 100, mark.tip)], 10, label=str(mark.number))
        for mark in marks
    ]
    return plot(series, titles, (unit, "%"))


def latency_chart(samples: Sequence[ScoredSample]) -> tuple[Markup, int, int] | None:
    """The chart, how many samples it shows, and of how many."""
    timed = [(s.duration_s, s.latency_s, s.id) for s in samples if s.duration_s and s.latency_s is not None]
    if not timed:
        return None
    shown = timed
    if len(timed) > MOST_DOTS:
        slowest = heapq.nlargest(SLOWEST_KEPT, timed, key=lambda point: point[1])
        spread = MOST_DOTS - SLOWEST_KEPT
        timed.sort(key=lambda point: point[0])
        evenly = [timed[step * (len(timed) - 1) // (spread - 1)] for step in range(spread)]
        shown = list(dict.fromkeys(evenly + slowest))
    points = [(x, y, f"{name[:80]}: {seconds(y)} for {seconds(x)}") for x, y, name in shown]
    series = Series("cloud", points, 4.5 if len(points) < 100 else 2.2)
    return plot([series], ("Clip length", "Latency"), (" s", " s")), len(shown), len(timed)


def rate_chart(rows: Sequence[PromptLengthRow], field: str, title: str) -> Markup | None:
    """One of the rows' rates against the length of their prompts."""
    rated = [row for row in rows if getattr(row, field) is not None]
    in_tokens = all(row.prompt_tokens for row in rated)
    points = [
        ((in_tokens and row.prompt_tokens) or row.max_chars, getattr(row, field), number(getattr(row, field)))
        for row in rated
    ]
    titles = "Prompt tokens" if in_tokens else "Prompt characters, at most", title
    return plot([Series("trend", points, 4, joined=True)], titles, ("", "")) if len(points) > 1 else None
