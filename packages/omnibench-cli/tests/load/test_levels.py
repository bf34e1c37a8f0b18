"""`load`: the levels, the search for capacity, and what it leaves in its folder."""

import asyncio
import io
import json
import random
import wave
from pathlib import Path

import pytest
import soundfile
from pytest import approx

import omnibench
from omnibench import InputError, LevelStarted, Progress
from omnibench_producer import BackendNative, Generation, Transcript


def verdicts(loaded):
    return {level.load.concurrency or level.load.rate: level.figures.verdict for level in loaded.levels}


def test_the_search_finds_the_capacity_of_the_queue(serve):
    """With one slot, each of N users waits for the N - 1 others, and then 0.02 s for a first token."""
    loaded = omnibench.load(adapter=serve(slots=1).chat_host(), slo={"ttft": 0.24}, out="test")
    assert verdicts(loaded) == {1: "passed", 2: "passed", 4: "passed", 5: "passed", 6: "failed", 8: "failed"}
    assert (loaded.capacity.concurrency, loaded.test.findings) == (5, [])
    assert [level.speed.ttft_s.p99 for level in loaded.levels] == approx([0.02, 0.07, 0.17, 0.22, 0.27, 0.37])
    assert [(level.compared, level.changed) for level in loaded.levels[1:]] == [(100, 0)] * 5
    assert "5 users within the limits of ttft 240 ms, at 20.0 requests/s" in repr(loaded)
    assert omnibench.validate("test") == omnibench.validate("test/load.json") == []
    assert omnibench.open_load("test").test == loaded.test
    page = Path("test/report.html").read_text()
    assert page.count('class="limit"') == 1 and page.count('class="capacity"') == 3
    assert omnibench.report("test", out="again.html").read_text() == page


def test_rates_are_judged_in_order_and_a_capacity_with_nothing_above_it_is_a_floor(serve):
    flags = {"adapter": serve(slots=1).chat_host(), "slo": {"latency": 5}, "requests": 100, "out": "test"}
    loaded = omnibench.load(rate=[16, 12], **flags)
    assert (loaded.capacity.rate, [f.code for f in loaded.test.findings]) == (16, ["capacity_is_a_floor"])
    loaded = omnibench.load(rate=[22], resume=True, **flags)
    assert (verdicts(loaded), loaded.test.findings) == ({12: "passed", 16: "passed", 22: "failed"}, [])


def test_a_pass_above_a_failure_is_no_capacity(serve):
    server = serve(slots=8)
    server.on_request |= dict.fromkeys([20, 40, 60], server.stall)
    loaded = omnibench.load(adapter=server.chat_host(), concurrency=[2, 4], slo={"latency": 0.5}, out="test")
    assert (verdicts(loaded), loaded.capacity) == ({2: "failed", 4: "passed"}, None)


def test_an_inconclusive_level_runs_again_with_more_requests(serve):
    server = serve()
    server.on_request[20] = server.stall
    loaded = omnibench.load(adapter=server.chat_host(), concurrency=1, slo={"latency": 0.5}, out="test")
    assert [(v.folder, v.counts.samples, v.figures.verdict) for v in loaded.levels] == [
        ("02-users-1", 200, "passed")
    ]


def test_a_rate_runs_longer_until_its_queue_is_decided(serve):
    class Host:
        def __init__(self):
            self.slot, self.seeded = asyncio.Lock(), random.Random(0)

        async def generate(self, prompt, task):
            async with self.slot:
                await asyncio.sleep(self.seeded.uniform(0, 0.17))
            return Generation("word", BackendNative(reused_tokens=0))

        def reset_cache(self):
            pass

    flags = {"rate": 10, "slo": {"latency": 60}}
    short = omnibench.load(adapter=Host(), requests=300, out="short", **flags)
    assert (short.capacity, short.runs[0].result.findings[0].code) == (None, "queue_undecided")
    (level,) = omnibench.load(adapter=Host(), out="long", **flags).levels
    assert level.figures.verdict == "passed" and level.counts.samples > 600


