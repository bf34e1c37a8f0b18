"""What the openai adapter measures of a chat stream."""

import hashlib
import time

import pytest
from msgspec.structs import replace

from omnibench.adapters._replies import ServerError
from omnibench_spec import InputError

from .scripted_server import (
    COLD_WARM,
    DELAY,
    FINE,
    ORDINARY,
    connect,
    delta,
    finish,
    generate,
    serve_as,
    serve_prefix_cache,
    usage,
    words,
)


def test_chunks_without_text_do_not_stop_the_first_token_clock(server):
    opening = [
        delta(role="assistant"),
        delta(role="assistant", content=""),
        b": keep-alive\n\n",
        {"choices": []},
    ]
    result = generate(server, [*opening, *words("Hi", " there"), finish(), usage(2)])
    assert result.text == "Hi there"
    assert result.backend_native.ttft_s >= DELAY


@pytest.mark.parametrize("field", ["reasoning", "reasoning_content"])
def test_reasoning_stops_the_clock_and_stays_out_of_the_text(server, field):
    result = generate(server, [DELAY, delta(**{field: "Hmm"}), finish(), usage(1)])
    assert result.text == ""
    assert result.backend_native.ttft_s >= DELAY
    result = generate(server, [DELAY, delta(**{field: "Hmm"}), 0.3, delta(content="Yes"), finish(), usage(2)])
    assert result.text == "Yes"
    assert result.backend_native.decode_s > 0.1


def test_counts_come_from_usage_not_from_chunks(server):
    native = generate(server, [*words("a b c", " d e f"), finish(), usage(6, prompt=17)]).backend_native
    assert (native.prompt_tokens, native.generated_tokens) == (17, 6)


@pytest.mark.parametrize(
    ("ending", "message"),
    [
        ([], "no finish_reason"),
        ([usage(32)], "no finish_reason"),
        (["hang up"], "broke off|no finish_reason"),
        ([finish("abort")], "gave up"),
        ([{"error": {"message": "out of memory"}}], "out of memory"),
        ([b"data: {not json\n\n"], "not in the OpenAI API's form"),
        ([b'data: {"choices": [{"delta": {"content": "\xff"}}]}\n\n'], "not in the OpenAI API's form"),
    ],
)
def test_a_stream_that_does_not_finish_fails_and_is_not_sent_again(server, ending, message):
    with pytest.raises(ServerError, match=message):
        generate(server, [delta(content="Half"), *ending])
    assert len(server.posts) == 1


@pytest.mark.parametrize("running", [None, {"completion_tokens": 4}])
def test_several_tokens_in_the_first_chunk_give_no_rates(server, running):
    first = delta(content="a b c d") | {"usage": running}
    native = generate(server, [first, *words(" e", " f"), finish(), usage(6, cached=0)]).backend_native
    assert (native.generated_tokens, native.decode_s, native.prefill_s) == (6, None, None)


def test_running_counts_vouch_for_a_window_with_merged_chunks(server):
    first = delta(content="a") | {"usage": {"completion_tokens": 1}}
    native = generate(server, [first, 0.3, delta(content=" b c d"), finish(), usage(4)]).backend_native
    assert native.generated_tokens == 4
    assert native.decode_s > 0.1


def test_the_window_reaches_a_counted_end_token(server):
    native = generate(server, [*words("a", " b"), 0.3, finish("stop"), usage(3)]).backend_native
    assert native.decode_s > 0.15


def test_decoding_leaves_out_prefill(server):
    host = connect(server)
    server.reply = lambda body: [0.2, *words("a", " b", " c", " d"), finish(), usage(4, cached=0)]
    started = time.perf_counter()
    native = host.generate("Hello", COLD_WARM).backend_native
    assert native.stages["connect"] + native.ttft_s + native.decode_s <= time.perf_counter() - started
    assert native.prefill_s == native.ttft_s >= 0.2
    assert native.decode_s > DELAY
    assert native.clock == "client"


def test_what_was_not_measured_is_none(server):
    native = generate(server, [*words("a", " b"), finish()]).backend_native
    unknown = (native.prompt_tokens, native.generated_tokens, native.reused_tokens, native.cache_hit)
    assert (*unknown, native.prefill_s, native.decode_s) == (None,) * 6
    native = generate(server, [finish("stop"), usage(1)]).backend_native
    assert (native.ttft_s, native.decode_s) == (None, None)


