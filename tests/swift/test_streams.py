"""Streamed clips: the same records from both producers."""

import random
import wave

import pytest

import omnibench
import omnibench_spec as spec

from .scripted import AWKWARD, lines, run_both, run_python


@pytest.fixture
def short_clips(tmp_path):
    """Two clips, of three chunks and of two and a half."""
    (source := tmp_path / "source").mkdir()
    for name, frames in (("a", 4800), ("b", 4000)):
        with wave.open(str(source / f"{name}.wav"), "wb") as wav:
            wav.setparams((1, 2, 16000, 0, "NONE", ""))
            wav.writeframes(random.Random(frames).randbytes(2 * frames))
    omnibench.prepare(from_path=source, language="en", out=tmp_path / "dataset")
    return tmp_path / "dataset"


@pytest.mark.parametrize("streams", ["plain", "pushing", None])
def test_a_stream_at_the_pace_of_speech(swift, short_clips, tmp_path, streams):
    way = "push" if streams == "pushing" else "text"
    texts = ["the", "a cat", "a cat", "", *AWKWARD[:3]]
    calls = {4 + place: {way: text, "ns": 10**7 * place} for place, text in enumerate(texts)}
    script = {"dataset": short_clips, "stream": True, "streams": streams, "calls": calls}
    first, _ = spec.read_artifact(run_both(swift, script, tmp_path)[1]).records
    expected = {"plain": [0.1, 0.21], "pushing": [0.1, 0.2], None: []}[streams]
    assert [change.at_s for change in first.stream.changes] == expected


def test_long_flickering_texts_and_failures_with_fast_forward(swift, clips, tmp_path):
    chance, words, calls = random.Random(0), [], {}
    for number in range(1200):
        words.append(chance.choice([*AWKWARD, "word", "another", str(number)]))
        for _ in range(chance.randint(0, 3)):
            words[chance.randrange(len(words))] = chance.choice([*AWKWARD, "", "changed"])
        calls[number] = {"text": " ".join(words), "ns": chance.randrange(15 * 10**7)}
    calls |= {300: {"raise": "no"}, 500: {"text": "x" * 1_000_001}, 700: {"busy": 0}}
    script = {"dataset": clips, "fast_forward": True, "streams": "plain", "in_process": True, "calls": calls}
    python, ours = tmp_path / "python.jsonl", tmp_path / "swift.jsonl"
    assert (
        swift("run", [script | {"out": ours}])
        == [run_python(script | {"out": python})]
        == [["complete", 9, 2]]
    )
    assert lines(ours)[:-1] == lines(python)[:-1]
    assert swift("artifact", [python]) == [11]
    records = [record for record in spec.read_artifact(ours).records if isinstance(record, spec.SampleRecord)]
    assert any(len(change.splices) > 2 for record in records for change in record.stream.changes)


@pytest.mark.parametrize("script", [{"streams": "plain"}, {"streams": "pushing", "in_process": True}])
def test_fast_forward_is_refused_for_a_host_that_works_between_calls(swift, short_clips, tmp_path, script):
    (reply,) = swift(
        "run", [script | {"dataset": short_clips, "fast_forward": True, "out": tmp_path / "out"}]
    )
    assert "this host works in that time" in reply["refused"]
