import gzip
import json

import pytest
from hypothesis import given, seed, settings, strategies as st

from omnibench_corpus import prepare, prepare_from
from omnibench_corpus._importers import list_entries
from omnibench_spec import InputError, read_references


@pytest.fixture
def imported(tmp_path, tone):
    """Writes files, where None is two seconds of stereo. Gives each sample's text, length and speaker, and the note."""

    def run(files, path=""):
        for name, content in files.items():
            file = tmp_path / "in" / name
            file.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                tone(file, seconds=2, channels=2, **({"format": "NIST"} if name.endswith("sph") else {}))
            else:
                file.write_bytes(
                    gzip.compress(content.encode()) if name.endswith(".gz") else content.encode()
                )
        notes = []
        manifest = prepare_from(
            tmp_path / "in" / path, tmp_path / "out", language="en", on_unused=notes.append
        )
        references = zip(manifest.samples, read_references(tmp_path / "out").items, strict=True)
        return {s.id: (r.text, round(s.duration_s, 2), s.speaker) for s, r in references}, "".join(notes)

    return run


CUES = "1\n00:00:00,000 --> 00:00:01,000\none\n\n2\n00:00:01,000 --> 00:00:02,000\ntwo\n"


@pytest.mark.parametrize("path", ["", "a.srt", "a.wav"])
def test_the_cues_of_a_recording_are_one_reference(imported, path):
    assert imported({"a.wav": None, "a.srt": CUES}, path) == ({"a": ("one two", 2, None)}, "")


def test_text_files_and_subtitles_mix_and_the_rest_is_named(imported):
    files = {
        "a.wav": None,
        "a.txt": "x",
        "a.vtt": "WEBVTT",
        "b.wav": None,
        "b.en.srt": CUES,
        "README.txt": "hi",
        "b.mov": "",
    }
    samples, note = imported(files)
    assert {name: text for name, (text, _, _) in samples.items()} == {"a": "x", "b": "one two"}
    assert note == "Not used: the files 'README.txt', 'a.vtt', 'b.mov'."


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.wav": None, "a.txt": "x", "b.ulaw": "\xff" * 99, "b.txt": "y"}, "b.ulaw: cannot be read"),
        ({"a.wav": None, "a.srt": CUES, "b.srt": CUES}, "no audio for the recording 'b'"),
        ({"a.wav": None, "a.srt": CUES.replace(":00:0", ":01:0")}, "cut short"),
    ],
)
def test_a_transcript_without_its_sound_is_refused(imported, files, cause):
    with pytest.raises(InputError, match=cause):
        imported(files)


@pytest.mark.parametrize("path", ["", "stm/talk.stm"])
def test_ted_lium_is_cut_around_its_ignored_spans(imported, path):
    stm = (
        "talk 1 gap 0 0.5 <o,,unknown> ignore_time_segment_in_scoring\ntalk 1 al 0.5 0.8 <o,f0,male> one\n"
        "talk 1 al 0.8 1 <o,f0,male> two\ntalk 1 gap 1 1.5 <o> ignore_time_segment_in_scoring\ntalk 1 al 1.5 2 <o> three\n"
    )
    samples, _ = imported({"sph/talk.sph": None, "stm/talk.stm": stm}, path)
    assert samples == {"talk-00000500": ("one two", 0.5, "al"), "talk-00001500": ("three", 0.5, "al")}


def test_an_stm_of_two_channels_gives_a_clip_of_each_and_keeps_its_markup(imported, tmp_path):
    samples, _ = imported({"call.wav": None, "all.stm": "call A ann 0 1 (uh) one\ncall B bo 1 2 two\n"})
    assert samples == {"call-1": ("(uh) one", 2, "ann"), "call-2": ("two", 2, "bo")}
    assert [item.markup for item in read_references(tmp_path / "out").items] == ["nist", None]


def test_ignored_rows_of_a_table_are_skipped_and_counted(imported):
    table = "audio,text,gender\na.wav,one,f\nb.wav,ignore_time_segment_in_scoring,m\n"
    samples, note = imported({"a.wav": None, "b.wav": None, "c.wav": None, "t.csv": table})
    assert list(samples) == ["a"]
    assert note == "Not used: the file 'c.wav'; the column 'gender'; 1 marked ignore_time_segment_in_scoring."


