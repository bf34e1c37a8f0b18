"""Counting the word and character edits between a reference and an output."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from rapidfuzz.distance import Levenshtein

from omnibench_spec import ConsensusReference, Edits, InputError, References, TruthReference

from .._normalizers import Normalizer, make_normalizer
from .._statistics import ratio
from .batches import Batch, batches

Operations: TypeAlias = list[tuple[str, int, int]]
"""An alignment's errors: `replace`, `delete` or `insert`, and the place on each side."""

OnWords: TypeAlias = Callable[[Sequence[str], Sequence[str], Sequence[str]], None]
"""Is given each pair's words in turn: the reference's, the output's, and the output's after `respace`."""

OnErrors: TypeAlias = Callable[[Edits, Sequence[str], Sequence[str], Operations], None]
"""Is then given the edits of an output that has errors, both sides' words and their alignment."""


_ALWAYS_SCORED_CHARS = 400_000
"""More than is said in the longest clip. Past it, length times character edits may be at most its square."""


def word_edits(edits: Edits) -> int:
    return edits.substitutions + edits.deletions + edits.insertions


def count_edits(
    references: Sequence[str],
    outputs: Sequence[str | None],
    normalizer: Normalizer,
    on_words: OnWords | None = None,
    on_errors: OnErrors | None = None,
    on_batch: Callable[[Batch], None] | None = None,
) -> list[Edits]:
    """The edits of each pair. An output of None counts as wholly deleted.

    This loop is where bulk scoring spends its time, hence the local names and the shortcuts.
    """
    characters, align, distance = normalizer.characters, normalizer.align, Levenshtein.distance
    counted: list[Edits] = []
    for batch in batches(references, outputs):
        sides = batch.sides(normalizer.words_of_each(batch))
        for expected, as_spaced, output in zip(*sides, outputs[batch.span], strict=True):
            found, spelled, total = as_spaced, characters(expected), len(expected)
            errors = substitutions = surplus = character_edits = 0
            if found != expected:
                found, alignment = align(expected, found)
                operations: Operations = alignment.as_list()  # type: ignore[assignment]  # the stub has five fields
                errors, surplus = len(operations), len(found) - total
                for operation in operations:
                    if operation[0] == "replace":
                        substitutions += 1
                character_edits = distance(spelled, characters(found), score_hint=7 * errors // 2)
            insertions = (errors - substitutions + surplus) // 2
            edits = Edits(
                rate=errors / total if total else None,
                words=total,
                substitutions=substitutions,
                deletions=insertions - surplus,
                insertions=insertions,
                characters=len(spelled),
                character_edits=character_edits,
            )
            counted.append(edits)
            if on_words:
                on_words(expected, as_spaced, found)
            if errors and on_errors and output is not None:
                on_errors(edits, expected, found, operations)
        if on_batch:
            on_batch(batch)
    return counted


def refuse_long_and_unlike(
    ids: Sequence[str], references: Sequence[str], outputs: Sequence[str | None], normalizer: Normalizer
) -> None:
    """An exact count costs length times errors, so two unrelated texts of a million characters would take a minute."""
    if max(map(len, references), default=0) <= _ALWAYS_SCORED_CHARS:
        return
    for name, reference, output in zip(ids, references, outputs, strict=True):
        if output and (length := min(len(reference), len(output))) > _ALWAYS_SCORED_CHARS:
            most = _ALWAYS_SCORED_CHARS**2 // length
            ours, theirs = (normalizer.characters(normalizer.words(text)) for text in (reference, output))
            if Levenshtein.distance(ours, theirs, score_cutoff=most) > most:
                raise InputError(
                    f"The texts of {name!r} have {length:,} characters or more, and differ in over {most:,}, which is "
                    f"the limit at that length. Check that they belong together, or split them into samples of "
                    f"{_ALWAYS_SCORED_CHARS:,} characters or fewer."
                )


class RunningRate:
    """The pooled word edit rate of a run that is still going, for a progress display."""

    def __init__(self, references: References, *, language: str, normalizer: str = "standard") -> None:
        self._texts = {
            r.id: r.text for r in references.items if isinstance(r, TruthReference | ConsensusReference)
        }
        self._marked = {r.id for r in references.items if isinstance(r, TruthReference) and r.markup}
        self._normalizer = make_normalizer(normalizer, language, references.equivalents)
        self._edits = self._words = 0

    def add(self, sample_id: str, output: str | None, language: str | None = None) -> None:
        """Count one outcome. `output` is None for a failed sample. `language` is the sample's own, if it has one."""
        if sample_id in self._texts:
            normalizer = self._normalizer.in_language(language)
            text, left_out = self._texts[sample_id], 0
            if sample_id in self._marked:
                from .choices import closest_reading

                text, left_out = closest_reading(text, output or "", normalizer)
            (edits,) = count_edits([text], [output], normalizer)
            self._edits += word_edits(edits)
            self._words += edits.words + left_out

    @property
    def rate(self) -> float | None:
        return ratio(self._edits, self._words)
