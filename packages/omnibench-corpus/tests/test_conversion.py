import subprocess
import sys

import numpy as np
import pytest
import soundfile

from omnibench_corpus import prepare_from
from omnibench_spec import InputError, read_pcm


@pytest.fixture
def source(tmp_path):
    (tmp_path / "source").mkdir()
    return tmp_path / "source"


@pytest.fixture
def imported(source, tmp_path):
    """The first clip's samples, with 1.0 as full scale, and the conversions."""

    def run(path=source):
        manifest = prepare_from(path, tmp_path / "out", language="en")
        pcm = read_pcm(tmp_path / "out", manifest.samples[0])
        return np.frombuffer(pcm, "<i2") / 32768, manifest.source.conversions

    return run


def sine(seconds, level=0.5):
    return level * np.sin(2 * np.pi * 440 * np.arange(round(seconds * 16_000)) / 16_000)


@pytest.mark.parametrize(
    ("name", "rate", "channels", "subtype", "tolerance", "noted"),
    [
        ("a.wav", 44_100, 2, "PCM_16", 1e-3, "resampled from 44100 Hz with soxr"),
        ("a.wav", 8_000, 1, "ULAW", 0.03, "ULAW samples rounded to 16 bits"),
        ("a.wav", 16_000, 6, "FLOAT", 1e-4, "6 channels averaged to one"),
        ("a.flac", 96_000, 1, "PCM_24", 1e-3, "decoded from FLAC"),
        ("a.aiff", 16_000, 1, "PCM_16", 1e-4, "decoded from AIFF"),
        ("a.ogg", 48_000, 2, "VORBIS", 0.05, "decoded from OGG"),
    ],
)
def test_a_tone_comes_through(name, rate, channels, subtype, tolerance, noted, source, tone, imported):
    tone(source / name, seconds=1, rate=rate, channels=channels, subtype=subtype)
    samples, conversions = imported()
    assert len(samples) == 16_000
    assert np.abs(samples - sine(1))[400:-400].max() < tolerance
    assert noted in conversions


def test_a_long_mp3_has_no_seams(source, tone, imported):
    tone(source / "a.mp3", seconds=14, rate=44_100, channels=2)
    samples, _ = imported()
    assert len(samples) == 14 * 16_000
    assert np.abs(samples - sine(14))[2000:-2000].max() < 0.03


@pytest.mark.parametrize("fault", ["no index", "joined"])
def test_an_mp3_that_would_be_cut_off_is_refused(fault, source, imported):
    loud_then_silent = np.r_[np.random.default_rng(0).normal(0, 0.2, 44_100), np.zeros(9 * 44_100)]
    soundfile.write(source / "a.mp3", loud_then_silent, 44_100)
    data = (source / "a.mp3").read_bytes()
    (source / "a.mp3").write_bytes(data * 2 if fault == "joined" else data[data.index(b"\xff\xfb", 100) :])
    with pytest.raises(InputError, match="more audio follows"):
        imported()


def test_an_mp3_without_an_index_at_a_constant_rate(source, tone, imported):
    mp3 = tone(source / "a.mp3", seconds=30, rate=44_100, bitrate_mode="CONSTANT", compression_level=0.6)
    data = mp3.read_bytes()
    mp3.write_bytes(data[data.index(b"\xff\xfb", 100) :] + b"TAG" + bytes(125))
    assert len(imported()[0]) / 16_000 == pytest.approx(30, abs=0.1)


def test_floats_above_full_scale_are_made_quieter(source, tone, imported):
    tone(source / "a.wav", level=3.0, subtype="FLOAT")
    samples, conversions = imported()
    assert np.abs(samples - sine(0.25, level=1)).max() < 1e-4
    assert "level lowered so that peaks fit" in conversions


