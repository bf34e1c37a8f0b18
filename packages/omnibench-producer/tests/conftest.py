import hashlib
import wave

import pytest

import omnibench_spec as spec
from omnibench_producer import Backend, Model, Producer


def write_manifest(folder, samples, modality, mode="ordinary"):
    task = spec.Task(id="test.v1", modality=modality, language="en", mode=mode, max_tokens=None)
    source = spec.Source(credit=None, conversions=[], skipped=0)
    manifest = spec.Manifest(
        schema_version=spec.SCHEMA_VERSION,
        task=task,
        dataset=spec.dataset_id(samples),
        source=source,
        samples=samples,
    )
    spec.write_document(folder / "manifest.json", manifest)
    return folder


@pytest.fixture
def clips_of(tmp_path):
    """Makes a clip of each duration, from c0. Every byte of a clip is its number."""

    def make(*durations):
        folder = tmp_path / "clips"
        (folder / "audio").mkdir(parents=True, exist_ok=True)
        samples = []
        for number, duration_s in enumerate(durations):
            pcm, path = bytes([number]) * round(32000 * duration_s), f"audio/{number}.wav"
            with wave.open(str(folder / path), "wb") as wav:
                wav.setparams((1, 2, 16000, 0, "NONE", ""))
                wav.writeframes(pcm)
            digest = hashlib.sha256(pcm).hexdigest()
            samples.append(
                spec.AudioInput(
                    id=f"c{number}",
                    path=path,
                    sha256=digest,
                    duration_s=duration_s,
                    speaker=None,
                    language=None,
                    tags=None,
                )
            )
        return write_manifest(folder, samples, "asr")

    return make


@pytest.fixture
def clips(clips_of):
    return clips_of(*[0.1] * 5)


@pytest.fixture
def prompts(tmp_path):
    """Makes the prompts a0 to c2, in three prefix groups. A prompt is its own id."""

    def make(mode="shared_prefix_cold_warm"):
        ids = [group + number for group in "abc" for number in "012"]
        samples = [spec.prompt_input(i, i, prefix_group=i[0]) for i in ids]
        return write_manifest(tmp_path / mode, samples, "textgen", mode)

    return make


@pytest.fixture
def text_dataset(tmp_path):
    return lambda *samples: write_manifest(tmp_path / "text", list(samples), "textgen")


@pytest.fixture
def make_producer():
    def make(**keywords):
        return Producer(
            **{"model": Model(id="m"), "backend": Backend(name="b", version="1", device="cpu")} | keywords
        )

    return make


@pytest.fixture
def producer(make_producer):
    return make_producer()


@pytest.fixture
def out(tmp_path):
    return tmp_path / "run.jsonl"
