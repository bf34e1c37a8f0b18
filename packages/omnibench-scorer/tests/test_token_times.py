import itertools
import random
import statistics

import pytest

import omnibench_spec as spec
from omnibench_scorer import score


def gaps(*seconds):
    """What a producer records of gaps that have two significant digits."""
    lengths = [round(gap * 1e6) for gap in seconds]
    distinct = sorted(set(lengths))
    counts = list(map(lengths.count, distinct))
    return spec.Gaps(total_s=sum(seconds), max_s=max(seconds, default=0), lengths_us=distinct, counts=counts)


def test_tpot_is_each_requests_mean_after_its_first_token(scripted):
    rows = [{"decode_s": 1.0, "generated_tokens": tokens} for tokens in (11, 21, 101, 1)]
    speed = score(*scripted(rows, "none", "textgen")).speed
    assert (speed.tpot_s.p50, speed.tpot_s.p90) == pytest.approx((0.05, 0.09))
    assert (speed.measured.decode, speed.measured.ttft, speed.gap_s) == (3, 0, None)


def test_gaps_are_pooled_over_all_samples(scripted):
    dice = random.Random(1)
    streams = [[dice.randrange(10, 99) / 1000 for _ in range(dice.randrange(300))] for _ in range(40)]
    streams += [[0.02, 0.36], []]
    speed = score(*scripted([{"gaps": gaps(*each)} for each in streams], "none", "textgen")).speed
    cuts = statistics.quantiles(itertools.chain(*streams), n=100)
    assert (speed.gap_s.p50, speed.gap_s.p90, speed.gap_s.p99) == pytest.approx(
        (cuts[49], cuts[89], cuts[98]), abs=0.001
    )
    assert (speed.gap_s.max, speed.measured.gap) == (0.36, sum(map(bool, streams)))