def test_overshoot_from_resampling_neither_clips_nor_wraps(source, imported):
    square = np.where(np.arange(48_000) // 240 % 2, -32768, 32767).astype("int16")
    soundfile.write(source / "a.wav", square, 48_000)
    halves = imported()[0].reshape(-1, 80)[:, 2:-2]
    assert (halves[::2] > 0.6).all()
    assert (halves[1::2] < -0.6).all()
    assert np.median(np.abs(halves)) < 0.95


def test_every_16_bit_value_survives_a_wider_format(source, imported):
    values = np.arange(-32768, 32768) / 32768
    soundfile.write(source / "a.wav", values, 16_000, subtype="FLOAT")
    assert (imported()[0] == values).all()


def test_a_flac_of_unstated_length(source, tone, imported):
    flac = tone(source / "a.flac", seconds=1)
    data = bytearray(flac.read_bytes())
    data[22:26] = bytes(4)
    flac.write_bytes(data)
    assert len(imported()[0]) == 16_000


def test_a_segment_is_those_very_samples(source, imported):
    ramp = np.arange(32_000, dtype="int16")
    soundfile.write(source / "a.flac", ramp, 16_000)
    (source / "m.jsonl").write_text(
        '{"audio_filepath": "a.flac", "offset": 0.5, "duration": 0.25, "text": "x"}'
    )
    assert (imported(source / "m.jsonl")[0] * 32768 == ramp[8000:12000]).all()


@pytest.mark.parametrize(
    ("offset", "message"), [(0.5, "the recording at 1.00 s"), (3, "after the recording's end")]
)
def test_a_segment_outside_its_recording(offset, message, source, tone, imported):
    tone(source / "a.wav", seconds=1)
    (source / "m.jsonl").write_text(
        f'{{"audio_filepath": "a.wav", "offset": {offset}, "duration": 2, "text": "x"}}'
    )
    with pytest.raises(InputError, match=message):
        imported(source / "m.jsonl")


def test_all_unusable_files_are_listed_and_nothing_is_left(source, tone, tmp_path):
    tone(source / "fine.wav")
    tone(source / "empty.wav", seconds=0)
    tone(source / "endless.wav", hz=0.1, rate=1, seconds=7 * 3600)
    (source / "junk.wav").write_text("not audio at all")
    soundfile.write(source / "nan.wav", [0.1, float("nan")], 16_000, subtype="FLOAT")
    cut = tone(source / "cut.flac", seconds=3)
    cut.write_bytes(cut.read_bytes()[: cut.stat().st_size // 2])
    causes = {
        "cut.flac": "damaged",
        "empty.wav": "holds no sound",
        "endless.wav": "longer than the limit of 6 hours",
        "gone.wav": "no such file",
        "junk.wav": "cannot be read as audio",
        "nan.wav": "holds samples that are not numbers",
    }
    (source / "m.csv").write_text(
        "file_name,text\n" + "".join(f"{name},x\n" for name in ["fine.wav", *causes])
    )
    with pytest.raises(InputError) as refusal:
        prepare_from(source / "m.csv", tmp_path / "out", language="en")
    assert all(f"{name}: {cause}" in str(refusal.value) for name, cause in causes.items())
    assert "fine.wav" not in str(refusal.value)
    assert list(tmp_path.iterdir()) == [source]


def test_a_long_clip_is_never_held_whole(source, tmp_path):
    soundfile.write(source / "a.flac", np.zeros(8_000 * 1200, "int16"), 8_000)
    code = """
import sys, tracemalloc, omnibench_corpus, numpy, soundfile, soxr
tracemalloc.start()
seconds = omnibench_corpus.prepare_from(*sys.argv[1:], language="en").dataset.audio_s
print(seconds, tracemalloc.get_traced_memory()[1])
"""
    output = subprocess.check_output([sys.executable, "-c", code, source, tmp_path / "out"])
    seconds, peak_bytes = map(float, output.split())
    assert seconds == 1200
    assert peak_bytes < 1200 * 16_000 * 2 / 2
