"""Distance from what the model in use wrote."""

from collections.abc import Sequence

from omnibench_spec import Consensus, ScoredSample

from .._statistics import ratio, share
from .edits import word_edits


def consensus_block(samples: Sequence[ScoredSample]) -> Consensus:
    edits = [sample.edits for sample in samples if sample.edits]
    return Consensus(
        distance=ratio(sum(map(word_edits, edits)), sum(e.words for e in edits)),
        agreement=share([s.text is not None and not word_edits(s.edits) for s in samples if s.edits]),
    )
