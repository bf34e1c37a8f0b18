"""Whole runs against servers that misbehave, and against one that does not."""

import json

import pytest

import omnibench

from .scripted_server import ORDINARY, connect, delta, finish, serve_as, usage

SENTENCES = {
    "en": "Harbour {} opens at dawn, and the ferry leaves soon after. ",
    "zh": "第{}号港口在黎明时开放，渡轮随后就出发了。",
}
TOKENS, STEP_S = 12, 0.004


def tokens_in(text):
    return len(text.encode()) // 4 + 9


def serve(server, *, context=10**9, wait_s=0.0, pauses=(STEP_S,) * TOKENS, chunks=None, field="content"):
    def reply(body):
        prompt = min(tokens_in(" ".join(m["content"] for m in body["messages"])), context)
        said = chunks or [" yes"] * TOKENS
        stream = [step for at, text in enumerate(said) for step in (pauses[at], delta(**{field: text}))]
        return [wait_s, *filter(None, stream), finish(), usage(len("".join(said).split()), prompt, cached=0)]

    server.reply = reply


@pytest.fixture
def bench(server, tmp_path):
    def run(language="en", **behaviour):
        dataset = tmp_path / language
        if not dataset.exists():
            texts = ["".join(map(SENTENCES[language].format, range(size))) for size in (5, 20, 100, 300)]
            rows = [json.dumps({"id": f"p{n}", "prompt": t, "answer": "yes"}) for n, t in enumerate(texts)]
            (tmp_path / "prompts.jsonl").write_text("\n".join(rows))
            omnibench.prepare(from_path=tmp_path / "prompts.jsonl", out=dataset, language=language)
        serve(server, **behaviour)
        host = omnibench.adapters.OpenAIChat("m", url=server.url, device="cpu")
        return omnibench.bench(dataset, adapter=host)

    return run


def found(run):
    return {finding.code: finding.sample_ids for finding in run.result.findings}


@pytest.mark.parametrize("language", SENTENCES)
@pytest.mark.parametrize("chunks", [None, [" yes", *[" yes it is so"] * 11]])
def test_an_honest_server_gives_no_finding(bench, language, chunks):
    assert found(bench(language, chunks=chunks)) == {}


@pytest.mark.parametrize("language", SENTENCES)
def test_a_server_that_cuts_prompts_is_found_and_fails_diff(bench, language):
    whole, cut = bench(language), bench(language, context=1024)
    assert found(cut) == {"prompt_truncated": ["p2", "p3"]}
    assert [row.ttft_s is None for row in cut.result.breakdowns.prompt_length] == [False, False, True, True]
    kept = [sample.latency_s for sample in cut.result.samples[:2]]
    assert cut.result.speed.total_latency_s == pytest.approx(sum(kept))
    assert cut.result.speed.measured.ttft == 2 and str(cut).count("(2 of 4 samples)") == 6
    report = omnibench.diff(whole, cut)
    assert not report.passed and {entry.samples for entry in report.speed} == {2}


def test_a_replayed_stream_gives_no_rate(bench):
    run = bench(wait_s=0.2, pauses=[0] * 40, chunks=[" yes"] * 40)
    speed = run.result.speed
    assert list(found(run)) == ["stream_was_replayed"]
    assert (speed.tok_per_s, speed.tpot_s, speed.gap_s, speed.prefill_tok_per_s) == (None,) * 4


def test_a_freeze_is_shown_and_gated(bench, tmp_path):
    smooth, frozen = bench(), bench(pauses=[STEP_S] * 6 + [0.36] + [STEP_S] * 5)
    assert frozen.result.speed.gap_s.max > 0.3 and "between chunks" in str(frozen)
    gates = omnibench.diff(smooth, frozen, max_slowdown=1.5).gates
    assert "max_slowdown.gap" in [gate.name for gate in gates if not gate.passed]
    omnibench.report([smooth, frozen], out=tmp_path / "report.html")
    assert "Longest gap" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize(
    "behaviour", [{"field": "reasoning_content"}, {"chunks": ["<th", "ink> yes", *[" yes"] * 10]}]
)
def test_tokens_all_spent_on_reasoning_are_no_answer(bench, behaviour):
    run = bench(**behaviour)
    assert list(found(run)) == ["answer_cut_off"]
    assert (run.result.answers.accuracy, run.result.speed.first_answer_s) == (0, None)


def test_the_time_to_the_answer_is_shown_only_after_reasoning(bench):
    assert "after reasoning" in str(bench(chunks=["<think>", " hm", " </think>", " yes"]))
    assert "after reasoning" not in str(bench())


def test_a_rate_that_cannot_be_measured_is_explained(bench):
    run = bench(chunks=[" yes it is so"] * 4)
    assert list(found(run)) == ["rate_unmeasured"] and run.result.speed.tok_per_s is None


@pytest.mark.parametrize("owner", ["vllm", "llamacpp"])
@pytest.mark.parametrize(
    ("ending", "said", "reason", "text"),
    [
        ("<think>\n", "Maybe yes", "length", "<think>Maybe yes"),
        ("<think>\n", "Hm</think>yes", "stop", "<think>Hm</think>yes"),
        ("<think>\n", '{"a": "yes"}', "stop", '{"a": "yes"}'),
        ("<think>\n\n</think>\n", "Maybe yes", "length", "Maybe yes"),
    ],
)
def test_reasoning_that_the_servers_template_opens_gets_its_tag(server, owner, ending, said, reason, text):
    def reply(body):
        if body.get("stream"):
            return [delta(content=said), finish(reason), usage(3)]
        if next(drops, False):  # llama-server closes the connection after a stream
            return "drop"
        in_tokens = owner == "vllm" and "messages" in body
        return 200, json.dumps({"tokens": [1, 2]} if in_tokens else {"prompt": f"Assistant: {ending}"})

    drops = iter([True])
    serve_as(server, owner)
    server.reply = reply
    generation = connect(server).generate("Hello", ORDINARY)
    assert generation.text == text
    assert (generation.backend_native.first_answer_s is None) == (text == "<think>Maybe yes")


@pytest.mark.parametrize(
    ("finished", "text"),
    [("Easy.</think>OK", "<think>Maybe yes"), ("OK", "Maybe yes"), (None, "Maybe yes")],
    ids=["opened by the template", "no reasoning", "limit refused"],
)
def test_a_server_that_hides_its_template_shows_it_in_one_finished_reply(server, finished, text):
    def reply(body):
        if body["max_tokens"] < 1000:
            return [delta(content="Maybe yes"), finish("length"), usage(2)]
        return [delta(content=finished), finish("stop"), usage(3)] if finished else (400, "{}")

    server.reply = reply
    assert connect(server).generate("Hello", ORDINARY).text == text
