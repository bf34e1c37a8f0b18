"""Speed ratios of set-ups that took turns, with intervals from the spread between rounds."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

from msgspec import Struct

from omnibench_spec import Result, TimeRatio

from .._statistics import ratio, student_t
from .speed_ratios import (
    Figure,
    SamplePair,
    Times,
    like_pairs,
    main_figure,
    mean_seconds,
    summed,
    times_by_figure,
)

# Whatever a few rounds happen to show, two processes do not repeat their times more closely than this.
_LEAST_HALF_WIDTH = 0.01


class Turn(Struct, frozen=True, kw_only=True):
    """Samples that several set-ups ran one after the other. `ran` has each one's sample ids, by its folder.

    `repeat` is 0 in the pass that makes the results, and counts the passes that were added for speed.
    """

    repeat: int
    round: int
    ran: Mapping[str, Sequence[str]]


def time_ratios(
    baseline: tuple[str, Mapping[int, Result]],
    candidate: tuple[str, Mapping[int, Result]],
    turns: Sequence[Turn],
    looks: int,
) -> list[TimeRatio]:
    """The main figure's ratio, then each other's. A side is its folder, and its result of each `repeat`.

    The intervals allow for that many `looks` at them.
    """
    rounds: defaultdict[tuple[int, int], list[SamplePair]] = defaultdict(list)
    ours, theirs = _last_turns(baseline[0], turns), _last_turns(candidate[0], turns)
    for repeat in sorted(baseline[1].keys() & candidate[1].keys()):
        for pair in like_pairs(baseline[1][repeat], candidate[1][repeat]):
            # After an interruption, one side may have run a sample long after the other did.
            if (place := ours.get((repeat, pair[0].id))) is not None and place == theirs.get(
                (repeat, pair[0].id)
            ):
                rounds[repeat, turns[place].round].append(pair)
    main = main_figure(*baseline[1].values(), *candidate[1].values())
    by_figure: dict[Figure, list[Times]] = {main: []}
    for pairs in rounds.values():
        for figure, rows in times_by_figure(pairs, main):
            by_figure.setdefault(figure, []).extend([summed(rows)] if rows else [])
    return [_time_ratio(figure, sums, looks) for figure, sums in by_figure.items()]


def _last_turns(folder: str, turns: Sequence[Turn]) -> dict[tuple[int, str], int]:
    return {
        (turn.repeat, name): place for place, turn in enumerate(turns) for name in turn.ran.get(folder, ())
    }


def _slowdown(rounds: Sequence[Times]) -> float | None:
    baseline_s, candidate_s = mean_seconds(summed(rounds))
    return ratio(candidate_s, baseline_s)


def _time_ratio(figure: Figure, rounds: list[Times], looks: int) -> TimeRatio:
    """The interval is the jackknife's, on the log scale: how far the ratio moves when each round is left out."""
    value, count, interval = _slowdown(rounds), len(rounds), None
    without_each = [_slowdown(rounds[:place] + rounds[place + 1 :]) for place in range(count)]
    if value and all(without_each):
        logs = [math.log(each) for each in without_each if each]
        mean = math.fsum(logs) / count
        error = math.sqrt(math.fsum((each - mean) ** 2 for each in logs) * (count - 1) / count)
        factor = math.exp(min(max(student_t(count - 1, 0.025 / looks) * error, _LEAST_HALF_WIDTH), 100))
        interval = [value / factor, value * factor]
    return TimeRatio(figure=figure, ratio=value, ci95=interval, rounds=count)
