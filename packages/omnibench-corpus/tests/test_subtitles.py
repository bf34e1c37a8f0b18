import pytest
from hypothesis import given, seed, settings, strategies as st

from omnibench_corpus import read_pairs, read_reference_side
from omnibench_spec import InputError, Segment


def clock(seconds, mark):
    return f"00:{int(seconds) // 60:02}:{int(seconds) % 60:02}{mark}{round(seconds % 1 * 1000):03}"


def srt(*texts):
    return "".join(f"{n}\n{clock(n, ',')} --> {clock(n + 1, ',')}\n{t}\n\n" for n, t in enumerate(texts, 1))


def vtt(*texts):
    return "WEBVTT\n\n" + "".join(
        f"{clock(n, '.')} --> {clock(n + 1, '.')}\n{t}\n\n" for n, t in enumerate(texts)
    )


@pytest.fixture
def read(tmp_path):
    def one_recording(text, name="a.srt"):
        (tmp_path / name).write_bytes(text.encode())
        (pair,) = read_reference_side(tmp_path / name).rows()
        return pair

    return one_recording


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (srt("one\ntwo", "42", "3", "four"), "one two 42 3 four"),
        (srt("one", "two").replace("\n\n", "\n"), "one two"),
        (srt("one", "2", "three").replace("\n", "\r\r\n"), "one 2 three"),
        (srt("one\n\ntwo", "", "three"), "one two three"),
        (srt('{\\an8}<i>one</i> <font color="red">two</font>', "- a < b\n- c > d"), "one two a < b c > d"),
        (srt("NOTE this", "A --> B"), "NOTE this A --> B"),
        (vtt("R&amp;D&nbsp;one", "<ruby>漢<rt>kan</rt></ruby>", "&gt;&gt; 7"), "R&D one 漢 7"),
        (
            "WEBVTT x\nKind: captions\n\nSTYLE\n::cue {}\n\nintro\n00:01.000 --> 00:02.000 line:0\none\n\n"
            "NOTE a\nb\n\nf3a/12-0\n00:02.000 --> 00:03.000\ntwo\n\nNOTE end\n",
            "one two",
        ),
        ("2\n00:00:05,000 --> 00:00:06,000\ntwo\n\n1\n00:00:01,000 --> 00:00:02,000\none", "one two"),
        (vtt("No.", "No.", "No. I said no."), "No. No. No. I said no."),
        (vtt("a b", "a b\nc d", "c d\nc d", "c d\ne"), "a b c d c d e"),
        (vtt("a", "a b", "a b c", "a b c d"), "a b c d"),
        (srt("<u>a</u> b", "a <u>b</u>", "c"), "a b c"),
        (
            "WEBVTT\n\n00:01.000 --> 00:02.000\n \na<00:01.500><c> b</c>\n\n00:02.000 --> 00:02.010\na b\n \n\n"
            "00:02.010 --> 00:03.000\na b\nc<00:02.500><c> d</c>\n",
            "a b c d",
        ),
    ],
)
def test_only_the_spoken_words_are_read_and_each_once(read, text, words):
    assert read(text).ref == read(text, "saved as.txt").ref == words


def test_voices_and_times_are_kept(read):
    assert read(vtt("<v Ann Lee>one\ntwo</v> <v.loud Bo>three")).ref_segments == [
        Segment(text="one two", start_s=0, end_s=1, speaker="Ann Lee"),
        Segment(text="three", start_s=0, end_s=1, speaker="Bo"),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (srt("one") + "2\n00:00:03,000 --> 0", "line 6.*not a cue's times"),
        ("just words\n", "no cue"),
        ("", "no transcript"),
    ],
)
def test_damaged_subtitles_are_refused(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_subtitles_pair_with_plain_text_and_with_no_words(tmp_path):
    for name, text in {"r.srt": srt("1 a", "2 b"), "h.txt": "1 a\n2 b\n", "h.vtt": "WEBVTT\n"}.items():
        (tmp_path / name).write_text(text)
    assert [(p.ref, p.hyp) for p in read_pairs(tmp_path / "r.srt", tmp_path / "h.txt").pairs] == [
        ("1 a 2 b",) * 2
    ]
    assert [p.hyp for p in read_pairs(tmp_path / "r.srt", tmp_path / "h.vtt").pairs] == [""]


def test_two_folders_pair_by_name_and_name_what_is_left(tmp_path):
    files = {
        "ref/a.srt": srt("one"),
        "ref/b.txt": "two\nthree",
        "ref/a.wav": "",
        "hyp/a.en.vtt": vtt("won"),
        "hyp/b.wav.srt": srt("too"),
        "hyp/b.txt": "too",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    read = read_pairs(tmp_path / "ref", tmp_path / "hyp")
    assert [(p.id, p.ref, p.hyp) for p in read.pairs] == [("a", "one", "won"), ("b", "two three", "too")]
    assert "a.wav" in read.unused
    assert "b.txt" in read.unused
    (tmp_path / "hyp/a.en.vtt").unlink()
    with pytest.raises(InputError, match=r"Only in .*ref: 'a'"):
        read_pairs(tmp_path / "ref", tmp_path / "hyp")


@seed(16)
@settings(deadline=None, database=None)
@given(
    st.lists(
        st.lists(st.sampled_from(["1", "2", "3", "né", "a<b", "好"]), max_size=2), min_size=1, max_size=6
    ),
    st.sampled_from([srt, vtt]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_cues_give_their_words_however_they_were_saved(tmp_path_factory, cues, write, newline, encoding):
    # No two cues begin alike, or they would be rolling captions.
    texts = ["\n".join([f"w{place}", *lines]) for place, lines in enumerate(cues)]
    path = tmp_path_factory.getbasetemp() / "cues.txt"
    path.write_bytes(write(*texts).replace("\n", newline).encode(encoding))
    assert read_reference_side(path).ref[0].split() == " ".join(texts).split()


@pytest.mark.parametrize(
    ("cues", "turns"),
    [
        (["Ann Lee: hello", "Bob: hi\nthere"], [("Ann Lee", "hello"), ("Bob", "hi there")]),
        (["ANN:\nhello", "so", "on", "ANN: bye"], [("ANN", text) for text in ("hello", "so", "on", "bye")]),
        (["Speaker 1: hello", "so"], [("Speaker 1", "hello"), ("Speaker 1", "so")]),
        (["Step 1: mix", "Step 2: bake"], None),
        (["Remember: mix", "so", "on", "Remember: bake"], None),
        (["He said: go", "She said: no"], None),
    ],
)
def test_a_name_before_a_colon_is_a_speaker_and_no_word(read, cues, turns):
    found = [(segment.speaker, segment.text) for segment in read(srt(*cues)).ref_segments]
    assert found == (turns or [(None, cue) for cue in cues])
