"""A result in five seconds: what failed, what ran where, how right, how fast, what to distrust."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from omnibench_spec import Accuracy, Finding, Result, Share

from .beyond_words import beyond_words
from .figures import (
    backend_name,
    by_cause,
    counted,
    machine_name,
    model_name,
    number,
    percent,
    percent_range,
    seconds,
    tag_value,
)
from .lengths import length_table
from .lines import Field, Line, Table, Tone, as_text
from .load import load_lines
from .speed import speed_lines
from .streaming import stream_mode

CAVEATS = {
    "asr.librispeech.slice.en.v1": "One speaker and under three minutes prove a set-up. They do not rank close models."
}
VERIFIED = {True: "cold verified", False: "cold NOT verified", None: "cold taken at the host's word"}
_MOST_ROWS = 12


def summary_text(result: Result) -> str:
    return as_text(summary(result))


def summary(result: Result) -> Iterator[Line]:
    for finding in result.findings:
        if finding.code == "failed_samples":
            yield from _finding("Failed", finding, "bad")
            first = next(sample for sample in result.samples if sample.id == finding.sample_ids[0])
            yield Field("", f"{first.id[:80]}: {(first.error or '')[:300]}")
    yield from _identity(result)
    if result.accuracy:
        yield from _accuracy(result.accuracy, result.scoring.normalizer)
    yield from beyond_words(result)
    yield from _languages(result)
    if consensus := result.consensus:
        yield Field(
            "Distance", f"{percent(consensus.distance)} from the model in use, which may itself be wrong"
        )
        yield Field("Agreement", f"{percent(consensus.agreement, 1)} of samples, word for word")
    if answers := result.answers:
        phases = (
            f" (cold {percent(answers.cold, 1)}, warm {percent(answers.warm, 1)})"
            if answers.cold is not None or answers.warm is not None
            else ""
        )
        right = f"{percent(answers.accuracy, 1)} right{_interval(answers.ci95)}"
        counts = (
            f": {answers.right:,} of {answers.total:,}, match {result.scoring.match}" if answers.total else ""
        )
        yield Field("Answers", right + counts + phases)
    yield from _tags(result)
    yield from load_lines(result)
    if result.speed:
        yield from speed_lines(result, result.speed)
    if result.resources and result.resources.peak_memory_mb is not None:
        load = "" if result.resources.load_s is None else f", loaded in {seconds(result.resources.load_s)}"
        yield Field("Memory", f"{number(result.resources.peak_memory_mb, ' MiB')} at the peak{load}")
    if result.resources and result.resources.cpu_s:
        yield Field("CPU time", seconds(result.resources.cpu_s))
    yield from _text_tables(result)
    for finding in result.findings:
        if finding.code != "failed_samples":
            yield from _finding("Check", finding, "warn")
    if caveat := CAVEATS.get(result.identity.task.id):
        yield Field("Note", caveat)


def _finding(label: str, finding: Finding, tone: Tone) -> Iterator[Line]:
    yield Field(label, finding.message, tone)
    if ids := finding.sample_ids:
        yield Field("", ", ".join(name[:80] for name in ids[:3]) + (", …" if len(ids) > 3 else ""))


def _identity(result: Result) -> Iterator[Line]:
    identity = result.identity
    engine = f" on {backend_name(identity.backend)}" if identity.backend else ""
    if result.label:
        yield Field("Label", result.label)
    yield Field("Model", model_name(identity.model) + engine)
    if identity.hardware:
        yield Field("Machine", machine_name(identity.hardware, identity.os))
    audio = "" if identity.dataset.audio_s is None else f", {seconds(identity.dataset.audio_s)} of audio"
    control = ", all cold" if result.run_profile and result.run_profile.all_cold else ""
    control += f", {mode}" if (mode := stream_mode(result)) else ""
    yield Field("Data", f"{identity.task.id}: {counted(identity.dataset.samples, 'sample')}{audio}{control}")


def _interval(ci95: Sequence[float] | None) -> str:
    return f" (95% interval {percent_range(ci95)})" if ci95 else ""


def _share(share: Share, of_what: str) -> str:
    return f"{share.samples:,} of {share.total:,} {of_what}: {percent(share.share)}{_interval(share.ci95)}"


def _accuracy(accuracy: Accuracy, normalizer: str | None) -> Iterator[Line]:
    wer, cer, terms = accuracy.wer, accuracy.cer, accuracy.terms
    if wer.total:
        yield Field("WER", f"{percent(wer.rate)}{_interval(wer.ci95)}, normalizer {normalizer}")
    else:
        yield Field("WER", f"none, since nothing is said in any sample; normalizer {normalizer}")
    kinds = f"{wer.substitutions:,} substituted, {wer.deletions:,} deleted, {wer.insertions:,} inserted"
    yield Field("", f"{counted(wer.errors, 'error')} in {counted(wer.total, 'word')}: {kinds}")
    if accuracy.causes and accuracy.causes.other < wer.errors:
        yield Field("Causes", by_cause(accuracy.causes, "{:,}"))
    if runaway := accuracy.runaway:
        if runaway.samples and wer.total:
            capped = f"{percent(wer.capped_rate)}{_interval(wer.capped_ci95)}"
            yield Field("Capped WER", f"{capped}, with each sample's errors capped at its words plus 10")
        yield Field("Runaway", _share(runaway, "outputs"), "warn" if runaway.samples else None)
    if accuracy.truncated and accuracy.truncated.samples:
        yield Field("Truncated", _share(accuracy.truncated, "outputs"), "warn")
    if silence := accuracy.silence:
        yield Field(
            "Silence", _share(silence, "silent samples have words"), "warn" if silence.samples else None
        )
    yield Field(
        "CER", f"{percent(cer.rate)}, {counted(cer.errors, 'error')} in {counted(cer.total, 'character')}"
    )
    if terms and not terms.total:
        yield Field("Terms", f"none occurs in the references; {terms.invented:,} invented")
    elif terms:
        survived = f"{terms.survived:,} of {terms.total:,}"
        yield Field(
            "Terms", f"{percent(terms.accuracy)} survived ({survived}), precision {percent(terms.precision)}"
        )
        if terms.missed:
            yield Field(
                "", "most missed: " + ", ".join(f"{t.term[:40]} ({t.missed})" for t in terms.missed[:5])
            )


def _languages(result: Result) -> Iterator[Line]:
    if own := Counter(filter(None, map(attrgetter("language"), result.samples))):
        own[result.scoring.language] += len(result.samples) - own.total()
        listed = ", ".join(f"{language} {count:,}" for language, count in (+own).most_common(_MOST_ROWS))
        yield Field("Languages", f"samples in {listed}{', …' if len(+own) > _MOST_ROWS else ''}")


def _tags(result: Result) -> Iterator[Line]:
    for tag, group in groupby(result.breakdowns.tags or (), attrgetter("tag")):
        rows = sorted(group, key=lambda row: -(row.rate or 0))
        figure = "WER" if result.accuracy else "share of wrong answers" if result.answers else "distance"
        yield Field("By tag", f"{tag[:40]}, highest {figure} first")
        for row in rows[:_MOST_ROWS]:
            counts = f"{row.errors:,} of {counted(row.total, 'word')} in {counted(row.samples, 'sample')}"
            if result.answers:
                counts = f"{row.errors:,} of {row.total:,} wrong"
            yield Field("", f"{tag_value(row.value)}: {percent(row.rate)}{_interval(row.ci95)}, {counts}")
        if rows[_MOST_ROWS:]:
            yield Field("", f"and {len(rows) - _MOST_ROWS:,} more, which --json gives")


def _text_tables(result: Result) -> Iterator[Line]:
    if cache := result.cache:
        times = f"first token cold {seconds(cache.cold_ttft_s)}, warm {seconds(cache.warm_ttft_s)}"
        gain = (
            "no speed-up to report"
            if cache.ttft_speedup is None
            else f"{number(cache.ttft_speedup, 'x')} speed-up"
        )
        hits = "" if cache.hit_rate is None else f", hit rate {percent(cache.hit_rate, 0)}"
        yield Field("Cache", f"{gain}: {times}; {VERIFIED[cache.cold_verified]}{hits}")
        groups = [
            (
                row.prefix_group[:40],
                seconds(row.cold_ttft_s),
                seconds(row.warm_ttft_s),
                number(row.ttft_speedup, "x"),
            )
            for row in result.breakdowns.prefix_group
        ]
        if len(groups) <= _MOST_ROWS:
            yield Table(("group", "cold", "warm", "speed-up"), groups)
    elif len(result.breakdowns.prompt_length) > 1:
        yield length_table(result.breakdowns.prompt_length)
