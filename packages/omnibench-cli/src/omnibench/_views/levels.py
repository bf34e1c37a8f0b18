"""A load test for people: its levels side by side, and its capacity."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from omnibench_spec import Level, LoadTest, Percentiles, Result

from .figures import UNKNOWN, backend_name, machine_name, model_name, number, percent, seconds
from .lines import Field, Line, Table
from .load import TONES, load_name, slo_text, throughput_text

TIMES = {
    "ttft": "TTFT",
    "tpot": "TPOT",
    "latency": "Latency",
    "final": "Final text",
    "first_text": "First text",
}
"""The title of each time that a limit can name."""


def times_of(level: Level, name: str) -> Percentiles | None:
    times: Percentiles | None = getattr(level.streaming or level.speed, f"{name}_s", None)
    return times


def _time(name: str, percentile: str) -> Callable[[Level], str]:
    return lambda level: seconds(getattr(times_of(level, name), percentile, None))


_COLUMNS: dict[str, Callable[[Level], str]] = {
    "Load": lambda level: load_name(level.load),
    "Verdict": lambda level: level.figures.verdict or UNKNOWN,
    "Met": lambda level: percent(level.figures.met_share, 1),
    "Requests/s": lambda level: number(level.figures.requests_per_s),
    "Tokens/s": lambda level: number(level.figures.tok_per_s),
    "Audio s/s": lambda level: number(level.figures.audio_s_per_s),
    "Goodput/s": lambda level: number(level.figures.goodput_per_s),
    "TTFT p50": _time("ttft", "p50"),
    "TTFT p99": _time("ttft", "p99"),
    "TPOT p99": _time("tpot", "p99"),
    "Latency p50": _time("latency", "p50"),
    "Latency p99": _time("latency", "p99"),
    "Final p50": _time("final", "p50"),
    "Final p99": _time("final", "p99"),
    "First text p99": _time("first_text", "p99"),
    "WER": lambda level: percent(level.wer),
    "Answers": lambda level: percent(level.answers, 1),
    "Changed": lambda level: f"{level.changed:,} of {level.compared:,}" if level.compared else UNKNOWN,
    "Failed": lambda level: f"{level.counts.error:,}" if level.counts.error else UNKNOWN,
}


def level_table(levels: Sequence[Level]) -> Table:
    """Only the columns that some level has."""
    columns = {title: list(map(cell, levels)) for title, cell in _COLUMNS.items()}
    known = {title: cells for title, cells in columns.items() if title == "Load" or set(cells) - {UNKNOWN}}
    return Table(list(known), list(zip(*known.values(), strict=True)), indent=0)


def capacity_text(test: LoadTest) -> str:
    if test.slo is None:
        return "No limits were given, so there is no capacity. Add --slo."
    at = next((level for level in test.levels if level.load == test.capacity), None)
    if at is None:
        return f"No level is shown to meet the limits of {slo_text(test.slo)}."
    return (
        f"{load_name(at.load)} within the limits of {slo_text(test.slo)}, at {throughput_text(at.figures)}."
    )


def remarks(test: LoadTest, results: Sequence[Result]) -> Iterator[Field]:
    """Why the first level above the capacity did not pass, and each finding once, with the levels that have it."""
    passed = max((n for n, level in enumerate(test.levels, 1) if level.load == test.capacity), default=0)
    for level in test.levels[passed : passed + 1] if test.slo else ():
        verdict = level.figures.verdict
        yield Field(
            "Next" if passed else "Why",
            f"{load_name(level.load)}: {verdict}. {level.figures.reason}",
            TONES[verdict],
        )
    yield from (Field("Check", finding.message, "warn") for finding in test.findings)
    found: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
    for level, result in zip(test.levels, results, strict=True):
        for finding in result.findings:
            found[finding.code].append((load_name(level.load), finding.message))
    for (name, message), *others in found.values():
        also = f" Also at {', '.join(other for other, _ in others)}." if others else ""
        yield Field("Check", f"{name}: {message}{also}", "warn")


def load_test_lines(test: LoadTest, results: Sequence[Result]) -> Iterator[Line]:
    identity = results[0].identity
    engine = f" on {backend_name(identity.backend)}" if identity.backend else ""
    yield Field("Model", model_name(identity.model) + engine)
    if identity.hardware:
        yield Field("Machine", machine_name(identity.hardware, identity.os))
    yield Field("Data", identity.task.id)
    yield level_table(test.levels)
    if test.slo:
        yield Field("Capacity", capacity_text(test), "good" if test.capacity else "bad")
    yield from remarks(test, results)
