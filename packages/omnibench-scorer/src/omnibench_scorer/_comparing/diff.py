"""The parity report: does a candidate give the same output as its baseline, and is it good enough?"""

import math
from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import asdict, replace

from omnibench_spec import (
    SCHEMA_VERSION,
    AnswersDelta,
    CausesDelta,
    Gate,
    InputError,
    Outputs,
    ParityReport,
    PathOrBytes,
    Result,
    Side,
    SpeedRatio,
    WerDelta,
    read_result,
)

from .._metrics.answers import count_answers, is_past_context
from .._metrics.cut_prompts import cut_in
from .._metrics.edits import word_edits
from .._statistics import difference_interval, ratio
from .common import ScoredWith, narrow
from .comparable import load_of, refuse_incomparable, unshared_conditions
from .differences import identity_differences
from .divergences import compare_outputs
from .quality import check_gate_names, quality_changes
from .reasoned_outputs import count_unseen, in_one_form
from .speed_ratios import ratios_by_chance, speed_ratios
from .stand_ins import with_stand_ins
from .tag_changes import count_regressed, tag_changes, worse_groups
from .verdict import Loss, Verdict, decide

WER_MARGIN = 0.5
_SLOWING = {"machine_busy": "busy", "thermal_throttling": "too hot"}


def diff(
    baseline: Result | PathOrBytes,
    candidate: Result | PathOrBytes,
    *,
    margin: float | None = None,
    max_distance: float | None = None,
    max_slowdown: float | None = None,
    ignore: Collection[str] = (),
    common: tuple[ScoredWith | None, ScoredWith | None] | None = None,
) -> ParityReport:
    """Compare two results of one task and dataset.

    `margin` is in points: of WER, where it is 0.5 unless given, or of right answers, which then decide.
    `max_distance` is a fraction of the baseline's words, and `max_slowdown` is the candidate's time over the
    baseline's. `ignore` names gates to turn off. Given what each was scored with as `common`, the results may be of
    two datasets, and are compared on the samples that those share.
    """
    ignore = {ignore} if isinstance(ignore, str) else set(ignore)
    check_limits(margin=margin, max_distance=max_distance, max_slowdown=max_slowdown, ignore=ignore)
    old, new = given = [
        side if isinstance(side, Result) else read_result(side) for side in (baseline, candidate)
    ]
    shared = None
    if common and unshared_conditions(old, new):
        old, new, shared = narrow(old, new, common)
    refuse_incomparable(old, new)
    old, new = with_stand_ins(old, new), with_stand_ins(new, old)
    outputs, divergences = compare_outputs(*in_one_form(old, new))
    return replace(
        _judged(old, new, outputs, margin, max_distance, max_slowdown, frozenset(ignore)),
        identity_differences=identity_differences(*((side.identity, side.run_profile) for side in given)),
        common=shared,
        divergences=divergences,
    )


def reverse_diff(report: ParityReport, baseline: Result, candidate: Result) -> ParityReport:
    """The default verdict on `baseline` against `candidate`, given the `report` of their `diff`.

    It is quick, as no outputs are compared again. So it lists no differences, and has no distance but 0.
    """
    known = report.outputs
    outputs = replace(
        known, better=known.worse, worse=known.better, distance=None if known.distance else known.distance
    )
    return _judged(with_stand_ins(candidate, baseline), with_stand_ins(baseline, candidate), outputs)


