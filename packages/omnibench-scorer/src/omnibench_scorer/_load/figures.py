"""`result.load`: the rates of one run under load, the audit of the client that made it, and its verdict."""

from collections.abc import Sequence
from typing import Literal

from omnibench_spec import Finding, Load, ScoredSample, Slo, UnderLoad

from .._metrics.cache import may_be_cached
from .._statistics import percentiles, ratio
from .client import client_overload
from .limits import meets
from .queue import Trend, queue_trend
from .steady import Request, Steady, steady_part

ONE_MISS_IN = 100


def load_block(
    samples: Sequence[ScoredSample], load: Load, slo: Slo | None, *, total: int, complete: bool, cut: int
) -> tuple[UnderLoad, list[Finding]]:
    """`total` counts the samples of the whole run, scored or not. `cut` counts the prompts that the engine cut short."""
    requests = [Request(sample, sample.timing) for sample in samples if sample.timing]
    unbroken = complete and len(requests) == len(samples) and not any(t.resumed for _, t in requests)
    steady = steady_part(requests, load) if unbroken else None
    lag = percentiles([max(timing.start_s - timing.due_s, timing.lag_s) for _, timing in requests])
    in_flight = steady.in_flight(requests) if steady else None
    overload = client_overload(samples, load, lag, in_flight) if lag else None
    trend = queue_trend(requests, load.rate) if unbroken and load.rate and requests else None
    doubts = {
        "load_interrupted": not unbroken
        and "The run stopped before its end, and lost the calls that were in flight. So it has no rates, and its "
        "times may be too good. Run it again in one go.",
        "client_overloaded": overload and overload.message,
        "queue_growing" if trend and trend.is_growth else "queue_undecided": trend and _trend_message(trend),
        "no_steady_part": unbroken
        and steady is None
        and "The run is too short to have a steady part, so it has no rates. Give it more requests: at least 20, "
        "and four for each one that is in flight at a time.",
    }
    findings = [Finding(code=code, message=text, sample_ids=[]) for code, text in doubts.items() if text]
    is_excused = overload is not None and not overload.spared_the_server
    obstacles = [finding for finding in findings if not (is_excused and finding.code == "client_overloaded")]
    slack_s = overload.slack_s if overload else 0
    verdict, reason = _verdict(samples, total, steady, slo, obstacles, slack_s) if slo else (None, None)
    if verdict == "inconclusive" and obstacles and obstacles[0].code == "queue_growing":
        verdict = "failed"
    if verdict == "passed" and cut:
        verdict, reason = "inconclusive", f"The engine cut {cut:,} of {total:,} prompts short."
    met = [meets(sample, slo) if slo else None for sample in samples]
    block = UnderLoad(
        requests_per_s=steady.rate(lambda _: 1) if steady else None,
        tok_per_s=(steady and steady.rate(_tokens)) or None,
        audio_s_per_s=(steady and steady.rate(lambda sample: sample.duration_s)) or None,
        goodput_per_s=steady.rate(lambda sample: meets(sample, slo)) if steady and slo else None,
        in_flight=in_flight,
        steady_s=steady.end_s - steady.start_s if steady else None,
        client_lag_s=lag,
        slo=slo,
        met_share=None if None in met else ratio(met.count(True), len(met)),
        verdict=verdict,
        reason=reason,
    )
    return block, findings


def _tokens(sample: ScoredSample) -> int | None:
    return sample.backend_native.generated_tokens if sample.backend_native else None


def _trend_message(trend: Trend) -> str:
    if trend.is_growth:
        return (
            f"The wait grew by {trend.seconds:.3g} s over half of the run, so the server is not keeping up with "
            "this rate. A longer run would give worse times."
        )
    return (
        f"The wait changed by {trend.seconds:+.3g} s over half of the run, which leaves open whether the server "
        "keeps up with this rate. More requests would tell."
    )


def _verdict(
    samples: Sequence[ScoredSample],
    total: int,
    steady: Steady | None,
    slo: Slo,
    findings: Sequence[Finding],
    slack_s: float,
) -> tuple[Literal["passed", "failed", "inconclusive"], str]:
    """A miss by less than `slack_s` may be the client's fault. The quick ramps must not hide the steady part's misses."""
    in_steady = [sample for sample, _ in steady.requests] if steady else []
    for part, count, where in ((samples, total, ""), (in_steady, len(in_steady), " of the steady part")):
        surely_missed = sum(meets(sample, slo, slack_s) is False for sample in part)
        if surely_missed * ONE_MISS_IN > max(count, min(total, ONE_MISS_IN)):
            missed = sum(meets(sample, slo) is False for sample in part)
            return "failed", f"{missed:,} of {count:,} requests{where} failed or missed a limit."
    if findings:
        return "inconclusive", findings[0].message.partition(". ")[0] + "."
    if cached := sum(map(_may_owe_to_cache, samples)):
        return "inconclusive", f"{cached:,} of {total:,} prompts may have come from the server's cache."
    met = [meets(sample, slo) for sample in samples]
    counted = f"{met.count(True):,} of {total:,} requests met the limits"
    if (total - met.count(True) + 1) * ONE_MISS_IN <= total:  # so that a pass does not hang on one request
        return "passed", f"{counted}."
    if slack_s and False in met:
        return "inconclusive", f"{counted}, and omnibench's own lag may be why others did not."
    if None in met:
        return (
            "inconclusive",
            f"The host did not report a limited figure for {met.count(None):,} of {total:,} requests.",
        )
    needed = (met.count(False) + 1) * ONE_MISS_IN
    return "inconclusive", f"{counted}, and it takes {needed:,} requests to show that 99% do."


def _may_owe_to_cache(sample: ScoredSample) -> bool:
    """Servers cache whole blocks of tokens, so a repeated prompt need not be reused to its very end."""
    native = sample.backend_native
    if native is None or native.reused_tokens is None or native.prompt_tokens is None:
        return may_be_cached(sample) or bool(native and native.cache_hit)
    return 2 * native.reused_tokens > native.prompt_tokens
