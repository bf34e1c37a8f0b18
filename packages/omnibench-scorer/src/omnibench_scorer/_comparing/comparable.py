"""The one definition of which results can be compared."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from msgspec.structs import asdict

from omnibench_spec import InputError, Load, Result

from .._metrics.reasoning import answer_text

T = TypeVar("T")

_WHAT_DIFFERS = {
    "task.language": "languages",
    "task": "tasks",
    "dataset": "datasets",
    "scoring.normalizer": "normalizers",
    "scoring.match": "ways to match answers",
    "scoring.references_sha256": "references or terms",
    "scoring.terms": "rules for terms",
}


def _conditions(result: Result) -> dict[str, object]:
    """All that two results must share for their quality to be compared, by the name of its field."""
    identity, scoring = result.identity, result.scoring
    return {
        "task.language": identity.task.language,
        **{f"task.{name}": value for name, value in asdict(identity.task).items()},
        **{f"dataset.{name}": value for name, value in asdict(identity.dataset).items()},
        "scoring.normalizer": scoring.normalizer,
        "scoring.references_sha256": scoring.references_sha256,
        "scoring.match": _answer_matching(result),
        "scoring.terms": _term_matching(result),
    }


def _term_matching(result: Result) -> str | None:
    """The first release, which gave no `causes`, looked for terms in the raw text alone."""
    accuracy = result.accuracy
    return None if not (accuracy and accuracy.terms) else "raw or normalized" if accuracy.causes else "raw"


def _answer_matching(result: Result) -> str | None:
    """The first release, which recorded no way, looked for answers in inline reasoning too."""
    if not result.answers or result.scoring.match:
        return result.scoring.match
    reasons = any(answer_text(s.text) != s.text.strip() for s in result.samples if s.text)
    return "contains, even in reasoning" if reasons else "contains"


def unshared_conditions(one: Result, other: Result) -> list[str]:
    """The fields that keep two results from being compared. Empty when they can be."""
    theirs = _conditions(other)
    return [field for field, value in _conditions(one).items() if value != theirs[field]]


def comparable_groups(items: Iterable[T], result_of: Callable[[T], Result]) -> list[list[T]]:
    """Groups that compare in quality and, being from one kind of machine and load, in speed. In order of appearance."""
    groups: dict[object, list[T]] = {}
    for item in items:
        result = result_of(item)
        groups.setdefault(
            (*_conditions(result).values(), result.identity.hardware, load_of(result)), []
        ).append(item)
    return list(groups.values())


def load_of(result: Result) -> Load | None:
    """Speeds compare only under the same load."""
    return result.run_profile.load if result.run_profile else None


def refuse_unfinished(baseline: Result, candidate: Result) -> None:
    for name, result in (("baseline", baseline), ("candidate", candidate)):
        if not result.complete:
            raise InputError(
                f"The {name} is the result of an unfinished run. Resume the run, and score it again."
            )


def refuse_incomparable(baseline: Result, candidate: Result) -> None:
    """Raise unless the two can be compared sample by sample. The message names the first field that differs."""
    refuse_unfinished(baseline, candidate)
    if not baseline.counts.ok:
        raise InputError(
            "Every sample of the baseline failed, so there is nothing to compare with. Run it again."
        )
    for field in unshared_conditions(baseline, candidate)[:1]:
        what = _WHAT_DIFFERS.get(field) or _WHAT_DIFFERS[field.partition(".")[0]]
        ours, theirs = (
            str(_conditions(side)[field])[: 12 if field.endswith("sha256") else None]
            for side in (baseline, candidate)
        )
        other_samples = field == "task.id" or field.startswith("dataset.")
        raise InputError(
            f"The two results have different {what}: {field} is {ours} against {theirs}. Run and score both the same "
            f"way{', or compare the samples that they share with --common' if other_samples else ''}."
        )
    shapes = [
        (side.accuracy is None, [sample.id for sample in side.samples]) for side in (baseline, candidate)
    ]
    if shapes[0] != shapes[1]:
        raise InputError("One of the results does not hold the samples of its dataset. Score it again.")
