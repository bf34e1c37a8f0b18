"""Streamed runs from a scripted host to their figures, gates and views. The clock is scripted too."""

import itertools
import wave

import pytest

import omnibench
from omnibench.adapters import Pocketsphinx
from omnibench_producer import Backend, BackendNative, Model, Producer, Transcript
from omnibench_spec import InputError, read_manifest, validate

MS = 10**6


class Scripted:
    """Each clip's script is its partial texts, one for a chunk, then its final text."""

    def __init__(self, *scripts, feed_ms=20, finish_ms=300):
        self.scripts, self.feed_ms, self.finish_ms, self.now = itertools.cycle(scripts), feed_ms, finish_ms, 0

    def open_stream(self, language, task):
        *partials, self.final = next(self.scripts)
        self.partials = iter(partials)
        return self

    def feed(self, pcm):
        self.now += self.feed_ms * MS
        return next(self.partials, None)

    def finish(self):
        self.now += self.finish_ms * MS
        return Transcript(self.final)

    def transcribe(self, audio, language, task):
        return self.open_stream(language, task).finish()


@pytest.fixture
def scored(scratch):
    """Runs a host over clips of half a second in which `the cat sat` is said."""
    numbers = itertools.count()

    def run(host, clips=1, **options):
        dataset, out = scratch / f"dataset{clips}", scratch / f"run{next(numbers)}.jsonl"
        if not dataset.exists():
            (source := scratch / f"clips{clips}").mkdir()
            for number in range(clips):
                (source / f"{number:02}.txt").write_text("the cat sat")
                with wave.open(str(source / f"{number:02}.wav"), "wb") as wav:
                    wav.setparams((1, 2, 16000, 0, "NONE", ""))
                    wav.writeframes(bytes([number, 9]) * 8000)
            omnibench.prepare(from_path=source, language="en", out=dataset)
        producer = Producer(
            model=Model(id="m"), backend=Backend(name="b", device="cpu"), clock=lambda: host.now
        )
        producer.run(dataset, host, out, **{"warmup": 0, "fast_forward": True} | options)
        return omnibench.score(out, dataset=dataset)

    return run


STEADY = ["the", "the cat", "the cat sat"]
FLICKERING = [None, "a", "the cap", "the cap is", "the cat sad", "the cat sat"]


def test_the_figures_are_those_worked_out_by_hand(scored, scratch):
    run = scored(Scripted(FLICKERING, STEADY), clips=2)
    streaming = run.result.streaming
    # The last chunk is due at 500 ms and takes 20 ms, then `finish` takes 300 ms.
    assert streaming.final_s.p50 == pytest.approx(0.32)
    # The first texts come 20 ms after the second chunk, and after the first.
    assert (streaming.first_text_s.p50, streaming.first_text_s.p90) == pytest.approx((0.17, 0.21))
    # Erased are `a`, then `cap is`, then `sad`. Six words are final.
    assert streaming.revision_rate == pytest.approx(4 / 6)
    assert streaming.lag_s.p99 == pytest.approx(0.02)
    assert run.result.speed.rtfx is None
    assert [row["erased_words"] for row in run.rows()] == [4, 0]
    assert "Final text median 320 ms" in " ".join(repr(run).split())
    run.save(scratch / "result.json")
    validate(scratch / "result.json")
    assert (
        omnibench.score(scratch / "result.json", dataset=scratch / "dataset2").result.streaming == streaming
    )


@pytest.mark.parametrize(
    ("texts", "erased"),
    [
        (["hel", "hello wor", "hello world"], 0),
        ([" the  cat ", "the cat", "the\ncat sat"], 0),
        (["the cat sat", "The cat sat"], 3),
        (["the cat sat", "", "the"], 3),
        (["the cat", "the ca", "the cat"], 1),
        (["今天天汽", "今天天气很", "今天天气很好"], 1),
    ],
)
def test_a_word_is_erased_when_a_letter_of_it_or_of_an_earlier_word_goes(scored, texts, erased):
    assert scored(Scripted(texts)).rows()[0]["erased_words"] == erased


def test_a_hosts_stages_may_cover_the_whole_clip(scored):
    class Reporting(Scripted):
        def finish(self):
            return Transcript(super().finish().text, BackendNative(stages={"decode": 0.4}))

    run = scored(Reporting(STEADY))
    assert "timing_exceeds_latency" not in [finding.code for finding in run.result.findings]
    assert "decode 400 ms" in repr(run)


def test_shards_give_the_figures_of_the_whole_run(scored, scratch):
    whole, host = scored(Scripted(FLICKERING), clips=3), Scripted(FLICKERING)
    producer = Producer(model=Model(id="m"), backend=Backend(name="b", device="cpu"), clock=lambda: host.now)
    for index in (1, 2):
        producer.run("dataset3", host, f"{index}.jsonl", fast_forward=True, shard=(index, 2))
    assert (
        omnibench.score(["1.jsonl", "2.jsonl"], dataset="dataset3").result.streaming == whole.result.streaming
    )
    producer.run("dataset3", host, "whole-clips.jsonl", shard=(2, 2))
    with pytest.raises(InputError, match=r"run_profile\.stream"):
        omnibench.score(["1.jsonl", "whole-clips.jsonl"], dataset="dataset3")