def test_start_and_end_cut_a_file_unless_it_is_cut_already(imported):
    table = "audio,start,end,text\na.wav,0.2,0.5,one\na.wav,0:01.0,0:01.5,two\nb.wav,0.3,2.3,three\n"
    samples, _ = imported({"a.wav": None, "b.wav": None, "t.csv": table})
    assert [length for _, length, _ in samples.values()] == [0.3, 0.5, 2]


def test_voxpopuli_takes_the_normalized_text_where_the_raw_one_is_empty(imported):
    table = "id\traw_text\tnormalized_text\tspeaker_id\n2013-a\tOne.\tone\t7\n2013-b\t\ttwo\t8\n"
    samples, _ = imported({"asr_test.tsv": table, "2013/2013-a.ogg": None, "2013/2013-b.ogg": None})
    assert samples == {"2013-a": ("One.", 2, "7"), "2013-b": ("two", 2, "8")}


@pytest.mark.parametrize("path", ["", "test/transcripts.txt"])
def test_mls(imported, path):
    files = {"test/transcripts.txt": "10_20_000000\teins zwei\n", "test/audio/10/20/10_20_000000.flac": None}
    assert imported(files, path) == ({"10_20_000000": ("eins zwei", 2, "10")}, "")


def test_a_third_column_in_mls_is_not_taken_for_words(imported):
    with pytest.raises(InputError, match="more than an id and a text"):
        imported({"transcripts.txt": "1_2_3\teins\tchecked\n", "1_2_3.flac": None})


def test_libritts(imported):
    name = "19/198/19_198_000000_000002"
    samples, note = imported(
        {f"{name}.wav": None, f"{name}.normalized.txt": "Two.", f"{name}.original.txt": "2."}
    )
    assert samples == {"19_198_000000_000002": ("Two.", 2, "19")}
    assert "original.txt" in note


RECORDING = {"id": "r", "sources": [{"type": "file", "channels": [0, 1], "source": "r.wav"}]}
SUPERVISION = {
    "id": "s",
    "recording_id": "r",
    "start": 0.5,
    "duration": 1,
    "channel": 1,
    "text": "one",
    "speaker": "x",
}


@pytest.mark.parametrize(
    "manifests",
    [
        {"recordings.jsonl.gz": RECORDING, "supervisions.jsonl.gz": SUPERVISION},
        {"ami_cuts_dev.jsonl": {"start": 0.5, "supervisions": [SUPERVISION], "recording": RECORDING}},
    ],
)
def test_lhotse(imported, manifests):
    files = {name: json.dumps(row) + "\n" for name, row in manifests.items()}
    assert imported({"r.wav": None, **files}) == ({"s": ("one", 1, "x")}, "")


def test_a_command_in_a_lhotse_manifest_is_refused(imported):
    recording = {"id": "r", "sources": [{"type": "command", "channels": [1], "source": "sox a.wav -"}]}
    with pytest.raises(InputError, match="never run"):
        imported({"recordings.jsonl": json.dumps(recording), "supervisions.jsonl": json.dumps(SUPERVISION)})


@seed(16)
@settings(deadline=None, database=None, max_examples=30)
@given(st.integers(1, 999), st.integers(1, 99), st.integers(0, 1), st.text('aé好 "\\'))
def test_any_supervision_lies_where_its_cut_puts_it(tmp_path_factory, offset, start, channel, text):
    own = SUPERVISION | {"start": start, "channel": channel, "text": text}
    path = tmp_path_factory.getbasetemp() / "cuts.jsonl"
    path.write_text(json.dumps({"start": offset, "supervisions": [own], "recording": RECORDING}))
    (clip,) = list_entries(path)
    assert (clip.start_s, clip.end_s, clip.channel, clip.text) == (
        offset + start,
        offset + start + 1,
        channel + 1,
        text,
    )


@pytest.mark.parametrize(("version", "cut"), [("v2", True), ("v1", False)])
def test_fleurs_loses_its_unspoken_glosses_in_the_second_version(tmp_path, tone, version, cut):
    written = "特朗普（Donald J. Trump）和马克龙 (Emmanuel Macron)（法国）在（2019）用 DNA"
    tone(tmp_path / "in/test/1.wav")
    (tmp_path / "in/test.tsv").write_text(f"1\t1.wav\t{written}\tx\tx\t1\tMALE\n", encoding="utf-8")
    manifest = prepare(f"asr.fleurs.zh.{version}", tmp_path / "out", source=tmp_path / "in")
    assert manifest.task.id == f"asr.fleurs.zh.{version}"
    assert read_references(tmp_path / "out").items[0].text == (
        "特朗普和马克龙（法国）在（2019）用 DNA" if cut else written
    )
