"""A parity report for people: the verdict, the figures behind it, and the words that differ."""

import itertools
import unicodedata
from collections.abc import Iterator

import click
import msgspec

from omnibench_scorer import align_outputs
from omnibench_spec import Divergence, ParityReport, Result

from .._figures import UNKNOWN, number, percent, points, seconds
from .._terminal import echo_field, plain

_CONTEXT_WORDS = 3
_CONTEXT_CHARS = 30
_MOST_CHANGES = 4


def parity_fields(report: ParityReport, baseline: Result, candidate: Result) -> Iterator[tuple[str, str]]:
    """The figures as labelled lines of raw text."""
    for label, result in (("Baseline", baseline), ("Candidate", candidate)):
        quality = f", WER {percent(result.accuracy.wer.rate)}" if result.accuracy else ""
        failed = f", {result.counts.error:,} failed" if result.counts.error else ""
        yield label, result.identity.model.id + quality + failed
    for place, difference in enumerate(d for d in report.identity_differences if d.path != "model.id"):
        values = (
            msgspec.json.encode(value).decode()[:60] for value in (difference.baseline, difference.candidate)
        )
        yield "" if place else "Differs in", f"{difference.path}: {' → '.join(values)}"
    outputs = report.outputs
    judged = (
        ""
        if outputs.better is None
        else f", {outputs.better:,} better, {outputs.worse:,} worse, {outputs.level:,} level"
    )
    yield (
        "Outputs",
        f"{outputs.identical:,} of {outputs.total:,} identical{judged}; {percent(outputs.distance)} of words apart",
    )
    if delta := report.wer_delta:
        interval = f" (95% interval {' to '.join(map(points, delta.ci95))})" if delta.ci95 else ""
        yield "WER change", f"{points(delta.value)} points{interval}"
    for place, entry in enumerate(report.speed):
        interval = f" ({' to '.join(map(number, entry.ci95))})" if entry.ci95 else ""
        times = f"{seconds(entry.baseline_s)} → {seconds(entry.candidate_s)}"
        ratio = (
            f"{number(entry.slowdown, 'x')} the time{interval}, {times}"
            if entry.samples
            else "not measured on both"
        )
        yield "" if place else "Speed", f"{entry.figure}: {ratio}"
    for gate in report.gates:
        if not gate.passed:
            value = UNKNOWN if gate.value is None else f"{gate.value:.4g}"
            yield "Gate", f"{gate.name} fails: {value} against a limit of {gate.limit:g}"


def divergence_pieces(divergence: Divergence, baseline: Result) -> list[tuple[str, str]]:
    """The differing words in context, as (kind, raw text), where kind is `same`, `old` or `new`."""
    old, new = divergence.baseline, divergence.candidate
    if old is None or new is None:
        failed = "both" if old == new else "the baseline" if old is None else "the candidate"
        return [("same", f"{failed} failed")]
    if baseline.scoring.normalizer is None:
        return _parting(divergence, old, new)
    pieces, changes = [], 0
    runs = [
        list(run)
        for _, run in itertools.groupby(align_outputs(baseline, old, new), lambda w: w.kind == "equal")
    ]
    for place, run in enumerate(runs):
        before, after = ([word for w in run if (word := getattr(w, side))] for side in ("ref", "hyp"))
        if run[0].kind == "equal":
            head = before[:_CONTEXT_WORDS] if place else []
            tail = before[-_CONTEXT_WORDS:] if place < len(runs) - 1 else []
            pieces.append(
                ("same", " ".join(before if len(before) <= len(head + tail) else [*head, "…", *tail]))
            )
        elif (changes := changes + 1) > _MOST_CHANGES:
            return [*pieces, ("same", "…")]
        else:
            pieces += [(kind, " ".join(words)) for kind, words in (("old", before), ("new", after)) if words]
    return pieces


def _parting(divergence: Divergence, old: str, new: str) -> list[tuple[str, str]]:

    at = divergence.position or 0
    old, new = (unicodedata.normalize("NFC", text) for text in (old, new))
    phases = [divergence.baseline_phase, divergence.candidate_phase]
    where = f"at character {at}" + (f", {' against '.join(filter(None, phases))}" if any(phases) else "")
    shared = ("…" if at > _CONTEXT_CHARS else "") + old[max(0, at - _CONTEXT_CHARS) : at]
    return [("same", f"({where}) {shared}"), ("old", old[at : at + 40]), ("new", new[at : at + 40])]


def echo_parity(report: ParityReport, baseline: Result, candidate: Result, most: int) -> None:
    outcome, colour = ("PASSED", "green") if report.passed else ("FAILED", "red")
    echo_field(outcome, f"{report.verdict}: {report.reason}", colour)
    for label, text in parity_fields(report, baseline, candidate):
        echo_field(label, text, "red" if label == "Gate" else None)
    styles = {"same": ("{}", None), "old": ("[-{}-]", "red"), "new": ("{{+{}+}}", "green")}
    shown = report.divergences[:most]
    if shown:
        click.secho(
            f"\n{len(shown)} of {len(report.divergences):,} differences, as [-baseline-] {{+candidate+}}:",
            dim=True,
        )
    for divergence in shown:
        pieces = (
            click.style(styles[kind][0].format(plain(text, 200)), fg=styles[kind][1])
            for kind, text in divergence_pieces(divergence, baseline)
        )
        click.echo(f"  {click.style(plain(divergence.id, 80), bold=True)}  {' '.join(pieces)}")
