import struct

import pytest

from omnibench_corpus import prepare, prepare_from
from omnibench_spec import ConsensusReference, InputError, NoReference, read_references

CONSENSUS = "asr.takes.consensus.v1"
LATENCY = "asr.takes.latency.v1"


@pytest.fixture
def takes(tmp_path):
    return tmp_path / "takes"


@pytest.fixture
def take(takes, tone):
    def save(name, text=b"hello\n", **audio):
        wav = tone(takes / name / "audio.wav", **audio)
        if text is not None:
            wav.with_name("text.txt").write_bytes(text)
        return wav

    return save


def test_complete_takes_are_read_and_the_rest_counted(take, takes, tmp_path, snapshot):
    take("2026-02", b"second")
    take("2026-01", b"first").with_name("._audio.wav").write_bytes(b"a resource fork")
    take("no-text", None)
    take("no-audio").unlink()
    take("empty-audio").write_bytes(b"")
    take("header-only", seconds=0)
    cut = take("cut-short")
    cut.write_bytes(cut.read_bytes()[:3000])
    (takes / "index.db").touch()
    before = snapshot(takes)

    manifest = prepare(CONSENSUS, tmp_path / "out", source=takes)

    references = read_references(tmp_path / "out").items
    assert [(item.id, item.text) for item in references] == [("2026-01", "first"), ("2026-02", "second")]
    assert all(isinstance(item, ConsensusReference) for item in references)
    assert (manifest.source.skipped, manifest.source.conversions) == (5, [])
    assert snapshot(takes) == before


def test_latency_has_the_same_clips_and_none_of_the_words(take, takes, tmp_path, snapshot):
    take("a", b"private words")
    latency = prepare(LATENCY, tmp_path / "latency", source=takes, language="PT_br")
    assert latency.dataset == prepare(CONSENSUS, tmp_path / "consensus", source=takes).dataset
    assert latency.task.language == "pt-BR"
    assert isinstance(read_references(tmp_path / "latency").items[0], NoReference)
    assert not any(b"private" in data for data in snapshot(tmp_path / "latency").values() if data)


@pytest.mark.parametrize(
    ("saved", "encoding", "text"),
    [
        (b"\xef\xbb\xbfcaf\xc3\xa9\r\n\r\n", "utf-8", "café"),
        (b"caf\xe9", "cp1252", "café"),
        (b"NA", "utf-8", "NA"),
        (b"null", "utf-8", "null"),
        (b"", "utf-8", ""),
    ],
)
def test_text_as_people_save_it(saved, encoding, text, take, takes, tmp_path):
    take("007", saved)
    prepare(CONSENSUS, tmp_path / "out", source=takes, encoding=encoding)
    assert [(item.id, item.text) for item in read_references(tmp_path / "out").items] == [("007", text)]


def test_a_wav_from_a_pipe_is_complete(take, takes, tmp_path):
    wav = take("piped", seconds=1)
    data, unknown = wav.read_bytes(), struct.pack("<I", 0xFFFFFFFF)
    wav.write_bytes(data[:4] + unknown + data[8:40] + unknown + data[44:])
    assert prepare(LATENCY, tmp_path / "out", source=takes).dataset.audio_s == 1


def test_other_formats_are_refused_by_name_and_can_be_imported(take, takes, tmp_path):
    take("fine")
    take("cd", rate=44_100)
    take("wide", channels=2)
    take("deep", subtype="PCM_24")
    with pytest.raises(InputError) as refusal:
        prepare(LATENCY, tmp_path / "out", source=takes)
    lines = str(refusal.value).splitlines()[1:-1]
    assert len(lines) == 3
    for line, name, found in zip(
        lines, ("cd", "deep", "wide"), ("44100 Hz", "PCM_24", "stereo"), strict=True
    ):
        assert all(words in line for words in (str(takes / name), found, "16000 Hz, mono, 16-bit"))
    assert not (tmp_path / "out").exists()
    assert prepare_from(takes, tmp_path / "out", language="en").dataset.audio_s == 1


def test_two_wavs_in_a_take_are_ambiguous(take, takes, tone, tmp_path):
    tone(take("a").with_name("other.wav"))
    with pytest.raises(InputError, match="holds 2 WAV files"):
        prepare(LATENCY, tmp_path / "out", source=takes)


def test_misuse(take, takes, tmp_path):
    take("a", None)
    for options, out, message in [
        ({}, tmp_path / "out", "needs --source"),
        ({"source": tmp_path / "gone"}, tmp_path / "out", "does not exist"),
        ({"source": takes}, tmp_path / "out", r"no complete take \(1 half-written\)"),
        ({"source": takes}, takes / "out", "only reads"),
    ]:
        with pytest.raises(InputError, match=message):
            prepare(CONSENSUS, out, **options)
        assert not out.exists()
    take("a")
    with pytest.raises(InputError, match="Leave out --terms"):
        prepare(CONSENSUS, tmp_path / "out", source=takes, terms=["hello"])
