"""Comparing set-ups that took turns on one machine, and picking one."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from omnibench_spec import (
    SCHEMA_VERSION,
    AgainstBest,
    ComparedSetup,
    Comparison,
    Limits,
    ParityReport,
    Result,
    SetupFinding,
    TimeRatio,
)

from .._metrics.answers import count_answers
from .._metrics.cache import reused_prefix
from .._metrics.cut_prompts import cut_in
from .diff import diff
from .ranking import pareto_front, tie_breakers
from .rounds import Turn, time_ratios
from .speed_ratios import UNSTEADY

PASSES_BY_LOOK = (1, 2, 4)
"""How many passes over the dataset have been made at each look at an interval that straddles `max_slowdown`."""

_NO_SPEED = TimeRatio(figure="latency", ratio=None, ci95=None, rounds=0)
_MESSAGES = {
    "setup_failed": "A set-up dropped out. Fix the cause, then add --resume --retry-errors.",
    "cold_unverified": (
        "The server met each prompt more than once, and did not show that its cache was empty, so there is no verdict "
        "on speed. Give each set-up a fresh server, or have the server report its cached tokens."
    ),
    "prompt_truncated": (
        "An engine cut prompts short, so its set-up has no verdict on speed and cannot be the pick. "
        "Give it a longer context."
    ),
    "too_few_rounds": "A verdict on speed needs two rounds or more, and so at least two samples or prefix groups.",
    "server_not_restarted": (
        "Servers are not restarted between rounds, so the interval does not cover how their speed varies from one "
        "start to the next."
    ),
}


class SetupRuns(Struct, frozen=True, kw_only=True):
    """A set-up's complete results by `repeat`, or its `failure`. Set-ups on one server have the same `server`."""

    label: str
    folder: str
    results: Mapping[int, Result] = {}
    failure: str | None = None
    server: str | None = None


def compare(
    setups: Sequence[SetupRuns],
    turns: Sequence[Turn],
    *,
    limits: Limits,
    one_at_a_time: bool = False,
) -> Comparison:
    """The first set-up that finished is the baseline."""
    finished = [setup for setup in setups if setup.failure is None]
    baseline = next(iter(finished), None)
    best = min(
        finished, key=lambda s: (_quality_cost(s.results[0]), tie_breakers(s.results[0])), default=None
    )
    unverified = [setup.label for setup in finished if _cold_is_unverified(setup, setups)]
    cutting = [s.label for s in finished if any(cut_in(s.results[0], other.results[0]) for other in finished)]
    looks = 1 if limits.max_slowdown is None else len(PASSES_BY_LOOK)

    def against(other: SetupRuns, setup: SetupRuns) -> ParityReport | None:
        if other is setup:
            return None
        return diff(
            other.results[0],
            setup.results[0],
            margin=limits.margin,
            max_distance=limits.max_distance,
            ignore=limits.ignore,
        )

    rows = []
    for setup in setups:
        if setup.failure is not None or baseline is None or best is None:
            rows.append(_dropped_out(setup))
            continue
        speeds = time_ratios((baseline.folder, baseline.results), (setup.folder, setup.results), turns, looks)
        parity = against(baseline, setup)
        row = _row(setup, speeds, parity, parity if best is baseline else against(best, setup))
        if baseline.label in unverified or setup.label in (*unverified, *cutting):
            row = replace(row, speed_verdict=None)
        rows.append(
            row if setup is baseline or limits.max_slowdown is None else _held_to(row, limits.max_slowdown)
        )
    costs = {setup.label: _quality_cost(setup.results[0]) for setup in finished}
    timed = [
        row
        for row in rows
        if row.speed.ratio is not None
        and row.label not in cutting
        and not {row.label, baseline and baseline.label} & {*unverified}
    ]
    front = {
        timed[place].label
        for place in pareto_front([(row.speed.ratio or 0, costs[row.label]) for row in timed])
    }
    good = [row for row in timed if row.against_best and row.against_best.passed]
    return Comparison(
        schema_version=SCHEMA_VERSION,
        baseline=baseline.label if baseline else None,
        most_accurate=best.label if best else None,
        pick=min(good, key=lambda row: row.speed.ratio or 0).label if good else None,
        limits=limits,
        passed=all(row.passed for row in rows),
        one_at_a_time=one_at_a_time,
        setups=[replace(row, pareto=row.label in front) for row in rows],
        findings=list(_findings(rows, finished, unverified, cutting)),
    )


