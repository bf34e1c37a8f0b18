"""A run under load, in words."""

from collections.abc import Iterator

from omnibench_scorer import limits_in
from omnibench_spec import Load, Result, Slo, UnderLoad

from .figures import counted, number, seconds
from .lines import Field, Tone

TONES: dict[str | None, Tone] = {"passed": "good", "failed": "bad", "inconclusive": "warn"}


def load_name(load: Load) -> str:
    return counted(load.concurrency, "user") if load.concurrency else f"{load.rate:,g} requests/s"


def slo_text(slo: Slo) -> str:
    return ", ".join(f"{name} {seconds(most_s)}" for name, most_s in limits_in(slo))


def throughput_text(figures: UnderLoad) -> str:
    rates = (
        (figures.requests_per_s, "requests/s"),
        (figures.tok_per_s, "tokens/s"),
        (figures.audio_s_per_s, "seconds of audio a second"),
    )
    return ", ".join(f"{number(value)} {unit}" for value, unit in rates if value is not None)


def load_lines(result: Result) -> Iterator[Field]:
    if not (result.load and result.run_profile and result.run_profile.load):
        return
    figures = result.load
    lag = f"; omnibench's own lag p99 {seconds(figures.client_lag_s.p99)}" if figures.client_lag_s else ""
    in_flight = "" if figures.in_flight is None else f", {number(figures.in_flight)} in flight on average"
    yield Field("Load", f"{load_name(result.run_profile.load)}{in_flight}{lag}")
    if figures.steady_s is not None:
        yield Field("Throughput", f"{throughput_text(figures)}, over a steady {seconds(figures.steady_s)}")
    if figures.slo:
        yield Field(
            "Limits", f"{slo_text(figures.slo)}: {figures.verdict}. {figures.reason}", TONES[figures.verdict]
        )
    if figures.goodput_per_s is not None:
        yield Field("Goodput", f"{number(figures.goodput_per_s)} requests/s met the limits")
