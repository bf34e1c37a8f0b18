"""Word alignments and confusions, for showing where a model goes wrong. jiwer aligns the words."""

import heapq
import itertools
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from msgspec import Struct

from omnibench_spec import InputError, Result, ScoredSample

from ._cores import in_shares
from ._metrics.edits import word_edits
from ._normalizers import Normalizer, exact_words, word_editops
from ._scoring.references import ReferenceSource, reference_set
from ._scoring.result import normalizer_for, normalizer_of

if TYPE_CHECKING:
    import jiwer

_WordPair: TypeAlias = tuple[Sequence[str], Sequence[str]]
_Edits: TypeAlias = dict[_WordPair, list[tuple[str, str]]]

_KINDS: dict[str, Literal["equal", "substitution", "deletion", "insertion"]] = {
    "equal": "equal",
    "substitute": "substitution",
    "delete": "deletion",
    "insert": "insertion",
}
_PAIRS_A_CALL = 1000


class AlignedWord(Struct, frozen=True, kw_only=True):
    """One step of an alignment. The side that lacks a word has None."""

    kind: Literal["equal", "substitution", "deletion", "insertion"]
    ref: str | None
    hyp: str | None


class Confusion(Struct, frozen=True, kw_only=True):
    """How often `ref` came out as `hyp`. None on one side is a deletion or an insertion.

    `of` is how often `ref` was said. For an insertion, it is how often `hyp` was said or inserted.
    """

    ref: str | None
    hyp: str | None
    count: int
    of: int


class _Tally(NamedTuple):
    """How often each edit was made, and how often each word was said."""

    edits: dict[tuple[str, str], int]
    words: dict[str, int]


def align(
    reference: str, hypothesis: str, *, language: str, normalizer: str = "standard"
) -> list[AlignedWord]:
    """The alignment of two texts' normalized words: the one that the scorer counts."""
    rules = normalizer_for(normalizer, language, texts=(reference, hypothesis))
    return _aligned(_compared_words(rules, reference, hypothesis))


def align_outputs(
    result: Result, baseline: str | None, candidate: str | None, sample_id: str | None = None
) -> list[AlignedWord]:
    """The alignment of a divergence's two outputs, under the rules that scored that sample of `result`.

    If they have the same words under those rules, they are aligned as they are written.
    """
    rules, as_written = normalizer_of(result), [(exact_words(baseline or ""), exact_words(candidate or ""))]
    if rules is None:
        return _aligned(as_written)
    at = bisect_left(result.samples, sample_id or "", key=lambda sample: sample.id)
    for sample in result.samples[at : at + 1]:
        rules = rules.in_language(sample.language if sample.id == sample_id else None)
    steps = _aligned(_compared_words(rules, baseline or "", candidate or ""))
    return steps if any(step.kind != "equal" for step in steps) else _aligned(as_written)


def alignments(
    result: Result, references: ReferenceSource, ids: Iterable[str], *, terms: Sequence[str] = ()
) -> dict[str, list[AlignedWord]]:
    """The alignment of each of the samples `ids`.

    `references` and `terms` are those that `result` was scored with: a dataset's, or the pairs.
    """
    wanted = dict.fromkeys(ids)
    chosen = [sample for sample in result.samples if sample.id in wanted]
    found = dict(
        zip((sample.id for sample in chosen), aligner(result, references, terms=terms)(chosen), strict=True)
    )
    if len(found) < len(wanted):
        raise InputError(f"The result has no sample {min(wanted.keys() - found.keys())!r}.")
    return {sample_id: found[sample_id] for sample_id in wanted}


def aligner(
    result: Result, references: ReferenceSource, *, terms: Sequence[str] = ()
) -> Callable[[Sequence[ScoredSample]], list[list[AlignedWord]]]:
    """A call that aligns some of the result's samples. Unlike `alignments`, it is cheap to call many times."""
    scored_with = _scored_with(result, references, terms)

    def align_samples(samples: Sequence[ScoredSample]) -> list[list[AlignedWord]]:
        pieces = [_compared_words(*scored_with(sample), sample.text or "") for sample in samples]
        steps = _steps_of_each(itertools.chain.from_iterable(pieces))
        return [list(itertools.chain.from_iterable(itertools.islice(steps, len(own)))) for own in pieces]

    return align_samples


def confusions(
    result: Result,
    references: ReferenceSource,
    *,
    terms: Sequence[str] = (),
    most: int = 20,
    order: Literal["commonest", "telling"] = "commonest",
) -> list[Confusion]:
    """The first `most` word edits of the samples that finished. Other arguments are as for `alignments`.

    `telling` orders them by their count times their share, so a name that is always wrong comes before `the`.
    """
    scored_with = _scored_with(result, references, terms)
    finished = [sample for sample in result.samples if sample.text is not None]

    known: _Edits = {}

    def count_share(share: slice) -> _Tally:
        return _count_confusions(finished[share], scored_with, known)

    counts, said = Counter[tuple[str, str]](), Counter[str]()
    sizes = (len(sample.text or "") for sample in finished)
    for edits, words in in_shares(count_share, len(finished), sizes, _Tally):
        counts.update(edits)
        said.update(words)

    def chances(pair: tuple[str, str]) -> int:
        return said[pair[0]] if pair[0] else said[pair[1]] + counts[pair]

    def weight(pair: tuple[str, str]) -> float:
        return counts[pair] if order == "commonest" else counts[pair] ** 2 / chances(pair)

    return [
        Confusion(ref=pair[0] or None, hyp=pair[1] or None, count=counts[pair], of=chances(pair))
        for pair in heapq.nsmallest(most, counts, key=lambda pair: (-weight(pair), pair))
    ]


