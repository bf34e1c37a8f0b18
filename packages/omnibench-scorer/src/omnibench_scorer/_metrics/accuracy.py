"""Word and character error rates against known words."""

from collections import defaultdict
from collections.abc import Sequence

from omnibench_spec import (
    Accuracy,
    CharacterErrors,
    Edits,
    ErrorRate,
    Punctuation,
    ScoredSample,
    SpeakerRow,
    Terms,
    WordErrors,
)

from .._statistics import rate_interval, ratio
from .causes import Blamed, causes_block
from .edits import word_edits
from .mishaps import ERRORS_PAST_WORDS, ran_away, share_of, spoke_in_silence, was_cut_short
from .speakers import speaker_attributed_block


def accuracy_block(
    samples: Sequence[ScoredSample],
    suspects: Sequence[ScoredSample],
    terms: Terms | None,
    blamed: Blamed,
    punctuation: Punctuation | None,
    casing: ErrorRate | None,
) -> Accuracy:
    """Only the `suspects` among the samples can have had a mishap."""
    errors, words = [], []
    substitutions = deletions = insertions = characters = character_errors = 0
    for sample in samples:  # one pass, as fetching each sample from memory costs more than the sums
        if edits := sample.edits:
            errors.append(word_edits(edits))
            words.append(edits.words)
            substitutions += edits.substitutions
            deletions += edits.deletions
            insertions += edits.insertions
            characters += edits.characters
            character_errors += edits.character_edits
    runaway = share_of(ran_away, suspects, len(samples))
    capped = errors
    if runaway.samples:
        capped = [min(count, total + ERRORS_PAST_WORDS) for count, total in zip(errors, words, strict=True)]
    interval = rate_interval(capped, words, [sample.speaker for sample in samples])
    wer = WordErrors(
        rate=ratio(sum(errors), sum(words)),
        errors=sum(errors),
        total=sum(words),
        ci95=None if runaway.samples else interval,
        capped_rate=ratio(sum(capped), sum(words)),
        capped_ci95=interval,
        substitutions=substitutions,
        deletions=deletions,
        insertions=insertions,
    )
    silent = words.count(0)
    return Accuracy(
        wer=wer,
        cer=CharacterErrors(
            rate=ratio(character_errors, characters), errors=character_errors, total=characters
        ),
        terms=terms,
        runaway=runaway,
        truncated=share_of(was_cut_short, suspects, len(samples)),
        silence=share_of(spoke_in_silence, suspects, silent) if silent else None,
        causes=causes_block(suspects, blamed, wer.errors),
        punctuation=punctuation,
        casing=casing,
        speaker_attributed=speaker_attributed_block([s.speakers for s in samples if s.speakers]),
    )


def speaker_rows(samples: Sequence[ScoredSample]) -> list[SpeakerRow]:
    by_speaker: defaultdict[str, list[Edits]] = defaultdict(list)
    for sample in samples:
        if sample.speaker is not None and sample.edits is not None:
            by_speaker[sample.speaker].append(sample.edits)
    rows = []
    for speaker, edits in sorted(by_speaker.items()):
        words, count = sum(e.words for e in edits), sum(map(word_edits, edits))
        rows.append(
            SpeakerRow(
                speaker=speaker, samples=len(edits), words=words, edits=count, rate=ratio(count, words)
            )
        )
    return rows