def test_the_search_steps_over_one_level_in_which_the_client_was_late(serve, clock):
    async def freeze():
        clock.now_s += 0.03

    server = serve(slots=1)
    server.on_request |= dict.fromkeys(range(110, 200, 5), freeze)
    loaded = omnibench.load(adapter=server.chat_host(), slo={"ttft": 0.19}, requests=100, out="test")
    assert (verdicts(loaded)[2], loaded.capacity.concurrency) == ("inconclusive", 4)


def test_a_cache_that_cannot_be_reset_never_meets_a_prompt_twice(serve):
    server = serve(kind="silent")
    for out in ("first", "second"):
        loaded = omnibench.load(adapter=server.chat_host(), concurrency=[1, 2], slo={"ttft": 0.03}, out=out)
        assert [level.speed.ttft_s.p50 for level in loaded.levels] == approx([0.02, 0.02])
        assert loaded.capacity.concurrency == 2
    flags = {"adapter": server.chat_host(), "concurrency": 1, "slo": {"ttft": 0.03}, "requests": 100}
    assert omnibench.load(seed=loaded.levels[0].seed, out="repeated", **flags).capacity is None


def write_prompts(count):
    rows = [
        {"prompt": f"{number}: is it calm or crowded in there?", "answer": "calm"} for number in range(count)
    ]
    Path("prompts.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return {"from_path": "prompts.jsonl", "language": "en", "out": "test"}


def test_each_level_gets_its_own_part_of_a_dataset_until_none_is_left(serve):
    host = serve(kind="telling").chat_host()
    loaded = omnibench.load(adapter=host, concurrency=[1, 2, 3], slo={"latency": 1}, **write_prompts(200))
    assert verdicts(loaded) == {1: "passed", 2: "passed", 3: "inconclusive"}
    assert loaded.levels[1].compared == 0


def test_answers_that_get_worse_under_load_are_found(serve):
    host = serve(answer=lambda crowd: "calm " if crowd <= 2 else "crowded ").chat_host()
    loaded = omnibench.load(adapter=host, concurrency=[1, 2, 8], requests=40, **write_prompts(60))
    assert [level.answers for level in loaded.levels] == approx([1, 1, 0], abs=0.15)
    (finding,) = loaded.test.findings
    assert finding.code == "worse_under_load" and "of 03-users-8 have" in finding.message


def test_a_level_that_is_quick_but_wrong_does_not_count_as_capacity(serve):
    host = serve(answer=lambda crowd: "calm " if crowd <= 2 else "crowded ").chat_host()
    loaded = omnibench.load(adapter=host, concurrency=[1, 2, 8], slo={"latency": 60}, **write_prompts(100))
    assert verdicts(loaded) == {1: "passed", 2: "passed", 8: "failed"}


def test_a_level_that_was_stopped_runs_again_from_its_start(serve):
    started = []

    def interrupt(event):
        if isinstance(event, LevelStarted):
            started.append(event.load.concurrency)
        if isinstance(event, Progress) and started == [1, 2]:
            raise InterruptedError

    flags = {"adapter": serve().chat_host(), "concurrency": [1, 2], "slo": {"latency": 1}, "out": "test"}
    with pytest.raises(InterruptedError):
        omnibench.load(observer=interrupt, **flags)
    with pytest.raises(InputError, match="--resume"):
        omnibench.load(**flags)
    with pytest.raises(InputError, match="other samples"):
        omnibench.load(resume=True, prompt_words=40, **flags)
    loaded = omnibench.load(resume=True, observer=interrupt, **flags)
    assert (started, loaded.capacity.concurrency) == ([1, 2, 2], 2)
    assert [level.folder for level in loaded.levels] == ["01-users-1", "03-users-2"]
    assert Path("test/02-users-2/run-artifact.jsonl").exists()


def test_levels_of_another_set_up_are_refused(serve):
    flags = {"requests": 8, "out": "test", "resume": True}
    server = serve()
    omnibench.load(adapter=server.chat_host(), concurrency=1, **flags)
    with pytest.raises(InputError, match="another url"):
        omnibench.load(adapter=serve().chat_host(), concurrency=2, **flags)
    server.kind = "silent"
    with pytest.raises(InputError, match="differ in backend"):
        omnibench.load(adapter=server.chat_host(), concurrency=2, **flags)
    assert len(omnibench.open_load("test").levels) == 1


def test_speech_has_its_wer_at_each_level(serve):
    host = serve(slots=1).speech_host()
    loaded = omnibench.load("asr.librispeech.slice.en.v1", adapter=host, concurrency=[1, 2], out="test")
    assert [level.figures.requests_per_s for level in loaded.levels] == approx([20, 20])
    assert loaded.levels[0].wer == loaded.levels[1].wer > 0.9
    assert "Audio s/s" in repr(loaded)


def test_no_clip_is_sent_as_the_same_bytes_twice_and_each_sounds_the_same(serve):
    server, clip = serve(), omnibench.prepare("asr.librispeech.slice.en.v1", out="clips", limit=1).samples[0]
    omnibench.load("clips", adapter=server.speech_host(), concurrency=[1, 2], out="test")
    sent = [body[body.index(b"RIFF") : body.rindex(b"\r\n--")] for body in server.bodies]
    assert len(set(sent)) == len(sent) == 4  # with the warm-ups
    heard = soundfile.read(Path("clips", clip.path), dtype="int16")[0].tobytes()
    for wav in sent:
        with wave.open(io.BytesIO(wav)) as reader:
            assert (
                reader.readframes(10**9)
                == heard
                == soundfile.read(io.BytesIO(wav), dtype="int16")[0].tobytes()
            )


def test_a_cache_of_the_sound_itself_is_found_and_gives_no_capacity(serve):
    heard = set()

    class Host:
        async def transcribe(self, audio, language, task):
            await asyncio.sleep(0.01 if audio.pcm in heard else 0.2)
            heard.add(audio.pcm)
            return Transcript("word")

    Path("clips").mkdir()
    for number in range(100):
        soundfile.write(f"clips/{number}.wav", [number / 200, -0.5] * 800, 16000)
    loaded = omnibench.load(
        from_path="clips", language="en", adapter=Host(), concurrency=[1, 4], slo={"latency": 1}, out="test"
    )
    assert verdicts(loaded) == {1: "passed", 4: "inconclusive"}
    assert loaded.test.findings[0].code == "cached_transcripts"


def test_the_command_runs_levels_in_a_child(serve, shell):
    flags = f"--set url={serve().url} --set device=cpu --requests 12"
    done = shell(f"load {flags} --concurrency 2,1 --slo latency=1000 --out test", 1)
    assert "Running 2 users: 12 requests" in done.stderr
    assert "No level is shown to meet the limits" in done.stdout
    levels = shell.json(f"load {flags} --concurrency 1,2 --out test --resume")["levels"]
    assert [(level["counts"]["ok"], level["figures"]["verdict"]) for level in levels] == [(12, None)] * 2


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({}, "--slo"),
        ({"concurrency": [1], "rate": [1]}, "one of them"),
        ({"concurrency": [0]}, "not valid"),
        ({"concurrency": 1, "prompt_words": 5}, "--prompt-words"),
        ({"concurrency": 1, "limit": 5}, "--requests"),
        ({"concurrency": 10**5, "requests": 10**9}, "at most"),
        ({"target": "asr.librispeech.slice.en.v1", "slo": {"latency": 1}}, "needs 100 requests"),
        ({"target": "textgen.shared_prefix.en.v1", "concurrency": 1}, "one at a time"),
    ],
)
def test_bad_input_is_refused_before_any_request(scratch, keywords, message):
    with pytest.raises(InputError, match=message):
        omnibench.load(out="test", **keywords)
    assert not Path("test").exists()


def test_generated_prompts_have_the_length_asked_for_and_share_no_start(scratch):
    few, many = (
        omnibench.prepare("textgen.load.en.v1", out=f"d{n}", limit=n, prompt_words=60, max_tokens=9)
        for n in (5, 500)
    )
    assert (many.samples[:5], many.task.max_tokens) == (few.samples, 9)
    assert {len(sample.prompt.split()) for sample in many.samples} == {60}
    assert len({sample.prompt[:13] for sample in many.samples}) == 500
