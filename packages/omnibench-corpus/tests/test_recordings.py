import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import soundfile

from omnibench_corpus import (
    Passage,
    add_recording,
    prepare,
    read_passage,
    read_recording,
    recording_ids,
    remove_recording,
)
from omnibench_spec import InputError, read_references

READ_ALOUD = "asr.read_aloud.en.v1"
KNOWN_WORDS = "asr.known_words.en.v1"
PASSAGE = Passage(text="Ask Ada.\n\nShe uses Kafka.", vocabulary=("Ada", "Kafka"))


@pytest.fixture
def wav(tmp_path, tone):
    return tone(tmp_path / "reading.wav", rate=44_100, channels=2)


def test_our_passage_takes_about_a_minute():
    passage = read_passage()
    assert 140 <= len(passage.text.split()) <= 170
    assert 20 <= sum(term in passage.text for term in passage.vocabulary) < len(passage.vocabulary)


def test_a_users_passage(tmp_path):
    (tmp_path / "p.txt").write_bytes(b"\xef\xbb\xbf\r\nAsk\r\n  Ada.\r\n \r\n\r\nShe uses Kafka.\r\n")
    (tmp_path / "t.txt").write_bytes(b"Ada\r\n\r\nKafka\r\n")
    assert read_passage(tmp_path / "p.txt", tmp_path / "t.txt") == PASSAGE
    (tmp_path / "p.txt").write_text(" \n")
    with pytest.raises(InputError, match="is empty"):
        read_passage(tmp_path / "p.txt")


def test_each_recording_is_scored_against_its_own_passage(wav, tmp_path):
    first = add_recording(wav, PASSAGE)
    second = add_recording(wav.read_bytes(), Passage(text="Ask for Redis.", vocabulary=("Ask", "Kafka")))
    assert [read_recording(name) for name in recording_ids()] == [first, second]
    manifest = prepare(READ_ALOUD, tmp_path / "out")
    references = read_references(tmp_path / "out")
    assert [(item.text, item.terms) for item in references.items] == [
        ("Ask Ada. She uses Kafka.", ["Ada", "Kafka"]),
        ("Ask for Redis.", ["Ask", "Kafka"]),
    ]
    assert references.vocabulary == ["Kafka"]
    assert [sample.sha256 for sample in manifest.samples] == [first.sha256, second.sha256]
    assert "resampled from 44100 Hz with soxr" in manifest.source.conversions


def test_known_words_needs_no_recording(wav, tmp_path):
    with pytest.raises(InputError, match="no recordings yet"):
        prepare(READ_ALOUD, tmp_path / "out")
    assert prepare(KNOWN_WORDS, tmp_path / "out").dataset.samples == 11
    name = add_recording(wav, PASSAGE).id
    assert prepare(KNOWN_WORDS, tmp_path / "out").dataset.samples == 12
    remove_recording(name)
    with pytest.raises(InputError, match="only copy"):
        prepare(KNOWN_WORDS, tmp_path / "out")


def test_recordings_made_at_once_all_survive(wav):
    with ThreadPoolExecutor(8) as pool:
        made = list(pool.map(lambda _: add_recording(wav, PASSAGE).id, range(16)))
    assert sorted(made) == recording_ids()
    assert len(set(made)) == 16


@pytest.mark.parametrize("kind", ["zeros", "offset", "hiss", "click"])
def test_silence_is_refused_and_leaves_nothing(kind, tmp_path, home):
    samples = {
        "zeros": np.zeros(48_000),
        "offset": np.full(48_000, 0.1),
        "hiss": np.random.default_rng(0).normal(0, 0.0005, 48_000),
        "click": np.eye(1, 48_000, 47_000)[0],
    }[kind]
    soundfile.write(tmp_path / "a.wav", samples, 16_000)
    with pytest.raises(InputError, match="silent"):
        add_recording(tmp_path / "a.wav", PASSAGE)
    assert not list((home / "read-aloud").iterdir())


def test_a_quiet_voice_is_not_silence(tmp_path, tone):
    assert add_recording(tone(tmp_path / "a.wav", seconds=2, level=0.01), PASSAGE).duration_s == 2


@pytest.mark.parametrize("task", [READ_ALOUD, KNOWN_WORDS])
def test_a_flipped_byte_of_audio_is_caught(task, wav, home, tmp_path, flip):
    name = add_recording(wav, PASSAGE).id
    flip(home / "read-aloud" / name / "audio.wav", 1000)
    with pytest.raises(InputError, match=f"read-aloud rm {name}"):
        prepare(task, tmp_path / "out")
    remove_recording(name)
    assert recording_ids() == []


def test_any_flipped_byte_of_the_details_is_caught(wav, home, flip):
    name = add_recording(wav, PASSAGE).id
    details = home / "read-aloud" / name / "recording.json"
    for at in range(details.stat().st_size):
        flip(details, at)
        with pytest.raises(InputError, match="damaged"):
            read_recording(name)
        flip(details, at)


def test_a_later_format_is_refused_by_name(wav, home):
    name = add_recording(wav, PASSAGE).id
    details = home / "read-aloud" / name / "recording.json"
    assert json.loads(details.read_bytes())["format_version"] == 1
    details.write_text('{"format_version": 2}')
    with pytest.raises(InputError, match=r"format version 2.*Upgrade"):
        read_recording(name)


def test_removing_stays_inside_the_set(wav, home, tmp_path, snapshot):
    name = add_recording(wav, PASSAGE).id
    (home / "results").mkdir()
    before = snapshot(home)
    for other in "", ".", "..", "../results", str(home / "results"), f"{name}/..", f"{name}/audio.wav":
        with pytest.raises(InputError, match="no recording"):
            remove_recording(other)
    (home / "read-aloud" / "0002-abcdef").symlink_to(tmp_path)
    remove_recording("0002-abcdef")
    assert snapshot(home) == before
    assert wav.exists()