def test_splices_that_do_not_fit_are_refused(scored, scratch):
    scored(Scripted(STEADY))
    (damaged := scratch / "damaged.jsonl").write_text(
        (scratch / "run0.jsonl").read_text().replace('"end":3', '"end":0')
    )
    with pytest.raises(InputError, match="splices do not fit"):
        omnibench.score(damaged, dataset=scratch / "dataset1")


def test_a_host_without_partial_texts_has_no_revision_rate(scored):
    host = Scripted(STEADY)
    whole = type("Whole", (), {"transcribe": host.transcribe, "now": property(lambda _: host.now)})()
    streaming = scored(whole).result.streaming
    assert (streaming.final_s.p50, streaming.first_text_s.p50) == pytest.approx((0.3, 0.8))
    assert (streaming.revision_rate, streaming.lag_s) == (None, None)


@pytest.mark.parametrize(("feed_ms", "finish_ms", "is_found"), [(99, 3000, False), (120, 0, True)])
def test_a_host_that_is_slower_than_speech_is_named(scored, feed_ms, finish_ms, is_found):
    result = scored(Scripted(STEADY, feed_ms=feed_ms, finish_ms=finish_ms)).result
    assert ("cannot_keep_up" in [finding.code for finding in result.findings]) == is_found


def test_a_host_that_queues_has_no_lag_and_is_judged_by_its_late_text(scored):
    class Queueing(Scripted):
        def listen(self, on_text):
            self.on_text = on_text

        def finish(self):
            self.now += 2500 * MS
            self.on_text("the cat s")
            return super().finish()

    result = scored(Queueing(STEADY, feed_ms=0), stream=True, fast_forward=False).result
    assert result.streaming.lag_s is None
    assert "cannot_keep_up" in [finding.code for finding in result.findings]


def test_more_flicker_fails_a_diff_although_the_final_texts_are_the_same(scored):
    steady, flickering = scored(Scripted(STEADY), clips=12), scored(Scripted(FLICKERING), clips=12)
    report = omnibench.diff(steady, flickering)
    assert (report.verdict, report.passed) == ("regressed", False)
    assert "revised words (0.0% to 133.3%)" in report.reason
    assert omnibench.diff(steady, flickering, ignore="revisions").passed
    assert omnibench.diff(flickering, steady).passed


def test_a_stream_is_set_beside_whole_clips_by_its_wait_for_the_final_text(scored):
    whole = scored(Scripted(STEADY, finish_ms=160), clips=12, fast_forward=False)
    streamed = scored(Scripted(FLICKERING), clips=12)
    report = omnibench.diff(whole, streamed, max_slowdown=1.5)
    assert {s.figure: s.slowdown for s in report.speed} == pytest.approx({"final": 2, "first_text": 1 / 3})
    assert [gate.name for gate in report.gates if not gate.passed] == ["max_slowdown.final"]
    assert omnibench.diff(streamed, whole).verdict == "identical"


def test_compare_sets_a_model_against_itself_on_whole_clips(scored, shell):
    scored(Scripted(STEADY), clips=2)
    table = shell("compare dataset2 --fast-forward --vary stream=false,true --rounds 1 --out both").stdout
    compared = omnibench.open_comparison("both")
    assert [setup.speed.figure for setup in compared.setups] == ["latency", "final"]
    assert [run.result.run_profile.stream for run in compared.runs.values()] == [None, "fast_forward"]
    assert "Final p50" in table
    assert "stream" in shell("compare dataset2 --vary stream=no,yes --out bad", status=2).stderr


def test_the_report_has_a_timeline_whose_words_can_be_left_out(scored, scratch):
    run = scored(Scripted(["<b>private", "the cat sat"]))
    omnibench.report([run], out="words.html")
    omnibench.report([run], out="bare.html", no_text=True)
    words, bare = ((scratch / name).read_text() for name in ("words.html", "bare.html"))
    assert "&lt;b&gt;private" in words
    assert "1 word erased at 820 ms" in bare
    assert "private" not in bare


def test_pocketsphinx_hears_a_clip_the_same_whatever_came_before(scratch):
    omnibench.prepare("asr.librispeech.slice.en.v1", out="slice")
    shortest = sorted(read_manifest("slice").samples, key=lambda clip: clip.duration_s)[:2]
    first, second = ((scratch / "slice" / clip.path).read_bytes()[44:] for clip in shortest)

    def texts(host, pcm):
        stream = host.open_stream("en", None)
        return [*(stream.feed(pcm[at : at + 3200]) for at in range(0, len(pcm), 3200)), stream.finish().text]

    used = Pocketsphinx()
    abandoned = used.open_stream("en", None)
    abandoned.feed(first)
    abandoned.close()
    assert texts(used, b"") == [""]
    assert texts(used, second) == texts(Pocketsphinx(), second)
    assert len(set(texts(used, first))) > 5
