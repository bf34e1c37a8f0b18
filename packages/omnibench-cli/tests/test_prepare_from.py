"""Each layout of users' data, through `omnibench prepare --from` and then `omnibench bench`."""

import io
import json
import os
import subprocess
import sys
import wave

import pytest

# The host hears a clip's first sample and says the words at that place, one of six of them wrong.
HOST = """
from omnibench_producer import Generation, Transcript

class Host:
    def __init__(self, **settings):
        pass

    def transcribe(self, audio, language, task):
        return Transcript(text=["red green blue", "one too many"][audio.pcm[0]])

    def generate(self, prompt, task):
        return Generation(text=prompt.split()[-1])

    def reset_cache(self):
        pass
"""
WORDS = {"7-1-0001": "red green blue", "8-1-0001": "one two many"}
PCM = {name: bytes([n, 0]) * 8000 for n, name in enumerate(WORDS)}


def wav(pcm):
    out = io.BytesIO()
    with wave.open(out, "wb") as file:
        file.setparams((1, 2, 16000, 0, "NONE", ""))
        file.writeframes(pcm)
    return out.getvalue()


def lines(template):
    rows = enumerate(WORDS.items())
    return "".join(
        template.format(id=name, text=text, start=n / 2, end=n / 2 + 0.5) + "\n" for n, (name, text) in rows
    )


def parquet():
    pyarrow = pytest.importorskip("pyarrow")
    rows = [
        {"audio": {"bytes": wav(PCM[name]), "path": f"{name}.wav"}, "text": text}
        for name, text in WORDS.items()
    ]
    out = io.BytesIO()
    pytest.importorskip("pyarrow.parquet").write_table(pyarrow.Table.from_pylist(rows), out)
    return out.getvalue()


CLIPS = {f"clips/{name}.wav": wav(pcm) for name, pcm in PCM.items()}
LAYOUTS = {
    "folder": CLIPS | {f"clips/{name}.txt": text for name, text in WORDS.items()},
    "librispeech": CLIPS | {"clips/7-1.trans.txt": lines("{id} {text}")},
    "kaldi": {
        "call.wav": wav(b"".join(PCM.values())),
        "wav.scp": "call call.wav\n",
        "segments": lines("{id} call {start} {end}"),
        "text": lines("{id} {text}"),
    },
    "nemo": CLIPS
    | {"test.json": lines('{{"audio_filepath": "clips/{id}.wav", "duration": 0.5, "text": "{text}"}}')},
    "audiofolder": CLIPS | {"metadata.csv": "file_name,transcription\n" + lines("clips/{id}.wav,{text}")},
    "common voice": CLIPS | {"test.tsv": "client_id\tpath\tsentence\n" + lines('ann\t{id}.wav\t"{text}')},
    "parquet": {"test-00000-of-00001.parquet": parquet},
}


@pytest.fixture
def omnibench(tmp_path):
    """Writes `files` to the folder `data`, and runs the command beside it."""
    (tmp_path / "host.py").write_text(HOST)

    def omnibench(command, files=None):
        for name, content in (files or {}).items():
            content = content() if callable(content) else content
            (tmp_path / "data" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "data" / name).write_bytes(
                content if isinstance(content, bytes) else content.encode()
            )
        return subprocess.run(
            [sys.executable, "-m", "omnibench_cli", *command.split()],
            cwd=tmp_path,
            env=os.environ | {"OMNIBENCH_HOME": str(tmp_path / "home")},
            capture_output=True,
            encoding="utf-8",
        )

    return omnibench


@pytest.fixture
def result_of(omnibench, tmp_path):
    def result_of(files, flags=""):
        prepared = omnibench(f"prepare --from data --language en --out dataset {flags}", files)
        assert prepared.returncode == 0, prepared.stderr
        benched = omnibench("bench dataset --adapter host:Host --out run --json")
        assert benched.returncode == 0, benched.stderr
        assert str(tmp_path) not in benched.stdout
        return json.loads(benched.stdout)

    return result_of


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_is_scored_alike(result_of, layout):
    result = result_of(LAYOUTS[layout])
    assert [sample["id"] for sample in result["samples"]] == list(WORDS)
    assert result["identity"]["dataset"]["audio_s"] == 1.0
    assert (result["accuracy"]["wer"]["errors"], result["accuracy"]["wer"]["total"]) == (1, 6)


def test_speakers_and_terms_reach_the_result(result_of):
    table = "path;text;speaker;terms\n" + lines("{id}.wav;{text};Zoë;two|red")
    result = result_of(CLIPS | {"t.csv": table.encode("cp1252")}, "--encoding cp1252")
    assert {sample["speaker"] for sample in result["samples"]} == {"Zoë"}
    assert (result["accuracy"]["terms"]["survived"], result["accuracy"]["terms"]["total"]) == (1, 2)


def test_audio_without_text_gives_speed_alone(result_of):
    result = result_of(CLIPS)
    assert result["accuracy"] is None
    assert result["speed"]["rtfx"] > 0


def test_a_table_of_prompts(result_of):
    result = result_of({"t.csv": "prompt,answer,prefix_group\nsay a,a,x\nsay b,b,y\nsay c,c,x\nsay d,no,y\n"})
    assert [sample["phase"] for sample in result["samples"]] == ["cold", "warm", "cold", "warm"]
    assert result["answers"]["accuracy"] == 0.75


def test_text_for_only_some_clips_is_refused(omnibench, tmp_path):
    done = omnibench("prepare --from data --language en --out dataset", CLIPS | {"clips/7-1-0001.txt": "red"})
    assert done.returncode == 2
    assert "8-1-0001" in done.stderr and "Traceback" not in done.stderr
    assert not (tmp_path / "dataset").exists()
