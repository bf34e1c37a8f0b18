"""A result's speed in words, with the samples that each figure rests on."""

from collections.abc import Iterator

from omnibench_spec import Result, Speed

from .figures import number, seconds, spread
from .lines import Field, Line
from .streaming import streaming_lines


def speed_lines(result: Result, speed: Speed) -> Iterator[Line]:
    def on(figure: str) -> str:
        basis = rests_on(result, figure)
        return f" ({basis})" if basis else ""

    rates = [
        text + on(figure)
        for value, text, figure in (
            (speed.rtfx, f"{number(speed.rtfx, 'x')} real time", "rtfx"),
            (speed.tok_per_s, f"{number(speed.tok_per_s)} tokens/s decoding", "decode"),
            (speed.prefill_tok_per_s, f"{number(speed.prefill_tok_per_s)} tokens/s prefill", "prefill"),
        )
        if value is not None
    ]
    if rates:
        yield Field("Speed", ", ".join(rates))
    if result.streaming:
        yield from streaming_lines(result.streaming)
    else:
        yield Field("Latency", spread(speed.latency_s) + (on("latency") if cuts_prompts(result) else ""))
    if speed.ttft_s:
        yield Field("TTFT", spread(speed.ttft_s) + on("ttft"))
    if speed.first_answer_s and has_reasoning(speed):
        yield Field("Answer at", f"{spread(speed.first_answer_s)}, after reasoning{on('first_answer')}")
    if speed.tpot_s:
        yield Field("TPOT", f"{spread(speed.tpot_s)} a token{on('decode')}")
    if gaps := speed.gap_s:
        yield Field("Gaps", f"{spread(gaps)}, longest {seconds(gaps.max)} between chunks{on('gap')}")
    if speed.stages:
        longest = sorted(speed.stages.items(), key=lambda stage: -stage[1])[:6]
        yield Field(
            "Stages", ", ".join(f"{name[:40]} {seconds(total)}" for name, total in longest) + " in all"
        )


def rests_on(result: Result, figure: str) -> str:
    """Empty where that is all samples, or is not known. `figure` is `rtfx`, `latency` or a field of `speed.measured`."""
    measured = result.speed and result.speed.measured
    timed = result.counts.ok - len(_cut_prompts(result))
    count = timed if figure in ("rtfx", "latency") else getattr(measured, figure, None)
    return "" if count in (None, result.counts.samples) else f"{count:,} of {result.counts.samples:,} samples"


def has_reasoning(speed: Speed) -> bool:
    """Without it, the first token of the answer is the first token."""
    return speed.first_answer_s != speed.ttft_s


def cuts_prompts(result: Result) -> bool:
    return bool(_cut_prompts(result))


def _cut_prompts(result: Result) -> list[str]:
    return [name for f in result.findings if f.code == "prompt_truncated" for name in f.sample_ids]
