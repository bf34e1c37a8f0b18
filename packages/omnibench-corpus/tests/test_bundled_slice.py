import hashlib
import subprocess
import sys
from pathlib import Path

import pytest
import soundfile

import omnibench_corpus
from omnibench_corpus import prepare
from omnibench_spec import InputError, read_manifest, read_pcm, read_references, validate

SLICE = "asr.librispeech.slice.en.v1"
CARRIED = Path(omnibench_corpus.__file__).parent / "data" / "librispeech-slice"


@pytest.fixture
def installed(home, tmp_path):
    prepare(SLICE, tmp_path / "first")
    return home / "corpora" / "librispeech-slice"


def test_it_is_the_published_audio_and_words(tmp_path):
    manifest = prepare(SLICE, tmp_path / "out")
    assert (manifest.dataset.samples, manifest.dataset.audio_s) == (11, 165.715)
    assert sum(len(item.text.split()) for item in read_references(tmp_path / "out").items) == 419
    assert read_manifest(tmp_path / "out") == manifest
    for sample in manifest.samples:
        published = soundfile.read(CARRIED / f"{sample.id}.flac", dtype="int16")[0].tobytes()
        assert read_pcm(tmp_path / "out", sample) == published
        assert sample.sha256 == hashlib.sha256(published).hexdigest()
        assert (tmp_path / "out" / sample.path).stat().st_size == 44 + len(published)


def test_it_follows_the_schemas(installed):
    pytest.importorskip("jsonschema")
    assert not validate(installed / "manifest.json")
    assert not validate(installed / "references.jsonl")


def test_every_copy_carries_its_credit(installed, tmp_path):
    for folder in installed, tmp_path / "first":
        credit = (folder / "CREDIT.txt").read_text()
        assert all(words in credit for words in ("Vassil Panayotov", "CC BY 4.0", "Changes:"))
        assert read_manifest(folder).source.credit == credit.strip()


def test_the_same_bytes_each_time_and_our_copy_is_left_alone(installed, tmp_path, snapshot):
    before = {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in installed.rglob("*")}
    prepare(SLICE, tmp_path / "second")
    assert snapshot(tmp_path / "second") == snapshot(tmp_path / "first")
    assert before == {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in installed.rglob("*")}


@pytest.mark.parametrize("damage", ["flipped byte", "missing clip", "foreign manifest", "edited manifest"])
def test_a_damaged_copy_is_replaced_before_use(damage, installed, tmp_path, snapshot, flip):
    good, clip, manifest = snapshot(installed), min(installed.glob("audio/*")), installed / "manifest.json"
    {
        "flipped byte": lambda: flip(clip, 5000),
        "missing clip": clip.unlink,
        "foreign manifest": lambda: manifest.write_text('{"clips": []}'),
        "edited manifest": lambda: manifest.write_bytes(manifest.read_bytes().replace(b'"2094"', b'"2095"')),
    }[damage]()
    prepare(SLICE, tmp_path / "second")
    assert snapshot(tmp_path / "second") == snapshot(tmp_path / "first")
    assert snapshot(installed) == good


def test_first_runs_at_once(tmp_path, home):
    code = f"import omnibench_corpus, sys; omnibench_corpus.prepare({SLICE!r}, sys.argv[1])"
    runs = [subprocess.Popen([sys.executable, "-c", code, tmp_path / name]) for name in "aab"]
    assert [run.wait() for run in runs] == [0, 0, 0]
    assert read_manifest(tmp_path / "a") == read_manifest(tmp_path / "b")
    assert not [*home.rglob(".draft-*"), *tmp_path.rglob(".draft-*")]


def test_a_home_that_cannot_be_written(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("OMNIBENCH_HOME", str(tmp_path / "file"))
    with pytest.raises(InputError, match="Set OMNIBENCH_HOME"):
        prepare(SLICE, tmp_path / "out")
