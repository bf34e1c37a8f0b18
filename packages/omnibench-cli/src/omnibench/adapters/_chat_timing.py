"""The times and counts that a finished chat stream can vouch for."""

import bisect
import itertools
import re
from collections.abc import Mapping

from omnibench_producer import BackendNative, FinishReason, gaps_between
from omnibench_scorer import answer_start

from ._chat_stream import Completion, Timings

# No engine makes one stream's tokens this fast: two that arrive closer together had waited in a buffer.
_LEAST_TOKEN_GAP_S = 1e-4
# The share of the tokens that may have come with the first one. They make the decode rate too high by as much.
_MOST_EARLY_SHARE = 0.02
_ONE_WORD = re.compile(r"\s*[A-Za-z]+")
_ONE_TOKEN = re.compile(r"\s?(?:[A-Za-z]+|[0-9]|['’][a-z]{1,2})|\s+|\s?[!-/:-@[-`{-~]\s*")
_MARKUP_TOKENS = 12
"""Around reasoning that is sent in a field of its own, a server keeps back up to so many tokens."""
_FINISH_REASONS: Mapping[str | None, FinishReason] = {
    "stop": "stop",
    "eos": "stop",
    "eos_token": "stop",
    "stop_sequence": "stop",
    "length": "length",
    "model_length": "length",
    "tool_calls": "tool_calls",
    "function_call": "tool_calls",
    "content_filter": "content_filter",
}


def measure(completion: Completion, reused_tokens: int | None, connect_s: float) -> BackendNative:
    """The first token is always timed here; prefill and decoding by the engine, where it tells."""
    usage, timings, arrivals = completion.usage, completion.timings or Timings(), completion.arrivals
    prompt_tokens, generated = usage.prompt_tokens, usage.completion_tokens
    if prompt_tokens is None and timings.prompt_n is not None and timings.cache_n is not None:
        prompt_tokens = timings.prompt_n + timings.cache_n
    if generated is None:
        generated = timings.predicted_n
    ttft_s = arrivals[0] if arrivals else None
    answer_chunk = _first_answer_chunk(completion)
    prefill_s: float | None
    decode_s: float | None
    if by_engine := timings.prompt_ms is not None and timings.predicted_ms is not None:
        prefill_s, decode_s = (ms / 1000 if ms else None for ms in (timings.prompt_ms, timings.predicted_ms))
    elif generated and _began_with_one_token(completion, generated, answer_chunk):
        # The end token is counted, and has no text.
        has_more = generated > len(arrivals)
        prefill_s, decode_s = (
            ttft_s,
            (max(completion.finished_at, arrivals[-1]) if has_more else arrivals[-1]) - arrivals[0],
        )
    else:
        prefill_s = decode_s = None
    return BackendNative(
        ttft_s=ttft_s,
        prefill_s=None if reused_tokens is None else prefill_s,  # else no one knows which tokens it covers
        decode_s=decode_s if generated and generated > 1 else None,
        prompt_tokens=prompt_tokens,
        generated_tokens=generated,
        reused_tokens=reused_tokens,
        clock="engine" if by_engine else "client",
        stages={"connect": connect_s},
        first_answer_s=None if answer_chunk is None else arrivals[answer_chunk],
        reasoning_tokens=_reasoning_tokens(completion, generated, answer_chunk),
        finish_reason=_FINISH_REASONS.get(completion.finish_reason, "other"),
        gaps=gaps_between(arrivals),
    )


def _first_answer_chunk(completion: Completion) -> int | None:
    """The text is searched whole, since a tag such as `</think>` may be split across chunks."""
    text = completion.text
    start = answer_start(text)
    if start == 0 and any(completion.reasonings):  # a blank line often follows the reasoning
        start = len(text) - len(text.lstrip())
    ends = itertools.accumulate(map(len, completion.contents))
    return None if start is None else next(place for place, end in enumerate(ends) if end > start)


def _reasoning_tokens(completion: Completion, generated: int | None, answer_chunk: int | None) -> int | None:
    """The server's count, or else ours where the chunks can be told in tokens. Some servers always say 0."""
    if completion.reasoning_tokens or answer_chunk == 0 or not completion.arrivals:
        return completion.reasoning_tokens
    if answer_chunk is None:
        return generated if completion.text.strip() or any(completion.reasonings) else None
    if _has_one_token_a_chunk(completion, generated):
        return answer_chunk
    return completion.tokens_so_far[answer_chunk - 1]


def _has_one_token_a_chunk(completion: Completion, generated: int | None) -> bool:
    chunks = len(completion.arrivals)
    return generated == chunks or (completion.finish_reason == "stop" and generated == chunks + 1)


def _began_with_one_token(completion: Completion, generated: int, answer_chunk: int | None) -> bool:
    """Whether one token came first and alone, or nearly so, as both rates assume."""
    arrivals = completion.arrivals
    if not arrivals:
        return False
    together = bisect.bisect_left(arrivals, arrivals[0] + _LEAST_TOKEN_GAP_S)
    if (early := completion.tokens_so_far[together - 1]) is None:
        if _has_one_token_a_chunk(completion, generated):
            early = together
        elif (early := _likely_tokens(completion, together, generated, answer_chunk)) is None:
            return False
    return early - 1 <= _MOST_EARLY_SHARE * generated


def _likely_tokens(
    completion: Completion, chunks: int, generated: int, answer_chunk: int | None
) -> int | None:
    """In the first `chunks`, by their share of the text. None where some tokens were counted and never sent."""
    texts = list(map(str.__add__, completion.reasonings, completion.contents))
    first = "".join(texts[:chunks])
    hidden_reasoning = completion.reasoning_tokens and answer_chunk == 0
    most = sum(1 if _ONE_TOKEN.fullmatch(text) else len(text.encode()) for text in texts)
    unsent = generated - most - 1 - _MARKUP_TOKENS * any(completion.reasonings)
    if hidden_reasoning or unsent > _MOST_EARLY_SHARE * generated or not chunks < len(texts) <= generated:
        return None
    if chunks == 1 and _ONE_WORD.fullmatch(first):
        return 1
    return max(chunks, round(generated * len(first.encode()) / len("".join(texts).encode())))
