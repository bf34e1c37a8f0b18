"""Holding each speaker's words in an output to those of a speaker in the reference."""

import itertools
from collections.abc import Sequence

from omnibench_spec import OutputSegment, SpeakerMatch, Speakers

from .._cores import in_shares
from .._metrics.speakers import by_speaker, match_speakers
from .._normalizers import Normalizer
from .references import ReferenceSet


def attribute(
    outputs: Sequence[str | None],
    segments: Sequence[list[OutputSegment]],
    references: ReferenceSet,
    normalizer: Normalizer | None,
    languages: Sequence[str | None],
) -> Sequence[Speakers | None]:
    """Each sample's `speakers`. `segments` are empty for an output that names nobody, and so has one speaker."""
    if normalizer is None or not any(segments):
        return [None] * len(outputs)

    def mapping_at(place: int) -> list[SpeakerMatch]:
        name, text = references.ids[place], outputs[place]
        if name not in references.voices:
            return []
        return match_speakers(
            references.voices[name],
            by_speaker(segments[place]) or ({"": text} if text else {}),
            normalizer.in_language(languages[place] if languages else None),
            marked=name in references.marked,
        )

    def map_share(share: slice) -> list[list[SpeakerMatch]]:
        return list(map(mapping_at, range(len(outputs))[share]))

    shares = in_shares(map_share, len(outputs), map(len, references.texts), list[list[SpeakerMatch]])
    return [
        Speakers(segments=own, mapping=mapping)
        for own, mapping in zip(segments, itertools.chain.from_iterable(shares), strict=True)
    ]
