"""cpWER: the word errors of a recording when each word must also go to the right speaker."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from rapidfuzz.distance import Levenshtein

from omnibench_spec import (
    ErrorRate,
    InputError,
    OutputSegment,
    Segment,
    SpeakerMatch,
    Speakers,
    first_reading,
)

from .._normalizers import Normalizer
from .._statistics import ratio
from .assignment import cheapest_assignment

MOST_SPEAKERS = 500


def by_speaker(segments: Iterable[Segment | OutputSegment]) -> dict[str, str]:
    """Each speaker's words as one text, in order of their first. Words with no name go to the speaker ""."""
    texts: defaultdict[str, list[str]] = defaultdict(list)
    for segment in segments:
        if segment.text:
            texts[segment.speaker or ""].append(segment.text)
    return {speaker: " ".join(own) for speaker, own in texts.items()}


def match_speakers(
    references: Mapping[str, str], outputs: Mapping[str, str], normalizer: Normalizer, *, marked: bool = False
) -> list[SpeakerMatch]:
    """The one-to-one mapping with the fewest errors. With `marked`, the references have NIST's markup.

    The mapping is chosen on the plain words. Its pairs are then counted as WER counts, with choices and joins.
    """
    if min(len(references), len(outputs)) > MOST_SPEAKERS:
        raise InputError(
            f"A recording has over {MOST_SPEAKERS} speakers on each side, which is the limit. Give each person one "
            "name, or split the recording."
        )
    expected = [normalizer.words(first_reading(text) if marked else text) for text in references.values()]
    found = {speaker: normalizer.words(text) for speaker, text in outputs.items()}
    names = list(found)
    partners = cheapest_assignment(_costs(expected, list(found.values())))
    mapping = []
    for place, ((speaker, text), words) in enumerate(zip(references.items(), expected, strict=True)):
        partner, left_out = names[partners[place]] if place in partners else None, 0
        if marked:
            from .choices import closest_reading

            reading, left_out = closest_reading(text, "" if partner is None else outputs[partner], normalizer)
            words = normalizer.words(reading)
        errors = len(normalizer.align(words, [] if partner is None else found.pop(partner))[1])
        mapping.append(
            SpeakerMatch(reference=speaker, output=partner, errors=errors, total=len(words) + left_out)
        )
    return mapping + [
        SpeakerMatch(reference=None, output=speaker, errors=len(words), total=0)
        for speaker, words in found.items()
    ]


def _costs(expected: Sequence[list[str]], found: Sequence[list[str]]) -> list[list[int]]:
    """The errors of each pair of speakers, less those that the two would have without a partner."""
    numbers = dict(zip(dict.fromkeys(itertools.chain(*expected, *found)), itertools.count(), strict=False))
    ours, theirs = ([list(map(numbers.__getitem__, words)) for words in side] for side in (expected, found))
    return [[Levenshtein.distance(one, other) - len(one) - len(other) for other in theirs] for one in ours]


def speaker_counts(speakers: Speakers | None) -> tuple[int, int]:
    """A recording's errors, and its reference's words."""
    mapping = speakers.mapping if speakers else ()
    return sum(match.errors for match in mapping), sum(match.total for match in mapping)


def speaker_attributed_block(recordings: Iterable[Speakers]) -> ErrorRate | None:
    counts = [speaker_counts(each) for each in recordings if each.mapping]
    if not counts:
        return None
    errors, total = map(sum, zip(*counts, strict=True))
    return ErrorRate(rate=ratio(errors, total), errors=errors, total=total)
