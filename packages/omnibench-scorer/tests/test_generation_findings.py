"""Cut prompts, replayed streams and cut-off answers, on counts and times that the test makes up."""

import pytest

import omnibench_spec as spec
from omnibench_scorer import SetupRuns, Turn, compare, diff, rescore, score
from omnibench_scorer._load.limits import checked_slo, meets

ENGLISH = "the ferry leaves the old harbour at nine "
CHINESE = "".join(chr(0x4E00 + number * number % 3001) for number in range(6000))


@pytest.fixture
def run(scripted):
    return lambda rows, kind="none": score(*scripted(rows, kind, "textgen"))


def found(result, code):
    return [int(name[1:]) for f in result.findings if f.code == code for name in f.sample_ids]


@pytest.mark.parametrize(
    ("counted", "cut"),
    [
        ([(ENGLISH * 500, 2048)], [0]),
        ([(ENGLISH * 10, 100), (ENGLISH * 260, 2048), (ENGLISH * 500, 2048)], [1, 2]),
        ([(CHINESE, 256)], [0]),
        ([(CHINESE[:500], 350), (CHINESE[:3000], 2048), (CHINESE, 2048)], [1, 2]),
        ([("f(x[1]);\n" * 400, 2048), ("f(x[1]);\n" * 800, 2048)], [0, 1]),
        # Cut by characters or in blocks, so that the counts differ
        ([(ENGLISH * n, t) for n, t in [(210, 1850), (240, 2010), (500, 2000), (900, 2030)]], [1, 2, 3]),
        (
            [(ENGLISH * n, t) for n, t in [(50, 630), (90, 1110), (200, 1600), (500, 2000), (900, 1100)]],
            [2, 3, 4],
        ),
        # Honest: the fewest tokens that a tokenizer could give
        ([(ENGLISH * 500, 4000), (CHINESE, 2000), ("中华人民共和国" * 900, 900), ("哈" * 4000, 250)], []),
        ([("a" + " " * 50_000 + "b", 400), ("\n" * 9000, 300), ("=" * 9000, 140), ("- " * 900, 200)], []),
        ([("a" + " " * 500, 40), ("a" + " " * 1000, 40)], []),
        # Honest: prompts made to one length, and a server that does not count
        ([(ENGLISH * 120, 1024), (CHINESE[:1500], 1024), ("f(x[1]);\n" * 170, 1024)], []),
        ([(ENGLISH * 500, 0)], []),
    ],
)
def test_cut_prompts_are_told_from_dense_ones(run, counted, cut):
    result = run([{"prompt": prompt, "prompt_tokens": tokens} for prompt, tokens in counted])
    assert found(result, "prompt_truncated") == cut


def test_scoring_again_keeps_the_cut_prompts(scripted):
    manifest, references, artifact = scripted(
        [{"prompt": ENGLISH * 500, "prompt_tokens": 512}], "answer", "textgen"
    )
    again = rescore(score(manifest, references, artifact), references, manifest=manifest)
    assert found(again, "prompt_truncated") == [0]


def timed(run, counts):
    return run([{"text": "a", "prompt_tokens": count, "latency_s": count / 100} for count in counts])


@pytest.mark.parametrize(
    ("baseline", "candidate", "cut"),
    [
        ([100, 900, 4500], [120, 920, 4096], 1),
        ([4300, 4400, 4500], [4096, 4096, 4096], 3),
        ([100, 200, 4500], [100, 200, 150], 1),
        ([100, 900, 4500], [70, 870, 4470], 0),
        ([100, 900, 4500], [70, 600, 3000], 0),
        ([4096, 4096, 4096], [4000, 4000, 4000], 0),
    ],
)
def test_a_slight_cut_shows_beside_a_run_with_the_same_tokenizer(run, baseline, candidate, cut):
    report = diff(timed(run, baseline), timed(run, candidate))
    assert report.passed == (not cut)
    assert sum(entry.samples for entry in report.speed) == 3 - cut


