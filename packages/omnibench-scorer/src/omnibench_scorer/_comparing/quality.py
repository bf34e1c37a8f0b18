"""The quality figures beside WER: how each changed, and whether it is worse beyond chance."""

from collections.abc import Callable, Collection, Sequence
from operator import attrgetter, itemgetter
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from omnibench_spec import Edits, Gate, InputError, QualityChange, Result, ScoredSample, TermCounts

from .._metrics.mishaps import (
    ran_away,
    ran_away_within_words,
    spoke_in_silence,
    suffers,
    suspects,
    was_cut_short,
)
from .._metrics.speakers import speaker_counts
from .._metrics.streaming import revisions
from .._statistics import paired_score, ratio

# Shared among the figures that moved. It is under the promised 5%, as the test is approximate on a few samples.
FALSE_ALARMS = 0.04
LARGE_FALL = 0.05

_Counts: TypeAlias = tuple[int, int]
"""How many things went wrong in a sample, and how many could have."""


class _Figure(Struct, frozen=True):
    """A pooled share. With `counts_right`, it is shown as the share that went right.

    `usual` is given for a mishap: it is the counts of every sample that is not among the suspects.
    `stands_in` says that a result's counts are only stand-ins, which give no share and show no gain.
    """

    applies: Callable[[Result], object]
    count: Callable[[ScoredSample], _Counts]
    counts_right: bool = False
    usual: _Counts | None = None
    stands_in: Callable[[Result], bool] = lambda result: False


def _has_terms(result: Result) -> object:
    return result.accuracy and result.accuracy.terms


def _terms_missed(sample: ScoredSample) -> _Counts:
    return (sample.terms.total - sample.terms.survived, sample.terms.total) if sample.terms else (0, 0)


def _terms_invented(sample: ScoredSample) -> _Counts:
    return (sample.terms.invented, sample.terms.invented + sample.terms.survived) if sample.terms else (0, 0)


def _words_in_silence(sample: ScoredSample) -> _Counts:
    return suffers(sample, spoke_in_silence), sample.edits is not None and not sample.edits.words


def _wrong_answer(sample: ScoredSample) -> _Counts:
    return sample.answered is False, sample.answered is not None


def _share_with(mishap: Callable[[Edits], bool]) -> _Figure:
    return _Figure(lambda result: result.accuracy, lambda sample: (suffers(sample, mishap), 1), usual=(0, 1))


def _writing(name: str) -> _Figure:
    """Punctuation or casing, which a result and its samples hold under the same name."""
    own = attrgetter(name)

    def count(sample: ScoredSample) -> _Counts:
        return (counts.errors, counts.total) if (counts := own(sample)) else (0, 0)

    return _Figure(
        lambda result: any(map(own, result.samples)),
        count,
        stands_in=lambda result: not own(result.accuracy),
    )


def _cpwer(result: Result) -> float | None:
    block = result.accuracy and result.accuracy.speaker_attributed
    return block.rate if block else None


_FIGURES = {
    "terms": _Figure(_has_terms, _terms_missed, counts_right=True),
    "terms.precision": _Figure(_has_terms, _terms_invented, counts_right=True),
    "runaway": _share_with(ran_away),
    "runaway.within_words": _share_with(ran_away_within_words),
    "truncated": _share_with(was_cut_short),
    "silence": _Figure(lambda result: result.accuracy, _words_in_silence, usual=(0, 0)),
    "punctuation": _writing("punctuation"),
    "casing": _writing("casing"),
    "speaker_attributed": _Figure(
        lambda result: _cpwer(result) is not None, lambda s: speaker_counts(s.speakers)
    ),
    "revisions": _Figure(
        lambda result: result.streaming and result.streaming.revision_rate is not None, revisions
    ),
    "answers": _Figure(lambda result: result.answers, _wrong_answer, counts_right=True),
}
GATES = (*(name for name in _FIGURES if "." not in name), "groups")


class _Measured(Struct, frozen=True, kw_only=True):
    """The shares that went wrong. `score` is in standard errors, above 0 for worse, and None if nothing moved."""

    before: float
    after: float
    score: float | None


