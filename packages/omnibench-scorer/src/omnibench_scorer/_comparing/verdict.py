"""The verdict on a candidate's outputs, and the sentence that gives its reason."""

import math
from collections.abc import Sequence
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import asdict, replace

from omnibench_spec import CausesDelta, Outputs, QualityChange

from .._statistics import ratio

Name: TypeAlias = Literal["identical", "within_margin", "regressed", "inconclusive", "diverged"]

GATE_TITLES = {
    "terms": "term accuracy",
    "terms.precision": "term precision",
    "runaway": "runaway outputs",
    "runaway.within_words": "outputs that run away within a word",
    "truncated": "truncated outputs",
    "silence": "words in silence",
    "punctuation": "punctuation errors",
    "casing": "casing errors",
    "speaker_attributed": "cpWER",
    "revisions": "revised words",
    "answers": "right answers",
    "answers_lost": "lost answers",
    "groups": "groups of samples that regressed",
    "new_failures": "failed samples",
    "past_context": "prompts past the model's context",
    "prompt_truncated": "prompts that were cut",
    "answer_cut_off": "outputs that ran out of tokens on both sides",
    "max_distance": "the share of words that differ",
    "max_slowdown": "the ratio of times",
    "slowed_baseline": "a baseline that its machine slowed down",
}
"""What each gate judges, by its name. A gate on speed is under its name up to the dot."""
CAUSE_TITLES = {
    "failed": GATE_TITLES["new_failures"],
    "runaway": GATE_TITLES["runaway"],
    "truncated": GATE_TITLES["truncated"],
    "silence": GATE_TITLES["silence"],
    "numbers": "numbers",
    "terms": "terms",
}


class Verdict(Struct, frozen=True):
    name: Name
    reason: str
    better: bool = False


class Loss(Struct, frozen=True, kw_only=True):
    """How much worse the candidate is in the figure that decides, as a fraction, and the most that is harmless."""

    figure: Literal["wer", "answers"]
    value: float
    ci95: Sequence[float] | None
    margin: float
    samples: int

    def samples_needed(self) -> int | None:
        """About how many would settle an open question. The interval narrows with the root of their number."""
        if not (self.ci95 and self.ci95[0] <= 0 and self.ci95[1] > self.margin):
            return None
        shrink = ratio(self.ci95[1] - self.value, max(self.margin - self.value, self.value))
        if shrink is None or shrink >= 10**4:
            return None
        exact = math.ceil(self.samples * shrink**2)
        two_digits: int = 10 ** max(len(str(exact)) - 2, 0)
        return math.ceil(exact / two_digits) * two_digits


def decide(
    outputs: Outputs,
    loss: Loss | None,
    changes: Sequence[QualityChange],
    causes: CausesDelta | None,
    *,
    same_words: bool,
) -> Verdict:
    """A gated figure that is worse overrules a verdict that would pass, and so does one that may be.

    `same_words` says that the outputs differ at most in punctuation, case and speakers.
    """
    gated = [change for change in changes if not change.ignored]
    worse, unsure = (
        [change for change in gated if change.outcome == outcome] for outcome in ("worse", "unsure")
    )
    if outputs.identical == outputs.total and not (worse or unsure or (loss and loss.value)):
        return Verdict("identical", "Every output matches.")
    if same_words and not (loss and loss.value):
        verdict = _by_writing(outputs, changes)
    else:
        verdict = _by_margin(loss) if loss else _without_margin(outputs, changes)
    if verdict.name in ("regressed", "inconclusive") and causes:
        verdict = replace(verdict, reason=verdict.reason + _main_cause(causes))
    also = f" {verdict.reason}" if verdict.name == "regressed" else ""
    if worse:
        return Verdict("regressed", f"The candidate is worse beyond chance in {_listed(worse)}.{also}")
    if unsure:
        doubt = f"The candidate looks worse in {_listed(unsure)}, on too few samples to be sure."
        return (
            Verdict("regressed", f"{verdict.reason} {doubt}")
            if also
            else Verdict("inconclusive", f"{doubt} Add samples.")
        )
    return verdict


def _by_margin(loss: Loss) -> Verdict:
    if loss.figure == "wer":
        points, gain, fall = "WER points", "makes fewer errors", "makes more errors"
    else:
        points, gain, fall = "points of right answers", "has more right answers", "has fewer right answers"
    margin = f"the margin of {loss.margin * 100:g} {points}"
    if loss.ci95 and loss.ci95[1] < 0:
        return Verdict(
            "within_margin",
            f"The candidate is better: it {gain} than the baseline, beyond chance.",
            better=True,
        )
    if loss.ci95 and loss.ci95[1] <= loss.margin:
        return Verdict("within_margin", f"The candidate is no worse than the baseline by more than {margin}.")
    if loss.ci95 and loss.ci95[0] > 0:
        return Verdict("regressed", f"The candidate {fall} than the baseline, beyond chance.")
    needed = loss.samples_needed()
    advice = f"About {needed:,} samples would settle it." if needed else "Add samples."
    return Verdict(
        "inconclusive", f"These samples cannot show whether the candidate is within {margin}. {advice}"
    )


def _by_writing(outputs: Outputs, changes: Sequence[QualityChange]) -> Verdict:
    differing = f"{outputs.total - outputs.identical:,} of {outputs.total:,} outputs differ"
    gain = _gain(changes)
    reason = f"The words match. {differing} in punctuation, case or speakers. {gain}"
    return Verdict("within_margin", reason.strip(), better=bool(gain))


def _gain(changes: Sequence[QualityChange]) -> str:
    gains = [change for change in changes if change.outcome == "better"]
    return f"The candidate is better beyond chance in {_listed(gains)}." if gains else ""


def _without_margin(outputs: Outputs, changes: Sequence[QualityChange]) -> Verdict:
    gain = _gain(changes)
    if any(change.figure == "silence" for change in changes):
        level = "Nothing is said in any sample, and the candidate is not shown to invent words more often."
        return Verdict("within_margin", gain or level, better=bool(gain))
    differing = f"{outputs.total - outputs.identical:,} of {outputs.total:,} outputs differ"
    if changes:
        return Verdict(
            "diverged",
            f"{differing}. {gain or 'With --margin, their answers would decide.'}",
            better=bool(gain),
        )
    return Verdict("diverged", f"{differing}, with no known words to judge by.")


def _listed(changes: Sequence[QualityChange]) -> str:
    return " and ".join(f"{GATE_TITLES[change.figure]} ({_movement(change)})" for change in changes)


def _movement(change: QualityChange) -> str:
    if change.baseline is not None and change.candidate is not None:
        return f"{change.baseline:.1%} to {change.candidate:.1%}"
    if change.figure == "speaker_attributed":
        return f"{change.baseline:.1%} to no speakers named"
    return f"it writes fewer {'capitals' if change.figure == 'casing' else 'marks'} than the baseline"


def _main_cause(causes: CausesDelta) -> str:
    rises: dict[str, int] = asdict(causes)
    cause, total = max(rises, key=rises.__getitem__), sum(rises.values())
    if cause not in CAUSE_TITLES or not 0 < total < 2 * rises[cause]:
        return ""
    return f" The rise of {total:,} errors comes mostly from {CAUSE_TITLES[cause]} ({rises[cause]:+,})."
