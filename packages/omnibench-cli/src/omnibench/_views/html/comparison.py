"""The part of a report that sets results against each other."""

from collections.abc import Iterator, Sequence

import msgspec
from markupsafe import Markup

from omnibench_scorer import comparable_groups, diff, pareto_front, unshared_conditions
from omnibench_spec import ComparedSetup, Comparison, InputError, ParityReport, Result

from ..comparison import compared_figures, time_ratio
from ..figures import run_name
from ..parity import divergence_pieces, parity_figures, parting_place, setup_changes
from ..speed import cuts_prompts
from ..standings import (
    ANSWERS,
    CPU,
    DECODE,
    DISTANCE,
    FINAL,
    LATENCY,
    RTFX,
    WARM_TTFT,
    WER,
    Figure,
    first_shared,
    interval_of,
    measured,
)
from ..word_changes import Piece
from .charts import Mark, trade_off_chart
from .entries import Entry

_MOST_DIVERGENCES = 8
_SPEEDS = (RTFX, WARM_TTFT, DECODE, FINAL, LATENCY)
_AXES = {
    WER: "Word error rate (lower is better)",
    DISTANCE: "Distance from the model in use",
    ANSWERS: "Answers right (higher is better)",
    RTFX: "Times real time (higher is faster)",
    WARM_TTFT: "Warm time to first token (lower is faster)",
    DECODE: "Decode tokens a second (higher is faster)",
    FINAL: "Median wait for the final text (lower is faster)",
    LATENCY: "Median latency (lower is faster)",
}


class Parity(msgspec.Struct, frozen=True, kw_only=True):
    """`divergences` holds an id, a place and the words, if allowed. Without a `report`, `reason` is why not."""

    baseline: Entry
    candidate: Entry
    reason: str
    report: ParityReport | None = None
    fields: Sequence[tuple[str, str]] = ()
    changes: Sequence[str] = ()
    divergences: Sequence[tuple[str, str, Sequence[Piece]]] = ()


class Group(msgspec.Struct, frozen=True, kw_only=True):
    """Comparable results. `leaders` holds the best in quality and in speed; `front` holds entries' numbers."""

    entries: Sequence[Entry]
    figures: Sequence[Figure]
    leaders: Sequence[tuple[str, Figure, Sequence[Entry]]]
    front: Sequence[int]
    chart: Markup | None
    parities: dict[int, Parity]
    setups: dict[int, ComparedSetup] = {}


def group_entries(entries: Sequence[Entry], comparison: Comparison | None) -> list[Group]:
    """With a `comparison`, the entries are its finished set-ups in their order."""
    parities = {parity.candidate.number: parity for parity in _parities(entries, comparison)}
    if comparison:
        return [_group_in_turns(entries, comparison, parities)]
    return [_group(members, parities) for members in comparable_groups(entries, lambda entry: entry.result)]


def _group(entries: Sequence[Entry], parities: dict[int, Parity]) -> Group:
    figures = [figure for figure in measured([entry.result for entry in entries]) if figure is not CPU]
    # One that cuts prompts has met other prompts.
    ranked = [entry for entry in entries if entry.can_rank and not cuts_prompts(entry.result)]
    rivals = [entry.result for entry in ranked] if ranked[1:] else []
    quality = first_shared(rivals)
    # Times that came with text pairs may be from any two machines.
    speed = first_shared(rivals, _SPEEDS) if entries[0].result.identity.hardware else None
    front, chart = [], None
    if quality and speed:
        places = pareto_front([(speed.cost(entry.result), quality.cost(entry.result)) for entry in ranked])
        front = [ranked[place].number for place in places]
        marks = [_mark(entry, speed, quality) for entry in ranked]
        chart = trade_off_chart(marks, places, (_AXES[speed], _AXES[quality]), _unit(speed))
    titles = {WER: "Lowest WER", DISTANCE: "Closest to the model in use", ANSWERS: "Most answers right"}
    return Group(
        entries=entries,
        figures=figures,
        leaders=[(titles.get(f, "Fastest"), f, _best(ranked, f)) for f in (quality, speed) if f],
        front=front,
        chart=chart,
        parities={entry.number: parities[entry.number] for entry in entries if entry.number in parities},
    )


