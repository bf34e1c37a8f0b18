"""References as the scorer uses them: columns in id order, with their digest."""

import itertools
import operator
import os
from collections.abc import Mapping, Sequence
from typing import TypeAlias

import msgspec

from omnibench_spec import (
    AnswerReference,
    Equivalents,
    InputError,
    Match,
    Pair,
    PairColumns,
    PathOrBytes,
    References,
    checked_equivalents,
    match_for,
    name_some,
    read_references,
    rows_sha256,
)

from .._metrics.speakers import by_speaker
from .checks import Name, checked, named_segments, refusing_surrogates
from .pair_order import in_id_order


class ReferenceSet(msgspec.Struct, frozen=True, kw_only=True):
    """`kind` is the references' tag. `texts_sha256` covers ids and texts; `sha256` terms and equivalents too.

    `marked` holds the ids of the texts that have NIST's choices or optional words, which `sha256` also covers.
    `voices` holds, by id, each speaker's text in the references that name speakers. `sha256` covers how they divide.
    The `terms` of an answer are its alternatives. `match` is outside the digests, as a normalizer is.
    """

    kind: str
    ids: Sequence[str]
    texts: Sequence[str]
    terms: Sequence[Sequence[str]]
    vocabulary: Sequence[str]
    equivalents: Equivalents
    texts_sha256: str
    sha256: str
    marked: frozenset[str] = frozenset()
    voices: Mapping[str, Mapping[str, str]] = {}
    match: Match | None = None

    def __repr__(self) -> str:
        return f"<ReferenceSet of {len(self.ids):,} {self.kind} references, {self.sha256[:12]}>"

    def only(self, ids: Sequence[str]) -> "ReferenceSet":
        """The part that an unfinished run reached. The digests stay the whole dataset's."""
        if len(ids) == len(self.ids):
            return self
        wanted = set(ids)
        return self.at([place for place, name in enumerate(self.ids) if name in wanted])

    def matched_by(self, match: Match | None) -> "ReferenceSet":
        """These answers under another way to match, which must suit them all. None keeps their own."""
        if match is None:
            return self
        if self.kind != "answer":
            raise InputError(f"--match is for answers, and these references are of the kind {self.kind}.")
        return msgspec.structs.replace(self, match=match_for(itertools.chain(self.texts, *self.terms), match))

    def at(self, places: Sequence[int]) -> "ReferenceSet":
        """As `only`, by place."""
        columns = {
            name: list(map(getattr(self, name).__getitem__, places)) for name in ("ids", "texts", "terms")
        }
        return msgspec.structs.replace(self, **columns)


ReferenceSource: TypeAlias = (
    ReferenceSet | References | PathOrBytes | PairColumns | Sequence[Pair | tuple[str, str]]
)


def reference_set(
    source: ReferenceSource, *, terms: Sequence[str] = (), equivalents: Equivalents = ()
) -> ReferenceSet:
    """A dataset's references, or those of text pairs, ready to be used many times.

    `terms` and `equivalents` add to their own.
    """
    known = source if isinstance(source, ReferenceSet) else _read(source)
    if not (terms or equivalents):
        return known
    if terms and known.kind != "truth":
        raise InputError(
            f"Terms need known words, and these references are of the kind {known.kind}. Leave out --terms."
        )
    return _digested(
        known.kind,
        known.ids,
        known.texts,
        known.terms,
        [*known.vocabulary, *checked(terms, Name, "terms")],
        [*known.equivalents, *checked_equivalents(equivalents, known.kind)],
        known.marked,
        known.voices,
        known.texts_sha256,
    )


def _read(source: References | PathOrBytes | PairColumns | Sequence[Pair | tuple[str, str]]) -> ReferenceSet:
    if isinstance(source, str | bytes | os.PathLike):
        source = read_references(source)
    if not isinstance(source, References):
        return of_pairs(in_id_order(source))
    items = sorted(source.items, key=lambda reference: reference.id)
    kinds = {str(reference.__struct_config__.tag) for reference in {type(r): r for r in items}.values()}
    if len(kinds) != 1:
        raise InputError("The references must be of one kind, with one for each sample.")
    (kind,) = kinds
    matches = {reference.match or "contains" for reference in items if isinstance(reference, AnswerReference)}
    if len(matches) > 1:
        raise InputError("The answers must all have the same `match`.")
    return _digested(
        kind,
        [reference.id for reference in items],
        [getattr(reference, "text", "") for reference in items],
        [
            getattr(reference, "terms", None) or getattr(reference, "alternatives", None) or ()
            for reference in items
        ],
        checked(source.vocabulary, Name, "terms"),
        checked_equivalents(source.equivalents, kind),
        frozenset(reference.id for reference in items if getattr(reference, "markup", None)),
        {},
    ).matched_by(min(matches, default=None))


def of_pairs(pairs: PairColumns) -> ReferenceSet:
    """The references of pairs that are `in_id_order`."""
    checked(list(filter(None, pairs.terms)), list[Name], "terms")
    marked = frozenset(itertools.compress(pairs.id, pairs.markup))
    named = zip(pairs.id, map(named_segments, pairs.ref_segments), strict=False)
    voices = {name: by_speaker(segments) for name, segments in named if segments}
    return _digested(
        "truth", pairs.id, pairs.ref, pairs.terms or [()] * len(pairs.id), (), (), marked, voices
    )


def _digested(
    kind: str,
    ids: Sequence[str],
    texts: Sequence[str],
    own_terms: Sequence[Sequence[str]],
    vocabulary: Sequence[str],
    equivalents: Equivalents,
    marked: frozenset[str],
    voices: Mapping[str, Mapping[str, str]],
    texts_sha256: str | None = None,
) -> ReferenceSet:
    """The digests are over content, so the order of terms and how a file was saved do not count."""
    if repeated := list(itertools.compress(ids, map(operator.eq, ids, ids[1:]))):
        raise InputError(
            f"Each sample needs its own id. Repeated: {name_some(list(dict.fromkeys(repeated)))}."
        )
    groups = sorted({tuple(sorted(set(spellings))) for spellings in equivalents})
    own = (
        (name, sorted(set(words)))
        for name, words in itertools.compress(zip(ids, own_terms, strict=True), own_terms)
    )
    extras: list[object] = [*([groups] if groups else []), *([["nist", sorted(marked)]] if marked else [])]
    if divided := [(name, sorted(voices[name].values())) for name in sorted(voices) if len(voices[name]) > 1]:
        extras.append(["speakers", divided])
    with refusing_surrogates():
        texts_sha256 = texts_sha256 or rows_sha256(zip(ids, texts, strict=True))
        sha256 = rows_sha256([kind, texts_sha256, rows_sha256(own), sorted(set(vocabulary)), *extras])
    return ReferenceSet(
        kind=kind,
        ids=ids,
        texts=texts,
        terms=own_terms,
        vocabulary=vocabulary,
        equivalents=equivalents,
        texts_sha256=texts_sha256,
        sha256=sha256,
        marked=marked,
        voices=voices,
    )
