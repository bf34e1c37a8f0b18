"""A parity report for people: the verdict, the figures behind it, and the words that differ."""

import unicodedata
from collections.abc import Iterator, Sequence

from omnibench_scorer import GATE_TITLES, align_outputs
from omnibench_spec import Divergence, Gate, ParityReport, Result

from .figures import by_cause, counted, number, percent, points, seconds, tag_value
from .formats import markdown, markdown_table
from .standings import setting_text
from .word_changes import Piece, word_changes

_CONTEXT_WORDS = 3
_CONTEXT_CHARS = 30
_PARTED_CHARS = 40
_MOST_CHANGES = 4
_MOST_GROUPS = 12
_OUTCOMES = {"worse": ", worse", "unsure": ", perhaps worse", "level": "", "better": ", better"}
_SPEED_NOTES = {"gap": " (each sample's longest, as 100 ms or more)"}

NOISE_UNMEASURED = (
    "Single runs do not measure the machine's noise. For a verdict on speed, use `omnibench compare`."
)


def parity_fields(report: ParityReport, *, words: bool = True) -> Iterator[tuple[str, str]]:
    """The two sides, where their set-ups differ, and the figures, as labelled lines of raw text."""
    for label, side in (("Baseline", report.baseline), ("Candidate", report.candidate)):
        quality = "" if side.wer is None else f", WER {percent(side.wer)}, CER {percent(side.cer)}"
        failed = f", {side.failed:,} failed" if side.failed else ""
        yield label, (side.label or side.model) + quality + failed
    for place, line in enumerate(setup_changes(report, words=words)):
        yield "" if place else "Differs in", line
    yield from parity_figures(report)


def setup_changes(report: ParityReport, *, words: bool) -> Iterator[str]:
    """Where the identities differ, as raw text. Without `words`, text in decode settings is left out."""
    for difference in report.identity_differences:
        if difference.path != "model.id" or report.baseline.label or report.candidate.label:
            shown = words or not difference.path.startswith("run_profile.decode")
            path = difference.path if shown else ".".join(difference.path.split(".")[:3])
            values = (setting_text(v, words=shown)[:60] for v in (difference.baseline, difference.candidate))
            yield f"{path}: {' → '.join(values)}"


def parity_figures(report: ParityReport) -> Iterator[tuple[str, str]]:
    """The figures as labelled lines of raw text."""
    if common := report.common:
        rest = f"{common.changed:,} changed, {common.baseline_only:,} only in the baseline"
        rest += f", {common.candidate_only:,} only in the candidate"
        yield "Common", f"{counted(common.shared, 'sample')} compared. Left out: {rest}"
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
    if (delta := report.wer_delta) and delta.value is not None:
        yield "WER change", _change(delta.value, delta.ci95)
    if report.causes_delta and (causes := by_cause(report.causes_delta, "{:+,}")):
        yield "By cause", causes
    yield from _tag_changes(report)
    if report.answers_delta:
        yield "Answers", _change(report.answers_delta.value, report.answers_delta.ci95)
    for place, change in enumerate(
        c for c in report.quality or () if c.baseline or c.candidate or "." not in c.figure
    ):
        outcome = _OUTCOMES[change.outcome] + (" (not gated)" if change.ignored else "")
        values = f"{percent(change.baseline)} → {percent(change.candidate)}"
        yield "" if place else "Quality", f"{GATE_TITLES[change.figure]}: {values}{outcome}"
    for place, entry in enumerate(report.speed):
        times = f"mean {seconds(entry.baseline_s)} → {seconds(entry.candidate_s)}"
        ratio = (
            f"{number(entry.slowdown, 'x')} the time, {times}" if entry.samples else "not measured on both"
        )
        yield "" if place else "Speed", f"{entry.figure}: {ratio}{_SPEED_NOTES.get(entry.figure, '')}"
    if report.speed:
        yield "", NOISE_UNMEASURED
    figures = {change.figure for change in report.quality or ()}
    for gate in report.gates:
        if gate.passed:
            continue
        if gate.value is None:
            found = "not measured"
        elif gate.name in figures:
            found = "worse beyond chance"
        else:
            found = f"{gate.value:.4g} against a limit of {gate.limit:g}"
        yield "Gate", f"{gate.name} fails: {found} ({gate_title(gate)})"


def gate_title(gate: Gate) -> str:
    return GATE_TITLES.get(gate.name) or GATE_TITLES[gate.name.partition(".")[0]]


