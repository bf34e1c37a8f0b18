"""Takes, the read-aloud set and local copies of the public sets, through `omnibench bench`."""

import json
import wave
from pathlib import Path

import pytest

HOST = """
from omnibench_producer import Transcript

class Host:
    def __init__(self, **settings):
        pass

    def transcribe(self, audio, language, task):
        return Transcript(text="ask Ada about Kafka")
"""


@pytest.fixture(autouse=True)
def host(shell, monkeypatch):
    monkeypatch.chdir(shell.folder)
    Path("host.py").write_text(HOST)


def save(files):
    """Writes each text as text, and each number as a second of buzz at that sample rate."""
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            Path(name).write_text(content)
            continue
        with wave.open(name, "wb") as wav:
            wav.setparams((1, 2, content, 0, "NONE", ""))
            wav.writeframes((b"\x00\x20" * 50 + b"\x00\xe0" * 50) * (content // 100))


def errors(result):
    return result["accuracy"]["wer"]["errors"], result["accuracy"]["wer"]["total"]


TAKES = {
    "takes/1/a.wav": 16_000,
    "takes/1/text.txt": "Ask Ada about Kafka.",
    "takes/2/a.wav": 16_000,
    "takes/2/text.txt": "Ask Ada about coffee.",
    "takes/3/a.wav": 16_000,
}


def test_consensus_is_a_distance_and_never_an_error_rate(shell):
    save(TAKES)
    assert "1 half-written" in shell("prepare asr.takes.consensus.v1 --source takes --out kept").stdout
    summary = shell("bench kept --out run --adapter host:Host").stdout
    result = json.loads(Path("run/result.json").read_bytes())
    assert result["accuracy"] is None
    assert (result["consensus"]["distance"], result["consensus"]["agreement"]) == (1 / 8, 1 / 2)
    assert "WER" not in summary


def test_latency_is_speed_alone(shell):
    save(TAKES)
    result = shell.json("bench asr.takes.latency.v1 --source takes --language de --adapter host:Host")
    assert (result["accuracy"], result["consensus"], result["counts"]["ok"]) == (None, None, 2)
    assert result["identity"]["task"]["language"] == "de"


def test_a_take_at_another_rate_is_refused_and_imports(shell):
    save({"takes/1/a.wav": 44_100, "takes/1/text.txt": "ask Ada about Kafka"})
    assert (
        "a.wav: found 44100 Hz"
        in shell("bench asr.takes.consensus.v1 --source takes --adapter host:Host", 2).stderr
    )
    result = shell.json("bench --from takes --language en --reference-kind consensus --adapter host:Host")
    assert result["consensus"]["agreement"] == 1


def test_recordings_are_scored_for_words_and_terms(shell):
    save({"a.wav": 48_000, "p.txt": "Ask Ada about Redis.", "t.txt": "Ada\nRedis\nKafka"})
    shell("read-aloud add a.wav --passage p.txt --terms t.txt")
    result = shell.json("bench asr.read_aloud.en.v1 --adapter host:Host")
    assert errors(result) == (1, 4)
    assert [result["accuracy"]["terms"][key] for key in ("survived", "total", "invented")] == [1, 2, 1]
    assert shell.json("bench asr.known_words.en.v1 --adapter host:Host")["counts"]["ok"] == 12

    stored = next(Path("home/read-aloud").rglob("audio.wav"))
    stored.write_bytes(stored.read_bytes()[:-1] + b"\x01")
    assert "is damaged" in shell("bench asr.read_aloud.en.v1 --adapter host:Host", 2).stderr


def test_a_copy_of_fleurs(shell):
    save({"en_us/test/7.wav": 16_000, "en_us/test.tsv": "1\t7.wav\tAsk Ada, please.\tx\tx |\t16000\tMALE\n"})
    assert errors(shell.json("bench asr.fleurs.en.v1 --source en_us --adapter host:Host")) == (2, 3)


def test_a_copy_of_librispeech(shell, reference_data):
    Path("copy").symlink_to(reference_data / "librispeech-test-other")
    task = "asr.librispeech.test_other.en.v1 --source copy"
    dataset = shell.json(f"bench {task} --adapter host:Host")["identity"]["dataset"]
    assert (dataset["samples"], round(dataset["audio_s"], 2)) == (50, 381.53)
    five = shell.json(f"prepare {task} --limit 5 --out five")["samples"]
    assert len({sample["speaker"] for sample in five}) == 5
