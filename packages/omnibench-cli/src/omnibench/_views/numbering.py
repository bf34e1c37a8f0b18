"""Numbers in place of the names in a user's own data: ids, speakers and tags are often people's names."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from msgspec.structs import replace

from omnibench_corpus import TASKS
from omnibench_spec import Comparison, Result, ScoredSample

from .standings import is_personal

Rename: TypeAlias = Callable[[str, Any], Any]
"""Takes what a name is of, such as `speaker`, and the name or None."""


def numbered(
    results: Sequence[Result], comparison: Comparison | None
) -> tuple[list[Result], Comparison | None]:
    """A name has one number in all of them. Numbers sort as their names do, so no figure changes."""
    names: defaultdict[str, set[str]] = defaultdict(set)
    for result in filter(_has_own_names, results):
        _renamed(result, lambda kind, name: names[kind].add(name) if name else None)
    numbers = {
        (kind, name): f"{kind} {number:0{len(str(len(found)))}}"
        for kind, found in names.items()
        if kind != "language"
        for number, name in enumerate(sorted(found), 1)
    }

    def rename(kind: str, name: Any) -> Any:
        return numbers.get((kind, name), name)

    def reworded(reason: str) -> str:
        """A reason quotes the groups in which a set-up is worse."""
        for (kind, name), number in numbers.items():
            reason = reason.replace(f"{kind[:40]} is {name[:40]!r}", f"{kind[:40]} is {number!r}")
        return reason

    if comparison:
        comparison = replace(
            comparison, setups=[replace(s, reason=reworded(s.reason)) for s in comparison.setups]
        )
    return [_renamed(result, rename) if _has_own_names(result) else result for result in results], comparison


def _has_own_names(result: Result) -> bool:
    ready = tuple(task.partition("<")[0] for task in TASKS)
    return is_personal(result) or not result.identity.task.id.startswith(ready)


def _renamed(result: Result, rename: Rename) -> Result:
    rows = result.breakdowns
    return replace(
        result,
        samples=[_renamed_sample(sample, rename) for sample in result.samples],
        findings=[
            replace(finding, sample_ids=[rename("sample", name) for name in finding.sample_ids])
            for finding in result.findings
        ],
        breakdowns=replace(
            rows,
            speaker=[replace(row, speaker=rename("speaker", row.speaker)) for row in rows.speaker],
            prefix_group=[
                replace(row, prefix_group=rename("group", row.prefix_group)) for row in rows.prefix_group
            ],
            tags=rows.tags and [replace(row, value=rename(row.tag, row.value)) for row in rows.tags],
        ),
    )


def _renamed_sample(sample: ScoredSample, rename: Rename) -> ScoredSample:
    speakers = sample.speakers
    if speakers:
        mapping = [
            replace(
                match, reference=rename("speaker", match.reference), output=rename("speaker", match.output)
            )
            for match in speakers.mapping
        ]
        speakers = replace(speakers, mapping=mapping)
    return replace(
        sample,
        id=rename("sample", sample.id),
        speaker=rename("speaker", sample.speaker),
        prefix_group=rename("group", sample.prefix_group),
        tags=sample.tags and {tag: rename(tag, value) for tag, value in sample.tags.items()},
        speakers=speakers,
    )