def _tag_changes(report: ParityReport) -> Iterator[tuple[str, str]]:
    groups = sorted(report.tags or (), key=lambda group: (not group.worse, -(group.delta or 0)))
    for place, group in enumerate(groups[:_MOST_GROUPS]):
        rates = f"{percent(group.baseline)} → {percent(group.candidate)}, {_change(group.delta, group.ci95)}"
        outcome = ", worse beyond chance" if group.worse else ""
        yield "" if place else "By tag", f"{group.tag[:40]} {tag_value(group.value)}: {rates}{outcome}"
    if groups[_MOST_GROUPS:]:
        yield "", f"and {len(groups) - _MOST_GROUPS:,} more groups"


def _change(value: float | None, ci95: Sequence[float] | None) -> str:
    interval = f" (95% interval {' to '.join(map(points, ci95))})" if ci95 else ""
    return f"{points(value)} points{interval}"


def verdict_name(report: ParityReport) -> str:
    return f"better, {report.verdict}" if report.better else report.verdict


def divergence_pieces(divergence: Divergence, baseline: Result) -> list[Piece]:
    """The differing words in context."""
    old, new = divergence.baseline, divergence.candidate
    if old is None or new is None:
        side = "either side" if old == new else "the baseline" if old is None else "the candidate"
        return [("same", f"no output from {side}")]
    if baseline.scoring.normalizer is None:
        return _parting(divergence, old, new)
    if old == new:
        return [("same", "the same words, divided otherwise among the speakers")]
    return word_changes(
        align_outputs(baseline, old, new, divergence.id), context=_CONTEXT_WORDS, most=_MOST_CHANGES
    )


def parting_place(divergence: Divergence, baseline: Result) -> str:
    """Where two outputs first part, without any of their words."""
    if divergence.position is None:
        return "no output"
    if divergence.baseline == divergence.candidate:
        return "in its speakers"
    unit = "character" if baseline.scoring.normalizer is None else "word"
    phases = " against ".join(filter(None, (divergence.baseline_phase, divergence.candidate_phase)))
    return f"at {unit} {divergence.position}" + (f", {phases}" if phases else "")


def _parting(divergence: Divergence, old: str, new: str) -> list[Piece]:
    at = divergence.position or 0
    old, new = (unicodedata.normalize("NFC", text) for text in (old, new))
    shared = ("…" if at > _CONTEXT_CHARS else "") + old[max(0, at - _CONTEXT_CHARS) : at]
    rests = [(kind, _shortened(text[at:])) for kind, text in (("old", old), ("new", new)) if text[at:]]
    return [("same", shared), *rests]


def _shortened(text: str) -> str:
    return text if len(text) <= _PARTED_CHARS else text[:_PARTED_CHARS] + "…"


def divergence_line(divergence: Divergence, baseline: Result) -> list[Piece]:
    pieces = divergence_pieces(divergence, baseline)
    if baseline.scoring.normalizer is None and divergence.position is not None:
        return [("same", f"({parting_place(divergence, baseline)}) "), *pieces]
    return pieces


def parity_markdown(report: ParityReport, baseline: Result, most: int, *, words: bool) -> str:
    """A comment for a pull request. Without `words`, it says only where outputs part."""
    fields = parity_fields(report, words=words)
    blocks = [
        f"### omnibench diff: {'PASSED' if report.passed else 'FAILED'} (`{verdict_name(report)}`)",
        markdown(report.reason),
        markdown_table(
            ("Task", markdown(baseline.identity.task.id)),
            ((label, markdown(text, 300)) for label, text in fields),
        ),
    ]
    if shown := report.divergences[:most]:
        tags = {"same": "{}", "old": "<del>{}</del>", "new": "<ins>{}</ins>"}
        rows = [
            (
                markdown(divergence.id, 80),
                "".join(
                    tags[kind].format(markdown(text, 200))
                    for kind, text in divergence_line(divergence, baseline)
                )
                if words
                else parting_place(divergence, baseline),
            )
            for divergence in shown
        ]
        key = (
            ", as <del>baseline</del> <ins>candidate</ins>" if words else ". The words of takes are left out"
        )
        blocks += [
            f"{len(shown)} of {len(report.divergences):,} differences, worst first{key}:",
            markdown_table(("Sample", "Difference"), rows),
        ]
    return "\n\n".join(blocks) + "\n"