@pytest.mark.parametrize("labels", [("whole", "cuts"), ("cuts", "whole")])
def test_a_set_up_that_cuts_is_never_faster_nor_the_pick(run, labels):
    counts = {"whole": [100, 200, 8000, 9000] * 3, "cuts": [100, 200, 4096, 4096] * 3}
    setups = [SetupRuns(label=name, folder=name, results={0: timed(run, counts[name])}) for name in labels]
    turns = [Turn(repeat=0, round=n // 4, ran=dict.fromkeys(labels, (f"s{n:04}",))) for n in range(12)]
    limits = spec.Limits(margin=None, max_distance=None, max_slowdown=None, ignore=[])
    comparison = compare(setups, turns, limits=limits)
    assert {s.label: (s.speed.ratio, s.speed_verdict) for s in comparison.setups} == {
        "whole": (1, "level"),
        "cuts": (1, None),
    }
    assert comparison.pick == "whole"
    assert [(f.code, f.labels) for f in comparison.findings] == [("prompt_truncated", ["cuts"])]


def stream(tokens, total_s, ttft_s, **more):
    gaps = spec.Gaps(total_s=total_s, max_s=total_s, lengths_us=[1], counts=[tokens - 1])
    times = {"ttft_s": ttft_s, "first_answer_s": ttft_s, "decode_s": total_s, "clock": "client"}
    return times | {"generated_tokens": tokens, "gaps": gaps, "reused_tokens": 0} | more


@pytest.mark.parametrize(
    ("row", "replayed", "rate"),
    [
        (stream(101, 0.004, 2.0), True, None),
        (stream(101, 0.004, 2.1, clock="engine", decode_s=2.0), True, 50),
        (stream(101, 0.05, 0.2), False, 2000),
        (stream(11, 0.02, 30.0), False, 500),
        (stream(6, 0.005, 30.0), False, 1000),
        (stream(101, 0.05, 30.0, clock="engine"), False, 2000),
        (stream(1000, 0.05, 30.0, reasoning_tokens=995, decode_s=None), False, None),
    ],
)
def test_a_replay_is_told_from_a_fast_engine_and_a_long_prefill(run, row, replayed, rate):
    result = run([row])
    assert bool(found(result, "stream_was_replayed")) == replayed
    assert result.speed.tok_per_s == pytest.approx(rate)


def test_an_answer_is_cut_off_only_where_the_limit_may_have_cost_it(run):
    endings = [("yes", "length"), ("no", "stop"), ("so the", "length"), ("", "length"), ("<think>yes", None)]
    rows = [{"text": text, "finish_reason": reason} for text, reason in endings]
    assert found(run(rows, "answer"), "answer_cut_off") == [2, 3, 4]
    assert found(run(rows), "answer_cut_off") == [3, 4]


@pytest.mark.parametrize(
    ("others", "opened"), [(["Hm</think>yes"] * 2, True), (["a</think>yes", "yes"], False)]
)
def test_the_other_outputs_tell_that_the_template_opened_the_reasoning(run, others, opened):
    rows = [{"text": text, "finish_reason": "stop"} for text in others]
    result = run([*rows, {"text": "Maybe yes", "finish_reason": "length", "first_answer_s": 1.0}], "answer")
    assert [sample.answered for sample in result.samples] == [True, True, not opened]
    assert found(result, "answer_cut_off") == [2] * opened
    assert (result.speed.first_answer_s is None) == opened


def test_a_short_answer_after_hidden_reasoning_is_no_replay(run):
    result = run([stream(6, 0.05, 10.0, generated_tokens=1000, decode_s=None)])
    assert not found(result, "stream_was_replayed")


@pytest.mark.parametrize(
    ("row", "met"),
    [
        (stream(101, 0.004, 2.0, latency_s=2.01), [None, None, True]),  # replayed
        (stream(11, 0.2, 19.8, generated_tokens=1001, decode_s=None, latency_s=20.0), [None, None, True]),
        (stream(11, 0.4, 0.1, generated_tokens=41, decode_s=None, latency_s=0.5), [False, True, True]),
    ],
)
def test_a_stream_that_cannot_be_timed_meets_a_limit_on_tpot_only_for_certain(run, row, met):
    [sample] = run([row]).samples
    assert [meets(sample, checked_slo({"tpot": limit})) for limit in (0.005, 0.015, 0.03)] == met
