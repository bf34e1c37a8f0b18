"""Which results are worth choosing, and which samples are worth reading."""

import heapq
import math
from collections.abc import Sequence

from omnibench_spec import Result, ScoredSample

from .._metrics.edits import word_edits


def pareto_front(costs: Sequence[tuple[float, float]]) -> list[int]:
    """The places of the pairs that no other matches in one cost and beats in the other, by rising first cost.

    Less is better in both, so negate a speed. Equal pairs stand or fall together.
    """
    front, best = [], (math.inf, math.inf)
    for place in sorted(range(len(costs)), key=costs.__getitem__):
        if costs[place][1] < best[1] or costs[place] == best:
            front.append(place)
            best = costs[place]
    return front


def worst_samples(result: Result, most: int = 10) -> list[tuple[ScoredSample, int]]:
    """The finished samples with the most word edits, each with that count. Of equals, the shorter is worse."""
    flawed = (
        (-count, sample.edits.words, place)
        for place, sample in enumerate(result.samples)
        if sample.text is not None and sample.edits and (count := word_edits(sample.edits))
    )
    return [(result.samples[place], -count) for count, _, place in heapq.nsmallest(most, flawed)]


def tie_breakers(result: Result) -> list[float]:
    """What orders results of equal WER: cpWER, punctuation and casing. Less is better, and unmeasured is last."""
    accuracy = result.accuracy
    blocks = (accuracy.speaker_attributed, accuracy.punctuation, accuracy.casing) if accuracy else ()
    return [math.inf if block is None or block.rate is None else block.rate for block in blocks]