def _group_in_turns(entries: Sequence[Entry], comparison: Comparison, parities: dict[int, Parity]) -> Group:
    setups = dict(
        zip((e.number for e in entries), (s for s in comparison.setups if s.failure is None), strict=True)
    )
    timed = [entry for entry in entries if setups[entry.number].speed.ratio is not None]
    front = sorted(
        (number for number in setups if setups[number].pareto), key=lambda n: setups[n].speed.ratio or 0
    )
    chart = None
    if timed[1:] and (quality := first_shared([entry.result for entry in timed])):
        marks = [_mark_in_turns(entry, setups[entry.number], quality) for entry in timed]
        places = [[mark.number for mark in marks].index(number) for number in front]
        chart = trade_off_chart(
            marks, places, ("Time over the baseline's (lower is faster)", _AXES[quality]), "x"
        )
    return Group(
        entries=entries,
        figures=compared_figures([entry.result for entry in entries]),
        leaders=[],
        front=front,
        chart=chart,
        parities=parities,
        setups=setups,
    )


def _mark_in_turns(entry: Entry, setup: ComparedSetup, quality: Figure) -> Mark:
    return Mark(
        number=entry.number,
        x=setup.speed.ratio or 0,
        x_interval=setup.speed.ci95,
        y=quality.value(entry.result) or 0,
        interval=interval_of(quality, entry.result),
        tip=f"{setup.label}: {quality.text(entry.result)}, {time_ratio(setup)}",
    )


def _best(entries: Sequence[Entry], figure: Figure) -> list[Entry]:
    least = min(figure.cost(entry.result) for entry in entries)
    return [entry for entry in entries if figure.cost(entry.result) == least]


def _unit(speed: Figure) -> str:
    return "x" if speed is RTFX else "" if speed is DECODE else " s"


def _mark(entry: Entry, speed: Figure, quality: Figure) -> Mark:
    result = entry.result
    return Mark(
        number=entry.number,
        x=speed.value(result) or 0,
        y=quality.value(result) or 0,
        interval=interval_of(quality, result),
        tip=f"{run_name(result.label, result.identity.model)}: {quality.text(result)}, {speed.text(result)}",
    )


def _parities(entries: Sequence[Entry], comparison: Comparison | None) -> Iterator[Parity]:
    """Each result against the first finished one that it compares with, on whatever hardware.

    One that differs from a baseline only in how it was scored is set against that, to say why it does not compare.
    """
    baselines: list[Entry] = []
    for entry in sorted(entries, key=lambda entry: not entry.result.complete):
        unshared = [(unshared_conditions(baseline.result, entry.result), baseline) for baseline in baselines]
        near = [pair for pair in unshared if all(field.startswith("scoring.") for field in pair[0])]
        if near:
            yield _parity(min(near, key=lambda pair: len(pair[0]))[1], entry, comparison)
        if all(fields for fields, _ in near):
            baselines.append(entry)


def _parity(baseline: Entry, candidate: Entry, comparison: Comparison | None) -> Parity:
    old, new, words = baseline.result, candidate.result, baseline.words and candidate.words
    try:
        report = diff(old, new) if comparison is None else _diff_as_compared(old, new, comparison)
    except InputError as refusal:
        return Parity(baseline=baseline, candidate=candidate, reason=str(refusal))
    return Parity(
        baseline=baseline,
        candidate=candidate,
        reason=report.reason,
        report=report,
        fields=list(parity_figures(report)),
        changes=list(setup_changes(report, words=words)),
        divergences=_divergences(report, old, words),
    )


def _diff_as_compared(old: Result, new: Result, comparison: Comparison) -> ParityReport:
    """Without the ratios of single runs, as the comparison has better ones."""
    limits = comparison.limits
    report = diff(old, new, margin=limits.margin, max_distance=limits.max_distance, ignore=limits.ignore)
    return msgspec.structs.replace(report, speed=[])


def _divergences(report: ParityReport, old: Result, words: bool) -> list[tuple[str, str, Sequence[Piece]]]:
    return [
        (divergence.id, parting_place(divergence, old), divergence_pieces(divergence, old) if words else ())
        for divergence in report.divergences[:_MOST_DIVERGENCES]
    ]