def check_gate_names(names: Collection[str]) -> None:
    if unknown := set(names) - {*_FIGURES, *GATES}:
        raise InputError(f"--ignore has no gate {min(unknown)!r}. Choose among: {', '.join(GATES)}.")


def quality_changes(
    baseline: Result, candidate: Result, speakers: Sequence[str | None], ignore: Collection[str]
) -> tuple[list[QualityChange], list[Gate]]:
    """Each figure that both sides have, and a gate for each that is not ignored. `terms` covers `terms.precision`."""
    from statistics import NormalDist

    sides = [(side, suspects(side.samples)) for side in (baseline, candidate)]
    measured = {
        name: found
        for name, figure in _FIGURES.items()
        if figure.applies(baseline)
        and figure.applies(candidate)
        and (found := _measure(_counts(name, *sides[0]), _counts(name, *sides[1]), speakers))
    }
    moved = sum(each.score is not None for each in measured.values())
    limit = round(NormalDist().inv_cdf(1 - FALSE_ALARMS / max(moved, 1)), 6)
    changes, gates = [], []
    for name, each in measured.items():
        ignored = name in ignore or name.partition(".")[0] in ignore
        figure, outcome = _FIGURES[name], _outcome(each, limit)
        before, after = (
            None if figure.stands_in(side) else 1 - share if figure.counts_right else share
            for side, share in ((baseline, each.before), (candidate, each.after))
        )
        if outcome == "better" and None in (before, after):
            outcome = "level"
        changes.append(
            QualityChange(figure=name, baseline=before, candidate=after, outcome=outcome, ignored=ignored)
        )
        if not ignored:
            gates.append(
                Gate(name=name, value=max(0.0, each.score or 0.0), limit=limit, passed=outcome != "worse")
            )
    if _cpwer(baseline) is not None and _cpwer(candidate) is None:  # it no longer says who speaks
        name = "speaker_attributed"
        changes.append(
            QualityChange(
                figure=name,
                baseline=_cpwer(baseline),
                candidate=None,
                outcome="worse",
                ignored=name in ignore,
            )
        )
        if name not in ignore:
            gates.append(Gate(name=name, value=None, limit=limit, passed=False))
    return changes, gates


def _measure(old: list[_Counts], new: list[_Counts], speakers: Sequence[str | None]) -> _Measured | None:
    old_wrong, old_total, new_wrong, new_total = (
        sum(map(itemgetter(part), side)) for side in (old, new) for part in (0, 1)
    )
    before, after = ratio(old_wrong, old_total), ratio(new_wrong, new_total)
    if before is None or after is None:
        return None
    if old == new:
        return _Measured(before=before, after=after, score=None)
    # Where the totals differ between the sides, each sample's count is taken against what its total would lead to.
    pooled = (old_wrong + new_wrong) / (old_total + new_total)
    differences = [
        wrong - was_wrong - pooled * (total - had)
        for (was_wrong, had), (wrong, total) in zip(old, new, strict=True)
    ]
    return _Measured(before=before, after=after, score=paired_score(differences, speakers))


def _counts(name: str, result: Result, doubtful: dict[int, ScoredSample]) -> list[_Counts]:
    figure = _FIGURES[name]
    if figure.usual:
        counts = [figure.usual] * len(result.samples)
        for place, sample in doubtful.items():
            counts[place] = figure.count(sample)
        return counts
    counts = list(map(figure.count, result.samples))
    terms = result.accuracy and result.accuracy.terms
    if name.startswith("terms") and terms and result.accuracy and result.accuracy.causes is None:
        # The first release kept only the sums. As one unit they can show a large fall, but never beyond chance.
        sums = TermCounts(total=terms.total, survived=terms.survived, invented=terms.invented)
        counts[0] = figure.count(replace(result.samples[0], terms=sums))
    return counts


def _outcome(measured: _Measured, limit: float) -> Literal["worse", "unsure", "level", "better"]:
    score, rise = measured.score or 0.0, measured.after - measured.before
    if abs(score) > limit:
        return "worse" if score > 0 else "better"
    return "unsure" if round(rise, 9) > LARGE_FALL * max(measured.before, 1) else "level"
