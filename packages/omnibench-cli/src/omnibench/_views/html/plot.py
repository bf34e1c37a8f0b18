"""Points and lines on two axes, as static SVG. The page's style sheet colours them for light and dark."""

import math
from collections.abc import Iterator, Sequence

import msgspec
from markupsafe import Markup

from ..text import plain

_WIDTH, _HEIGHT = 460, 310
_LEFT, _RIGHT, _TOP, _BOTTOM = 76, 444, 12, 262
_MOST_TICKS = 6


class Series(msgspec.Struct, frozen=True):
    """`name` is its class in the style sheet. A point is an x, a y and a tooltip. `label` is written on each dot."""

    name: str
    points: Sequence[tuple[float, float, str]]
    radius: float = 0
    joined: bool = False
    label: str | None = None


class _Axis:
    """From 0, so that a small difference looks small, to a little past the largest value."""

    def __init__(self, values: Sequence[float], unit: str, start: float, end: float) -> None:
        self._top = min(max(max(values) * 1.08, 1e-9), 1e300) if any(values) else 1
        self._unit, self._start, self._end = unit, start, end

    def place(self, value: float) -> float:
        return round(self._start + (self._end - self._start) * min(max(value / self._top, 0), 1), 1)

    def ticks(self) -> Iterator[tuple[float, str]]:
        """The places and labels of a few round values."""
        scale, unit = (1e3, " ms") if self._unit == " s" and self._top < 1 else (1, self._unit)
        power = 10.0 ** math.floor(math.log10(self._top / _MOST_TICKS))
        step = next(power * times for times in (1, 2, 5, 10) if self._top / (power * times) <= _MOST_TICKS)
        for count in range(int(self._top / step) + 1):
            yield self.place(step * count), f"{step * count * scale:,g}{unit}"


def plot(series: Sequence[Series], titles: tuple[str, str], units: tuple[str, str]) -> Markup:
    """`titles` and `units` are those of x and y. Later series are drawn over earlier ones."""
    x = _Axis([point[0] for one in series for point in one.points], units[0], _LEFT, _RIGHT)
    y = _Axis([point[1] for one in series for point in one.points], units[1], _BOTTOM, _TOP)
    ticks = [
        *(_tick("x", f"M{at} {_TOP}V{_BOTTOM}", at, _BOTTOM + 18, label) for at, label in x.ticks()),
        *(_tick("y", f"M{_LEFT} {at}H{_RIGHT}", _LEFT - 6, at + 4, label) for at, label in y.ticks()),
    ]
    return Markup(
        f'<svg class="chart" viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{{y}} against {{x}}">'
        f'{{ticks}}<path d="M{_LEFT} {_TOP}V{_BOTTOM}H{_RIGHT}"/>'
        f'<text class="title" x="{(_LEFT + _RIGHT) / 2}" y="{_HEIGHT - 6}">{{x}}</text>'
        f'<text class="title" transform="translate(12 {(_TOP + _BOTTOM) / 2}) rotate(-90)">{{y}}</text>'
        "{series}</svg>"
    ).format(
        x=titles[0],
        y=titles[1],
        ticks=Markup().join(ticks),
        series=Markup().join(_drawn(one, x, y) for one in series),
    )


def _tick(axis: str, guide: str, x: float, y: float, label: str) -> Markup:
    tick = Markup('<g class="{}"><path class="guide" d="{}"/><text x="{:g}" y="{:g}">{}</text></g>')
    return tick.format(axis, guide, x, y, label)


def _drawn(series: Series, x: _Axis, y: _Axis) -> Markup:
    points = [(x.place(across), y.place(up), plain(tip, 200)) for across, up, tip in series.points]
    parts = []
    if series.joined and points:
        parts.append(Markup('<path d="M{}"/>').format("L".join(f"{across} {up}" for across, up, _ in points)))
    for across, up, tip in points if series.radius else ():
        dot = Markup('<circle cx="{}" cy="{}" r="{}"><title>{}</title></circle>')
        parts.append(dot.format(across, up, series.radius, tip))
        if series.label:
            parts.append(Markup('<text x="{}" y="{}">{}</text>').format(across, up, plain(series.label, 40)))
    return Markup('<g class="{}">{}</g>').format(series.name, Markup().join(parts))
