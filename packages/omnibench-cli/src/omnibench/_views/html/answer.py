"""The sentences that open a report: what to pick, and where the errors come from."""

from collections.abc import Iterator, Sequence

from omnibench_scorer import GATE_TITLES, diff, error_sources, reverse_diff, tie_breakers
from omnibench_spec import Comparison, ParityReport, Result

from ..comparison import conclusions
from ..figures import counted, run_name
from ..parity import gate_title
from ..standings import ANSWERS, DISTANCE, WER, Figure, first_shared, measured
from .comparison import Group
from .entries import Entry

_LEADS = {
    WER: "the lowest WER",
    DISTANCE: "the least distance from the model in use",
    ANSWERS: "the most right answers",
}


def answer(group: Group, comparison: Comparison | None) -> str:
    ranked = [entry for entry in group.entries if entry.can_rank]
    quality = first_shared([entry.result for entry in ranked])
    names = _names(group.entries)
    if quality:
        ranked.sort(key=lambda entry: (quality.cost(entry.result), tie_breakers(entry.result)))
    sentences: list[str] = []
    if comparison:
        sentences += [f"Pick {field.text}" for field in conclusions(comparison) if field.label == "Pick"]
        ranked[1:] = sorted(ranked[1:], key=lambda entry: entry.result.label != comparison.pick)
    elif len(ranked) > 1:
        sentences.append(_choice(ranked, quality, names, group))
    elif ranked:
        sentences.append(_figures(ranked[0], names))
    else:
        sentences.append("No run has finished with an output, so there is nothing to pick.")
    if quality is WER:
        sentences += _sources(ranked, names)
    return " ".join(sentences)


def _names(entries: Sequence[Entry]) -> dict[int, str]:
    """Results of one name are told apart by their numbers."""
    names = {
        entry.number: run_name(entry.result.label, entry.result.identity.model)[:120] for entry in entries
    }
    every = list(names.values())
    return {n: f"{name} (result {n})" if every.count(name) > 1 else name for n, name in names.items()}


def _figures(entry: Entry, names: dict[int, str]) -> str:
    figures = ", ".join(f"{f.title} {f.text(entry.result)}" for f in measured([entry.result])[:3])
    return f"{names[entry.number]}, over {counted(entry.result.counts.samples, 'sample')}: {figures}."


def _choice(ranked: Sequence[Entry], quality: Figure | None, names: dict[int, str], group: Group) -> str:
    """Single runs settle nothing about speed, so only quality can pick."""
    best, *others = ranked
    reports = [_report(other, best, group) for other in others]
    for_speed = "Use `omnibench compare` to pick by speed."
    if all(report.verdict == "identical" for report in reports):
        return f"{'Both' if len(others) == 1 else 'All'} give the same outputs. {for_speed}"
    if quality is None:
        return f"The outputs differ, and there are no references to say which are better. {for_speed}"
    name = names[best.number]
    unbeaten = [(other, report) for other, report in zip(others, reports, strict=True) if not report.better]
    rival, report = unbeaten[0] if unbeaten else (others[0], reports[0])
    lead = f"{_LEADS[quality]}, {quality.text(best.result)} against {quality.text(rival.result)} for {names[rival.number]}"
    if quality is DISTANCE:
        return f"{name} has {lead}."
    if flaws := [gate_title(gate) for gate in report.gates if not gate.passed]:
        return f"There is no clear pick: {name} has {lead}, but fails the gate on {' and '.join(flaws)}."
    if not unbeaten and quality.value(best.result) == quality.value(rival.result):
        gains = [GATE_TITLES[each.figure] for each in report.quality or () if each.outcome == "better"]
        return f"Pick {name} for quality: it ties with {names[rival.number]} in WER, and is better in {' and '.join(gains)}."
    if unbeaten:
        return f"There is no clear pick: {name} has {lead}, but these samples cannot tell that from chance."
    return f"Pick {name} for quality: it has {lead}, and the gap is beyond chance."


def _report(baseline: Entry, candidate: Entry, group: Group) -> ParityReport:
    """The page has already compared each result with the first."""
    for parity in group.parities.values():
        if parity.report and parity.baseline is baseline and parity.candidate is candidate:
            return parity.report
        if parity.report and parity.baseline is candidate and parity.candidate is baseline:
            return reverse_diff(parity.report, candidate.result, baseline.result)
    return diff(baseline.result, candidate.result)


def _sources(ranked: Sequence[Entry], names: dict[int, str]) -> Iterator[str]:
    """Of the best one's errors, or of those that the next makes beyond them."""
    best, rival = ranked[0], ranked[:2][-1]
    if rival is best:
        if sources := error_sources(best.result):
            yield f"It makes {counted(_errors(best.result), 'error')}: {_listed(sources, ',')}."
    elif more := _errors(rival.result) - _errors(best.result):
        sources = error_sources(rival.result, best.result)
        gap = f"{counted(more, 'more error')} than {names[best.number]}"
        yield f"{names[rival.number]} makes {gap}: {_listed(sources, '+,')}."


def _errors(result: Result) -> int:
    return result.accuracy.wer.errors if result.accuracy else 0


def _listed(sources: Sequence[tuple[str, int]], form: str) -> str:
    return ", ".join(f"{title} {count:{form}}" for title, count in sources)
