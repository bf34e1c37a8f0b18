"""A comparison for people: one table, the pick, and what to read with care."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

from omnibench_spec import ComparedSetup, Comparison, Result

from .figures import UNKNOWN, counted, machine_name, number, percent, percent_range
from .lines import Field, Line, Table
from .standings import (
    ANSWERS,
    BEYOND_WORDS,
    CPU,
    DECODE,
    DISTANCE,
    FINAL,
    FIRST_TEXT,
    LATENCY,
    MEMORY,
    REVISIONS,
    RTFX,
    TOKEN_TIMES,
    TTFT,
    WARM_TTFT,
    WER,
    Figure,
    group_details,
    interval_of,
    measured,
)
from .summary import CAVEATS


def comparison_lines(comparison: Comparison, results: Mapping[str, Result]) -> Iterator[Line]:
    """`results` are those of the set-ups that finished, by label."""
    for setup in comparison.setups:
        if setup.failure:
            yield Field("Failed", f"{setup.label}: {setup.failure}", "bad")
    if first := next(iter(results.values()), None):
        if first.identity.hardware:
            yield Field("Machine", machine_name(first.identity.hardware, first.identity.os))
        yield Field("Data", f"{first.identity.task.id}: {group_details(first)}")
        yield Field("Method", method(comparison))
        yield _table(comparison, results)
        yield from conclusions(comparison)
    for label, result in results.items():
        for finding in result.findings:
            yield Field("Check", f"{label}: {finding.message}", "warn")
    if first and (caveat := CAVEATS.get(first.identity.task.id)):
        yield Field("Note", caveat)


def method(comparison: Comparison) -> str:
    rounds = counted(max(setup.speed.rounds for setup in comparison.setups), "round")
    turns = "one set-up at a time" if comparison.one_at_a_time else "taking turns sample by sample"
    return f"{rounds} of fresh processes, {turns}. Time and quality are against {comparison.baseline}."


def time_ratio(setup: ComparedSetup) -> str:
    interval = time_interval(setup)
    return number(setup.speed.ratio, "x") + (f" ({interval})" if interval else "")


def time_interval(setup: ComparedSetup) -> str:
    """Empty for the baseline, whose ratio is exact."""
    ci95 = setup.speed.ci95
    return " to ".join(map(number, ci95)) if ci95 and ci95[0] < ci95[1] else ""


def conclusions(comparison: Comparison) -> Iterator[Field]:
    pick = next((setup for setup in comparison.setups if setup.label == comparison.pick), None)
    if pick is None:
        yield Field("Pick", "none, since the speeds cannot be compared.", "warn")
    else:
        yield Field("Pick", f"{pick.label}: {why_picked(comparison, pick)}", "good")
        yield from _faster_but_unproven(comparison, pick)
    if comparison.limits.max_slowdown is not None:
        if comparison.passed:
            yield Field(
                "PASSED",
                f"Each set-up is as good as the baseline, and within {comparison.limits.max_slowdown:g}x its time.",
                "good",
            )
        for setup in comparison.setups:
            if not setup.passed:
                yield Field("FAILED", f"{setup.label}: {setup.reason}", "bad")
    for finding in comparison.findings:
        yield Field("Note" if finding.code == "server_not_restarted" else "Check", finding.message, "warn")


def why_picked(comparison: Comparison, pick: ComparedSetup) -> str:
    if pick.label == comparison.most_accurate:
        ratios = [setup.speed.ratio for setup in comparison.setups if setup.speed and setup.speed.ratio]
        is_fastest = pick.speed is not None and pick.speed.ratio == min(ratios, default=0)
        why = (
            "the fastest, and none scored better."
            if is_fastest
            else "no faster set-up is shown to be as good."
        )
    else:
        why = f"the fastest that is shown to be as good as {comparison.most_accurate}."
    is_level = pick.speed_verdict == "level" and pick.label != comparison.baseline
    return why + (" Its speed is level with the baseline's." if is_level else "")


def _faster_but_unproven(comparison: Comparison, pick: ComparedSetup) -> Iterator[Field]:
    for setup in comparison.setups:
        against = setup.against_best
        if not (against and (setup.speed.ratio or float("inf")) < (pick.speed.ratio or 0)):
            continue
        if against.verdict == "inconclusive":
            needed = against.samples_needed
            advice = (
                f"About {needed:,} samples would settle it." if needed else "More samples would settle it."
            )
            yield Field("Open", f"{setup.label} took less time, and may be as good. {advice}")
        elif against.verdict == "diverged" and not against.passed:
            advice = "Say what is acceptable with --max-distance or, where there are answers, --margin."
            yield Field("Open", f"{setup.label} took less time, but its outputs differ. {advice}")


def compared_figures(results: Sequence[Result]) -> list[Figure]:
    """The ratio of times stands for latency. Beside streams it stays, as a whole clip's wait for the final text."""
    figures = measured(results)
    return [figure for figure in figures if figure is not LATENCY or FINAL in figures]


def _table(comparison: Comparison, results: Mapping[str, Result]) -> Table:
    setups = [setup for setup in comparison.setups if setup.label in results]
    figures = compared_figures(list(results.values()))

    # These were timed on shorter prompts than the others.
    shorter = {label for f in comparison.findings if f.code == "prompt_truncated" for label in f.labels}
    refused = {label: result.counts.past_context or 0 for label, result in results.items()}
    shorter |= {label for label, count in refused.items() if count > min(refused.values())}

    def figure_columns(*wanted: Figure, blank: Collection[str] = ()) -> dict[str, list[str]]:
        return {
            f.title: [UNKNOWN if s.label in blank else _with_interval(f, results[s.label]) for s in setups]
            for f in wanted
            if f in figures
        }

    def against_baseline(cell: Callable[[ComparedSetup], str | None]) -> list[str]:
        return ["baseline" if s.label == comparison.baseline else cell(s) or UNKNOWN for s in setups]

    columns = {
        "Set-up": [setup.label for setup in setups],
        **figure_columns(WER, *BEYOND_WORDS, DISTANCE, ANSWERS),
        "Quality": against_baseline(lambda setup: _verdict(setup, results[setup.label])),
        "Time": list(map(time_ratio, setups)),
        "Speed": against_baseline(lambda setup: setup.speed_verdict),
        **figure_columns(RTFX, FINAL, LATENCY, FIRST_TEXT, REVISIONS),
        **figure_columns(TTFT, WARM_TTFT, DECODE, *TOKEN_TIMES, blank=shorter),
        **figure_columns(MEMORY, CPU),
    }
    return Table(list(columns), list(zip(*columns.values(), strict=True)), indent=0)


def _verdict(setup: ComparedSetup, result: Result) -> str:
    counts = (result.counts.error, "failed"), (result.counts.past_context, "past context")
    return ", ".join([str(setup.verdict), *(f"{count:,} {what}" for count, what in counts if count)])


def _with_interval(figure: Figure, result: Result) -> str:
    interval = interval_of(figure, result)
    return (
        f"{percent(figure.value(result), 1)} ({percent_range(interval, 1)})"
        if interval
        else figure.text(result)
    )