def test_prefill_is_not_given_for_an_unknown_share_of_the_prompt(server):
    native = generate(server, [*words("a", " b", " c"), finish(), usage(3)]).backend_native
    assert (native.prompt_tokens, native.reused_tokens, native.prefill_s) == (100, None, None)


def test_the_engines_own_timings_win(server):
    timings = {"cache_n": 280, "prompt_n": 20, "prompt_ms": 12.5, "predicted_n": 3, "predicted_ms": 40.0}
    last = finish("stop") | {"timings": timings, "tokens_cached": 303}
    native = generate(server, [delta(content="a b"), last]).backend_native
    assert (native.prompt_tokens, native.reused_tokens, native.generated_tokens) == (300, 280, 3)
    assert (native.prefill_s, native.decode_s, native.clock) == (0.0125, 0.04, "engine")


def test_events_may_be_split_anywhere(server):
    event = 'data:{"choices": [{"delta":\r\ndata: {"content": "né\u2028e"}}]}\r\n\r\n'.encode()
    assert generate(server, [*(bytes([byte]) for byte in event), finish()]).text == "né\u2028e"


@pytest.mark.parametrize("owner", ["llamacpp", "vllm", "sglang"])
def test_cold_is_cold_again_in_a_second_run(server, owner):
    serve_prefix_cache(server, owner)
    for _ in range(2):
        host, reused = connect(server), []
        for _ in range(2):
            host.reset_cache()
            reused += [host.generate("x" * 20 + end, COLD_WARM).backend_native.reused_tokens for end in "abc"]
        assert reused == [0, 20, 20] * 2
        assert [host.generate("x" * 21, ORDINARY).backend_native.reused_tokens for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(("owner", "flushes"), [("vllm", []), ("sglang", ["/flush_cache"])])
def test_a_server_that_never_reports_reuse_is_not_taken_to_report_none(server, owner, flushes):
    serve_prefix_cache(server, owner, reports=False)
    host = connect(server)
    server.posts.clear()
    host.reset_cache()
    assert [path for path, _, _ in server.posts] == flushes
    assert host.generate("Hello", COLD_WARM).backend_native.reused_tokens is None


def test_an_unknown_server_gets_standard_fields_alone(server):
    generate(server, FINE)
    assert server.posts[0][2] == {
        "model": "m",
        "messages": [{"role": "user", "content": "Hello"}],
        "max_tokens": 32,
        "temperature": 0,
        "stream": True,
        "stream_options": {"include_usage": True},
    }


def test_extra_fields_are_sent_and_recorded(server):
    host = connect(server, extra={"temperature": None, "seed": 1}, limit_field="max_completion_tokens")
    host.generate("Hello", ORDINARY)
    body = server.posts[-1][2]
    assert (body["seed"], body["max_completion_tokens"]) == (1, 32)
    assert not {"temperature", "max_tokens"} & body.keys()
    assert host.decode == {"seed": 1}
    with pytest.raises(InputError, match="extra cannot set max_tokens"):
        connect(server, extra={"max_tokens": 1})


def test_llama_cpp_is_named_by_its_own_model_file(server, tmp_path):
    weights = tmp_path / "smol.gguf"
    weights.write_bytes(b"weights")
    serve_as(server, "llamacpp", str(weights))
    server.pages["/props"] = {"build_info": "b9222-3c585b3", "model_path": str(weights)}
    host = connect(server, model="anything")
    assert (host.model.id, host.model.revision) == (
        "smol.gguf",
        f"sha256:{hashlib.sha256(b'weights').hexdigest()}",
    )
    assert (host.backend.name, host.backend.version, host.location) == (
        "llama.cpp",
        "b9222-3c585b3",
        "local_server",
    )


def test_a_chat_is_sent_whole_with_its_own_limit(server):
    turns = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Why?"}]
    connect(server).chat(turns, replace(ORDINARY, max_tokens=7))
    assert (server.posts[-1][2]["messages"], server.posts[-1][2]["max_tokens"]) == (turns, 7)


@pytest.mark.parametrize(("owner", "sent"), [("llamacpp", True), ("vllm", True), ("someone", None)])
def test_outputs_of_the_load_task_run_to_their_limit_where_the_server_allows(server, owner, sent):
    serve_as(server, owner)
    host, bodies = connect(server), []
    server.reply = lambda body: bodies.append(body) or FINE
    for task, expected in ((replace(ORDINARY, id="textgen.load.en.v1"), sent), (ORDINARY, None)):
        host.generate("Hello", task)
        assert bodies[-1].get("ignore_eos") is expected
