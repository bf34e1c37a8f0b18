"""What the openai adapter makes of streams whose times are given: here, chunk N comes at N seconds."""

import json

import pytest

from omnibench.adapters._chat_stream import read_completion
from omnibench.adapters._chat_timing import measure
from omnibench.adapters._replies import Reply

from .scripted_server import delta, finish, usage


def measured(chunks, tokens=None, reason="length", times=None, **more_usage):
    chunks = [delta(content=chunk) if isinstance(chunk, str) else chunk for chunk in chunks]
    times = times or range(1, len(chunks) + 1)
    counts = usage(tokens or len(chunks), cached=0)
    counts["usage"] |= more_usage
    timed = [*zip(times, chunks, strict=True), (times[-1], finish(reason)), (times[-1], counts)]
    pieces = [(at, f"data: {json.dumps(chunk)}\n\n".encode()) for at, chunk in timed]
    return measure(read_completion(Reply(pieces=pieces, connect_s=0)), 0, 0)


@pytest.mark.parametrize(
    ("chunks", "first_answer_s", "reasoning_tokens"),
    [
        ([delta(reasoning="Hm"), delta(reasoning="m"), "\n\n", "Yes", "."], 4, 3),
        ([delta(reasoning_content="Hm"), delta(reasoning_content="m", content="Yes")], 2, 1),
        (["<th", "ink>Hm", "m</", "thi", "nk>", "\n", "Yes", "."], 7, 6),
        (["<think>", "Hm</think>Y", "es"], 2, 1),
        (["Hm", "</think>", "Yes"], 3, 2),
        (["<think>", "Hm", "m"], None, 3),
        ([delta(reasoning="Hm"), "\n"], None, 2),
        (["\n", "a < b", " think"], 1, None),
    ],
)
def test_the_answer_begins_after_the_reasoning(chunks, first_answer_s, reasoning_tokens):
    native = measured(chunks)
    assert (native.ttft_s, native.first_answer_s) == (1, first_answer_s)
    assert native.reasoning_tokens == reasoning_tokens


def test_chunks_of_reasoning_are_not_counted_as_tokens():
    chunks = [delta(reasoning="Hm"), delta(reasoning=" let me see"), "Yes"]
    assert measured(chunks, 5).reasoning_tokens is None
    assert measured(chunks, 5, completion_tokens_details={"reasoning_tokens": 4}).reasoning_tokens == 4


def test_reasoning_that_was_never_sent_gives_no_rate():
    native = measured(["So", *[" long"] * 99], 200, completion_tokens_details={"reasoning_tokens": 100})
    assert (native.reasoning_tokens, native.decode_s, native.prefill_s) == (100, None, None)


def test_hidden_reasoning_shows_in_the_count_where_the_server_does_not_name_it():
    sent = ["So", *[" long", ",", " it", "'s", " 4", ".\n"] * 20]
    assert measured(sent, len(sent) + 40).decode_s is None
    assert measured([delta(reasoning="Hm"), *sent], len(sent) + 10).decode_s == len(sent)


@pytest.mark.parametrize(
    ("chunks", "tokens", "decode_s"),
    [
        (["Certainly", *[" a b c d"] * 8], 33, 8),
        (["你好", *["世界和平"] * 10], 21, 10),
        ([" a b c d"] * 8, 32, None),
        ([" a b c d"] * 100, 400, 99),
        (["All of it at once"], 5, None),
    ],
)
def test_several_tokens_a_chunk_give_a_rate_unless_the_first_chunk_would_falsify_it(chunks, tokens, decode_s):
    assert measured(chunks, tokens).decode_s == decode_s


def test_chunks_that_came_with_the_first_count_as_part_of_it():
    assert measured([" a"] * 8, times=[1] * 4 + [2] * 4).decode_s is None
    assert measured([" a"] * 9, times=[1] + [2] * 4 + [3] * 4).decode_s == 2


def test_a_freeze_is_the_longest_gap():
    gaps = measured([delta(reasoning="a"), "b", delta(), "c"], 3, times=[1, 1.02, 1.2, 1.38]).gaps
    assert (gaps.lengths_us, gaps.max_s) == ([20_000, 360_000], pytest.approx(0.36))


@pytest.mark.parametrize(("said", "recorded"), [("eos_token", "stop"), ("length", "length"), ("/x", "other")])
def test_only_known_finish_reasons_are_recorded(said, recorded):
    assert measured(["a"], reason=said).finish_reason == recorded
