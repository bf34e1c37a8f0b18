"""The quality blocks of a result: accuracy, consensus and answers."""

from collections import defaultdict
from collections.abc import Sequence

from omnibench_spec import (
    Accuracy,
    Answers,
    CharacterErrors,
    Consensus,
    Edits,
    ScoredSample,
    SpeakerRow,
    Terms,
    WordErrors,
)

from ._cache import is_true_cold
from ._edits import word_edits
from ._statistics import rate_interval, ratio, share


def accuracy(edits: Sequence[Edits], speakers: Sequence[str | None], terms: Terms | None) -> Accuracy:
    errors, words = list(map(word_edits, edits)), [e.words for e in edits]
    character_errors, characters = sum([e.character_edits for e in edits]), sum([e.characters for e in edits])
    wer = WordErrors(
        rate=ratio(sum(errors), sum(words)),
        errors=sum(errors),
        total=sum(words),
        ci95=rate_interval(errors, words, speakers),
        substitutions=sum([e.substitutions for e in edits]),
        deletions=sum([e.deletions for e in edits]),
        insertions=sum([e.insertions for e in edits]),
    )
    cer = CharacterErrors(rate=ratio(character_errors, characters), errors=character_errors, total=characters)
    return Accuracy(wer=wer, cer=cer, terms=terms)


def consensus(edits: Sequence[Edits], outputs: Sequence[str | None]) -> Consensus:
    return Consensus(
        distance=ratio(sum(map(word_edits, edits)), sum(e.words for e in edits)),
        agreement=share(
            [output is not None and not word_edits(e) for e, output in zip(edits, outputs, strict=True)]
        ),
    )


def answers(samples: Sequence[ScoredSample]) -> Answers:
    """A failed sample has no phase, and the shares by phase would look better without it."""
    phased = samples if all(sample.text is not None for sample in samples) else []
    return Answers(
        accuracy=share([bool(s.answered) for s in samples]),
        cold=share([bool(s.answered) for s in phased if is_true_cold(s)]),
        warm=share([bool(s.answered) for s in phased if s.phase == "warm"]),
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