def _judged(
    old: Result,
    new: Result,
    outputs: Outputs,
    margin: float | None = None,
    max_distance: float | None = None,
    max_slowdown: float | None = None,
    ignore: frozenset[str] = frozenset(),
) -> ParityReport:
    speakers = [b.speaker or a.speaker for b, a in zip(old.samples, new.samples, strict=True)]
    differing = outputs.total - outputs.identical
    judged = _within_both_contexts(old, new)
    causes, answers = _causes_delta(old, new), _answers_delta(*judged)
    wer_margin = (WER_MARGIN if margin is None else margin) / 100
    loss = _wer_loss(old, new, speakers, wer_margin) if old.accuracy else None
    if answers and margin is not None and "answers" not in ignore:
        loss = _answers_loss(answers, margin / 100, count_answers(judged[0].samples)[1])
        ignore |= {"answers"}
    changes, quality_gates = quality_changes(*judged, speakers, ignore)
    same_words = bool(old.accuracy) and outputs.distance == 0 and outputs.level == differing
    same_words &= not (old.counts.error or new.counts.error)
    verdict = decide(outputs, loss, changes, causes, same_words=same_words)
    unseen = count_unseen(*in_one_form(old, new))
    if verdict.name == "identical" and unseen > outputs.total // 2:
        verdict = Verdict("inconclusive", "There is too little text to compare.")
    same_load = load_of(old) == load_of(new)
    speed = speed_ratios(old, new) if same_load else []

    lost = [a for b, a in zip(old.samples, new.samples, strict=True) if a.text is None and b.text is not None]
    refused = sum(map(is_past_context, lost))
    limits = [_gate("new_failures", len(lost) - refused, 0)]
    if refused:
        limits.append(_gate("past_context", refused, 0))
    cut_before, cut = cut_in(old, new), cut_in(new, old)
    if newly_cut := cut - cut_before:
        limits.append(_gate("prompt_truncated", len(newly_cut), 0))
    if unseen:
        limits.append(_gate("answer_cut_off", unseen, outputs.total // 2))
    tags = tag_changes(old, new, speakers)
    if tags and "groups" not in ignore:
        limits.append(_gate("groups", count_regressed(tags, wer_margin), 0))
    if max_distance is not None:
        limits.append(_gate("max_distance", outputs.distance, max_distance))
    if max_slowdown is not None:
        limits += _speed_gates(speed, max_slowdown, ratios_by_chance(old, new))
        if _slowed_by(old):  # any candidate may look fast beside it
            limits.append(_gate("slowed_baseline", 1, 0))
    by_distance = verdict.name == "diverged" and max_distance is not None
    if by_distance and answers and "answers" not in ignore:
        limits.append(_gate("answers_lost", max((outputs.worse or 0) - (outputs.better or 0), 0), 0))
    failing = [gate.name for gate in limits if not gate.passed]
    passed = (verdict.name in ("identical", "within_margin") or by_distance) and not failing
    reason = verdict.reason
    if verdict.name == "diverged" and not by_distance:
        reason += " --max-distance sets how far they may differ."
    if verdict.name == "identical" and _punctuation_is_unjudged(old, new):
        reason += " Some are written differently, but no punctuated references are at hand to judge by."
    if failing:
        reason += f" It fails the {'gates' if failing[1:] else 'gate'} {', '.join(failing)}."
    if cut or cut_before:
        counts = (("the baseline", len(cut_before)), ("the candidate", len(cut)))
        sides = " and ".join(f"{count:,} of {side}'s" for side, count in counts if count)
        reason += f" Prompts that were cut short are left out of speed: {sides}."
    if unseen:
        reason += f" In {unseen:,} samples both ran out of tokens before any text. Raise --max-tokens."
    if max_slowdown is not None:
        reason += _slowed_sides(old, new, failing)
    if not same_load:
        reason += " The two ran under different loads, so their speeds are not compared."
    if verdict.name != "regressed":
        reason += worse_groups(tags)
    wer_delta = None
    if old.accuracy:
        needed = loss.samples_needed() if loss and differing and not same_words else None
        interval = list(loss.ci95) if loss and loss.ci95 else None
        wer_delta = WerDelta(
            value=loss.value if loss else None, ci95=interval, margin=wer_margin, samples_needed=needed
        )
    return ParityReport(
        schema_version=SCHEMA_VERSION,
        baseline=_side(old),
        candidate=_side(new),
        verdict=verdict.name,
        reason=reason,
        passed=passed,
        better=passed and verdict.better,
        gates=limits + quality_gates,
        identity_differences=[],
        common=None,
        outputs=outputs,
        wer_delta=wer_delta,
        causes_delta=causes,
        answers_delta=answers,
        quality=changes,
        speed=speed,
        divergences=[],
        tags=tags,
    )


def check_limits(
    *, margin: float | None, max_distance: float | None, max_slowdown: float | None, ignore: Collection[str]
) -> None:
    """Raise unless `diff` can take these."""
    for name, limit in (("margin", margin), ("max-distance", max_distance), ("max-slowdown", max_slowdown)):
        if limit is not None and not (isinstance(limit, int | float) and 0 <= limit < math.inf):
            raise InputError(f"--{name} is {limit!r}. Give a number from 0 up.")
    check_gate_names(ignore)


def _punctuation_is_unjudged(old: Result, new: Result) -> bool:
    if not (old.accuracy and new.accuracy) or old.accuracy.punctuation or new.accuracy.punctuation:
        return False
    return any(before.text != after.text for before, after in zip(old.samples, new.samples, strict=True))


def _slowed_by(result: Result) -> str | None:
    return next((_SLOWING[finding.code] for finding in result.findings if finding.code in _SLOWING), None)


def _slowed_sides(old: Result, new: Result, failing: Collection[str]) -> str:
    """A sentence to follow a failed gate on speed, or nothing. A candidate that passes though slowed has passed."""
    if state := _slowed_by(old):
        doubt = f"{state} while the baseline ran, so its times cannot show that the candidate is fast enough"
    elif (state := _slowed_by(new)) and any(name.startswith("max_slowdown") for name in failing):
        doubt = f"{state} while the candidate ran, which may be why it is slow"
    else:
        return ""
    return f" The machine was {doubt}. Run it again on a quiet machine, or use `omnibench compare`."


def _side(result: Result) -> Side:
    accuracy = result.accuracy
    return Side(
        model=result.identity.model.id,
        label=result.label,
        identity_sha256=result.identity_sha256,
        wer=accuracy.wer.rate if accuracy else None,
        cer=accuracy.cer.rate if accuracy else None,
        failed=result.counts.error,
    )


def _wer_loss(old: Result, new: Result, speakers: Sequence[str | None], margin: float) -> Loss | None:
    """None where nothing is said in any sample."""
    before, after = ([sample.edits for sample in result.samples if sample.edits] for result in (old, new))
    differences = [word_edits(a) - word_edits(b) for b, a in zip(before, after, strict=True)]
    words = [edits.words for edits in before]
    if (value := ratio(sum(differences), sum(words))) is None:
        return None
    interval = difference_interval(differences, words, speakers)
    return Loss(figure="wer", value=value, ci95=interval, margin=margin, samples=len(words))


def _within_both_contexts(old: Result, new: Result) -> tuple[Result, Result]:
    """Both, with no answer marked for a prompt that either refused as too long."""

    def masked(result: Result, other: Result) -> Result:
        if not other.counts.past_context:
            return result
        pairs = zip(result.samples, other.samples, strict=True)
        return replace(
            result, samples=[replace(a, answered=None) if b.answered is None else a for a, b in pairs]
        )

    return masked(old, new), masked(new, old)


def _answers_delta(old: Result, new: Result) -> AnswersDelta | None:
    pairs = zip(old.samples, new.samples, strict=True)
    gains = [bool(a.answered) - b.answered for b, a in pairs if b.answered is not None]
    if not gains:
        return None
    interval = difference_interval(gains, [1] * len(gains), [None] * len(gains))
    return AnswersDelta(
        value=sum(gains) / len(gains), ci95=interval and [max(interval[0], -1.0), min(interval[1], 1.0)]
    )


def _answers_loss(delta: AnswersDelta, margin: float, samples: int) -> Loss:
    interval = delta.ci95 and [-delta.ci95[1], -delta.ci95[0]]
    return Loss(figure="answers", value=-(delta.value or 0), ci95=interval, margin=margin, samples=samples)


def _causes_delta(old: Result, new: Result) -> CausesDelta | None:
    before, after = (result.accuracy and result.accuracy.causes for result in (old, new))
    if not (before and after):
        return None
    return CausesDelta(**{cause: getattr(after, cause) - count for cause, count in asdict(before).items()})


def _speed_gates(speed: list[SpeedRatio], limit: float, by_chance: Mapping[str, float]) -> list[Gate]:
    slowdowns = {entry.figure: entry.slowdown for entry in speed} or {"latency": None}
    return [
        _gate(f"max_slowdown.{figure}", value, max(limit, by_chance.get(figure, 0)))
        for figure, value in slowdowns.items()
    ]


def _gate(name: str, value: float | None, limit: float) -> Gate:
    value = None if value is None else float(value)
    return Gate(name=name, value=value, limit=float(limit), passed=value is not None and value <= limit)
