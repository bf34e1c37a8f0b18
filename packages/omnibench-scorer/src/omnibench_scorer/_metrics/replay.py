"""Telling a stream that was sent as it was made from one that was finished first."""

from omnibench_spec import ScoredSample

_FAST_TOKEN_S = 1e-3
_ONE_STEP_TOKENS = 6
"""Speculative decoding makes several tokens at once, so so few may well come together."""


def was_replayed(sample: ScoredSample) -> bool:
    """Whether the chunks came in far less time than it took to make them."""
    native = sample.backend_native
    if native is None or native.gaps is None:
        return False
    took_s = native.gaps.total_s
    if native.clock == "engine" and native.decode_s is not None:
        return took_s < native.decode_s / 4 and (native.generated_tokens or 0) > _ONE_STEP_TOKENS
    tokens = native.generated_tokens or sum(native.gaps.counts) + 1
    if native.first_answer_s == native.ttft_s:  # then any reasoning was not sent
        tokens -= native.reasoning_tokens or 0
    waited_s = native.ttft_s or 0
    could_have_made_them = waited_s > max(10 * took_s, tokens * _FAST_TOKEN_S / 5)
    steps = min(tokens - _ONE_STEP_TOKENS, sum(native.gaps.counts))  # the count may include hidden reasoning
    return could_have_made_them and took_s < steps * _FAST_TOKEN_S
