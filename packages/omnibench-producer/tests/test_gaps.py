import itertools
import random

import pytest

from omnibench_producer import ShareableError, gaps_between
from omnibench_spec import encode_line


def test_gaps_are_counted_to_two_digits_and_the_longest_is_exact():
    gaps = gaps_between([5, 5, 5.0124, 5.0243, 5.3857])
    assert (gaps.lengths_us, gaps.counts) == ([0, 12_000, 360_000], [1, 2, 1])
    assert (gaps.max_s, gaps.total_s) == pytest.approx((0.3614, 0.3857))


def test_one_chunk_has_no_gaps_and_no_chunk_is_unknown():
    assert gaps_between([3.0]).counts == []
    assert gaps_between([]) is None


def test_a_long_stream_makes_a_small_record():
    dice = random.Random(0)
    gaps = gaps_between(itertools.accumulate(dice.lognormvariate(-4, 0.3) for _ in range(100_000)))
    assert sum(gaps.counts) == 99_999
    assert len(encode_line(gaps)) < 1500


@pytest.mark.parametrize("later", [0.5, float("nan"), float("inf")])
def test_times_that_do_not_rise_are_refused(later):
    with pytest.raises(ShareableError, match="monotonic"):
        gaps_between([1, later])