def unsettled(comparison: Comparison, least_rounds: int) -> list[str]:
    """The labels of the set-ups that more rounds would settle."""
    limit, labels = comparison.limits.max_slowdown, []
    unverified = {label for f in comparison.findings if f.code == "cold_unverified" for label in f.labels}
    cutting = {label for f in comparison.findings if f.code == "prompt_truncated" for label in f.labels}
    for row in comparison.setups:
        if (
            row.failure is not None
            or row.label in cutting
            or row.label == comparison.baseline
            or {row.label, comparison.baseline} & unverified
        ):
            continue
        intervals = [
            speed.ci95 or [0, math.inf] for speed in (row.speed, *row.other_speeds) if speed.ratio is not None
        ]
        is_open = (
            limit is not None
            and any(high > limit for _, high in intervals)
            and all(low <= limit for low, _ in intervals)
        )
        if is_open or row.speed.rounds < least_rounds:
            labels.append(row.label)
    return labels


def _quality_cost(result: Result) -> float:
    """Less is better. Distance from the model in use is not a figure of quality."""
    if result.accuracy:
        return result.accuracy.wer.errors
    return -count_answers(result.samples)[0]  # not the share, which a short context would flatter


def _cold_is_unverified(setup: SetupRuns, setups: Sequence[SetupRuns]) -> bool:
    """Whether its server has met each prompt before, and does not show that it had forgotten."""
    shared = any(other is not setup and other.server == setup.server for other in setups)
    if setup.server is None or setup.results[0].identity.task.modality != "textgen":
        return False
    return any(
        sample.text is not None and sample.phase != "warm" and reused_prefix(sample) is not False
        for repeat, result in setup.results.items()
        if shared or repeat
        for sample in result.samples
    )


def _dropped_out(setup: SetupRuns) -> ComparedSetup:
    return ComparedSetup(
        label=setup.label,
        folder=setup.folder,
        identity_sha256=None,
        failure=setup.failure,
        speed=_NO_SPEED,
        other_speeds=[],
        speed_verdict=None,
        verdict=None,
        reason=setup.failure or "",
        passed=False,
        against_best=None,
        pareto=False,
    )


def _row(
    setup: SetupRuns, speeds: list[TimeRatio], parity: ParityReport | None, to_best: ParityReport | None
) -> ComparedSetup:
    """A report is None where the set-up would be compared with itself."""
    if parity is None:
        speeds = [replace(speed, ci95=[1.0, 1.0] if speed.ratio else None) for speed in speeds]
    delta = to_best.wer_delta if to_best and to_best.verdict == "inconclusive" else None
    return ComparedSetup(
        label=setup.label,
        folder=setup.folder,
        identity_sha256=setup.results[0].identity_sha256,
        failure=None,
        speed=speeds[0],
        other_speeds=speeds[1:],
        speed_verdict=_speed_verdict(speeds[0].ci95),
        verdict=parity.verdict if parity else "identical",
        reason=parity.reason if parity else "It is the baseline.",
        passed=parity.passed if parity else True,
        against_best=AgainstBest(
            verdict=to_best.verdict if to_best else "identical",
            passed=to_best.passed if to_best else True,
            samples_needed=delta.samples_needed if delta else None,
        ),
        pareto=False,
    )


def _speed_verdict(ci95: Sequence[float] | None) -> Literal["faster", "slower", "level"] | None:
    if ci95 is None:
        return None
    return "faster" if ci95[1] < 1 else "slower" if ci95[0] > 1 else "level"


def _may_be_chance(speed: TimeRatio) -> bool:
    return speed.figure in UNSTEADY and speed.ci95 is not None and speed.ci95[0] <= 1


def _held_to(row: ComparedSetup, limit: float) -> ComparedSetup:
    """Once no more rounds are added, the ratio itself decides. One that could not be measured fails."""
    faults = [
        f"Its {speed.figure} takes {speed.ratio:.3g} times as long, over the limit of {limit:g}."
        if speed.ratio is not None
        else f"Its {speed.figure} was not measured on both sides."
        for speed in (row.speed, *row.other_speeds)
        if speed.ratio is None or (speed.ratio > limit and not _may_be_chance(speed))
    ]
    if row.speed_verdict is None:
        faults = ["Its speed has no verdict, so it cannot be held to --max-slowdown."]
    return replace(row, passed=False, reason=" ".join([*faults, row.reason])) if faults else row


def _findings(
    rows: Sequence[ComparedSetup], finished: Sequence[SetupRuns], unverified: list[str], cutting: list[str]
) -> Iterator[SetupFinding]:
    concerned = {
        "setup_failed": [row.label for row in rows if row.failure is not None],
        "cold_unverified": unverified,
        "prompt_truncated": cutting,
        "too_few_rounds": [row.label for row in rows if row.failure is None and row.speed.ci95 is None],
        "server_not_restarted": [setup.label for setup in finished if setup.server is not None],
    }
    return (
        SetupFinding(code=code, message=_MESSAGES[code], labels=labels)
        for code, labels in concerned.items()
        if labels
    )
