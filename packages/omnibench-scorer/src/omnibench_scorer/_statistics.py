"""Ratios, percentiles, closed-form 95% intervals and a paired test. Nothing here is random."""

import math
from collections import defaultdict
from collections.abc import Sequence
from operator import mul

from omnibench_spec import Percentiles

Z = 1.959963984540054
MIN_SPEAKERS = 10

_T_FOR_FEW = (12.706205, 4.302653, 3.182446, 2.776445, 2.570582)


def ratio(numerator: float | None, denominator: float | None) -> float | None:
    """None where the quotient is not a number."""
    if numerator is None or not denominator:
        return None
    quotient = numerator / denominator
    return quotient if math.isfinite(quotient) else None


def share(flags: Sequence[bool]) -> float | None:
    return ratio(sum(flags), len(flags))


def percentiles(values: Sequence[float]) -> Percentiles | None:
    if not values:
        return None
    ordered = sorted(values)

    def at(fraction: float) -> float:
        rank = fraction * (len(ordered) - 1)
        below, above = ordered[math.floor(rank)], ordered[math.ceil(rank)]
        return below + (above - below) * (rank % 1)

    return Percentiles(p50=at(0.5), p90=at(0.9), p99=at(0.99))


def median(values: Sequence[float]) -> float | None:
    found = percentiles(values)
    return found.p50 if found else None


def student_t(freedom: int, tail: float = 0.025) -> float:
    """The value that leaves `tail` above it. From six degrees of freedom on, Fisher's series is right to 0.0002."""
    z = Z
    if tail != 0.025:
        from statistics import NormalDist

        if freedom == 1:  # where the series falls short
            return 1 / math.tan(math.pi * tail)
        z = NormalDist().inv_cdf(1 - tail)
    elif freedom <= len(_T_FOR_FEW):
        return _T_FOR_FEW[freedom - 1]
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / freedom**power for power, term in enumerate(terms, 1))


def half_width(residuals: Sequence[float]) -> float:
    """Half the interval of an estimate whose error is the sum of two or more independent `residuals`."""
    count = len(residuals)
    return student_t(count - 1) * math.sqrt(math.fsum(map(mul, residuals, residuals)) * count / (count - 1))


def _residuals(counts: Sequence[int], totals: Sequence[int], speakers: Sequence[str | None]) -> list[float]:
    """Each unit's part in the error of sum(counts) / sum(totals)."""
    whole = sum(totals)
    rate = sum(counts) / whole
    return _by_unit(
        [(count - rate * total) / whole for count, total in zip(counts, totals, strict=True)], speakers
    )


def _by_unit(values: list[float], speakers: Sequence[str | None]) -> list[float]:
    """With enough speakers, the sum for each, since one speaker's errors go together. Otherwise as they are."""
    if len(set(speakers) - {None}) < MIN_SPEAKERS:
        return values
    sums: defaultdict[str | int, float] = defaultdict(float)
    for index, (speaker, value) in enumerate(zip(speakers, values, strict=True)):
        sums[index if speaker is None else speaker] += value
    return list(sums.values())


def rate_interval(
    errors: Sequence[int], words: Sequence[int], speakers: Sequence[str | None]
) -> list[float] | None:
    """The interval of a pooled error rate.

    Samples that happen to agree would claim a certainty that so few words cannot give, so it is
    never narrower than Wilson's interval for as many independent words.
    """
    total = sum(words)
    if len(words) < 2 or not total:
        return None
    rate = sum(errors) / total
    residuals = _residuals(errors, words, speakers)
    half = half_width(residuals)
    p = min(rate, 1)
    shift = Z**2 * (0.5 - p) / (total + Z**2)
    spread = Z * math.sqrt(total * p * (1 - p) + Z**2 / 4) / (total + Z**2)
    return [
        max(0.0, rate - max(half, spread - shift)),
        rate + max(half + _skew_allowance(residuals), spread + shift),
    ]


def _skew_allowance(residuals: Sequence[float]) -> float:
    """Johnson's correction for a long upper tail: most samples have few errors, and a few have many."""
    squared = list(map(mul, residuals, residuals))
    squares, cubes = math.fsum(squared), math.fsum(map(mul, squared, residuals))
    return max(0.0, (2 * Z**2 + 1) / 6 * cubes / squares) if squares else 0.0


def difference_interval(
    differences: Sequence[int], words: Sequence[int], speakers: Sequence[str | None]
) -> list[float] | None:
    """The interval of a paired difference in errors, as a rate. It is never narrower than counting noise."""
    total = sum(words)
    if len(words) < 2 or not total:
        return None
    value = sum(differences) / total
    counting_noise = Z * max(math.sqrt(sum(map(abs, differences))), Z) / total
    half = max(half_width(_residuals(differences, words, speakers)), counting_noise)
    return [value - half, value + half]


def paired_score(differences: list[float], speakers: Sequence[str | None]) -> float | None:
    """By how many standard errors the differences' sum lies from 0, if each was as likely to have the other sign.

    For differences of 1 and -1 this is McNemar's test with its continuity correction. None if all are 0.
    """
    units = [unit for unit in _by_unit(differences, speakers) if abs(unit) > 1e-9]
    if not units:
        return None
    total = math.fsum(units)
    corrected = max(abs(total) - min(map(abs, units)), 0)
    return math.copysign(corrected, total) / math.sqrt(math.fsum([unit * unit for unit in units]))


def binomial_interval(count: int, total: int) -> list[float] | None:
    """The exact (Clopper-Pearson) interval of a share."""
    return (
        [1 - _binomial_upper_end(total - count, total), _binomial_upper_end(count, total)] if total else None
    )


def _binomial_upper_end(count: int, total: int) -> float:
    """The share at which `count` or fewer have a chance of 2.5%."""
    if count in (0, total):
        return 1.0 if count else -math.expm1(math.log(0.025) / total)
    log_ways = math.lgamma(total + 1) - math.lgamma(count + 1) - math.lgamma(total - count + 1)
    low, high = count / total, 1.0
    while high - low > 1e-11:
        p = (low + high) / 2
        chance = term = math.exp(log_ways + count * math.log(p) + (total - count) * math.log1p(-p))
        for k in range(count, 0, -1):  # each term is smaller than the last, as p is above count / total
            term *= k * (1 - p) / ((total - k + 1) * p)
            chance += term
            if term <= chance * 1e-12:
                break
        low, high = (p, high) if chance > 0.025 else (low, p)
    return round(high, 10)