def _count_confusions(
    samples: Iterable[ScoredSample],
    scored_with: Callable[[ScoredSample], tuple[Normalizer, str]],
    known: _Edits,
) -> _Tally:
    """Many samples differ in the same few words, so each such stretch is aligned once and kept in `known`."""
    stretches: list[_WordPair] = []
    said: list[str] = []
    for sample in samples:
        rules, reference = scored_with(sample)
        said += (spoken := rules.words(reference))
        if errors := sample.edits and word_edits(sample.edits):
            stretches += _differing_stretches(rules, spoken, rules.words(sample.text or ""), errors)
    for pair, chunks in _jiwer_chunks(set(stretches).difference(known)):
        known[pair] = [words for c in chunks if c.type != "equal" for words in _chunk_words(c, *pair)]
    return _Tally(Counter(itertools.chain.from_iterable(map(known.__getitem__, stretches))), Counter(said))


def _scored_with(
    result: Result, references: ReferenceSource, terms: Sequence[str]
) -> Callable[[ScoredSample], tuple[Normalizer, str]]:
    """A call that gives a sample's normalizer, and its reference as it was read."""
    known = reference_set(references, terms=terms)
    rules = normalizer_of(result, known.equivalents)
    if rules is None or not (result.accuracy or result.consensus):
        raise InputError("This result has no transcripts to align with.")
    if known.sha256 != result.scoring.references_sha256:
        raise InputError("These are not the references and terms that the result was scored with.")
    if rules.id != result.scoring.normalizer:
        raise InputError(
            f"The result was scored with {result.scoring.normalizer}, and this release has {rules.id}. Score it again."
        )
    texts = dict(zip(known.ids, known.texts, strict=True))

    def of_sample(sample: ScoredSample) -> tuple[Normalizer, str]:
        own, text = rules.in_language(sample.language), texts.get(sample.id, "")
        if sample.id not in known.marked:
            return own, text
        from ._metrics.choices import closest_reading

        return own, closest_reading(text, sample.text or "", own).text

    return of_sample


def _compared_words(rules: Normalizer, reference: str, output: str) -> Sequence[_WordPair]:
    """Both sides' words as they are counted: in pieces, with the output spaced like the reference where it may be."""
    return rules.pieces(rules.words(reference), rules.words(output))


def _differing_stretches(
    rules: Normalizer, expected: Sequence[str], found: Sequence[str], errors: int
) -> list[_WordPair]:
    """What lies between the correct words of a pair that was scored with this many errors."""
    edits = word_editops(expected, found)
    if len(edits) != errors:  # some were forgiven
        found, edits = rules.align(expected, found)
    stretches: list[_WordPair] = []
    start = found_start = 0
    for block in edits.as_matching_blocks():
        end, found_end = block.a, block.b
        if end > start or found_end > found_start:
            stretches.append((tuple(expected[start:end]), tuple(found[found_start:found_end])))
        start, found_start = end + block.size, found_end + block.size
    return stretches


def _aligned(pieces: Iterable[_WordPair]) -> list[AlignedWord]:
    return list(itertools.chain.from_iterable(_steps_of_each(pieces)))


def _steps_of_each(pieces: Iterable[_WordPair]) -> Iterator[list[AlignedWord]]:
    for (expected, found), chunks in _jiwer_chunks(pieces):
        yield [
            AlignedWord(kind=_KINDS[chunk.type], ref=ref or None, hyp=hyp or None)
            for chunk in chunks
            for ref, hyp in _chunk_words(chunk, expected, found)
        ]


def _jiwer_chunks(pairs: Iterable[_WordPair]) -> Iterator[tuple[_WordPair, list["jiwer.AlignmentChunk"]]]:
    import jiwer

    split, rest = jiwer.ReduceToListOfListOfWords(), iter(pairs)
    while batch := list(itertools.islice(rest, _PAIRS_A_CALL)):
        references, outputs = ([" ".join(pair[side]) for pair in batch] for side in (0, 1))
        output = jiwer.process_words(references, outputs, split, split)
        yield from zip(batch, output.alignments, strict=True)


def _chunk_words(
    chunk: "jiwer.AlignmentChunk", expected: Sequence[str], found: Sequence[str]
) -> Iterator[tuple[str, str]]:
    """Word beside word. The side that lacks one has an empty string. A normalizer's subclass of `str` stops here."""
    return itertools.zip_longest(
        map(str, expected[chunk.ref_start_idx : chunk.ref_end_idx]),
        map(str, found[chunk.hyp_start_idx : chunk.hyp_end_idx]),
        fillvalue="",
    )
