import itertools
import json

import pytest
from hypothesis import given, seed, settings, strategies as st

from omnibench_corpus import read_pairs
from omnibench_spec import InputError, Segment, first_reading, parse_markup


@pytest.fixture
def read(tmp_path):
    def two(ref, hyp, suffixes=("stm", "ctm")):
        paths = [tmp_path / f"{side}.{suffix}" for side, suffix in zip(("ref", "hyp"), suffixes, strict=True)]
        for path, text in zip(paths, (ref, hyp), strict=True):
            path.write_text(text)
        return read_pairs(*paths)

    return two


def texts(transcripts):
    return [(pair.id, pair.ref, pair.hyp) for pair in transcripts.pairs]


def test_each_channel_is_one_sample_in_order_of_time(read):
    ref = ";; a comment\ncall A ann 2 3 <o,f0> c\ncall B bo 0 1 x\ncall A ann 0 2 a b\ncall A ann 3 4\n"
    found = read(ref, "call 2 0 1 x\nCALL 1 1 1 b 0.5\ncall 1 0 1 a\n")
    assert texts(found) == [("call-1", "a b c", "a b"), ("call-2", "x", "x")]
    assert found.pairs[1].ref_segments == [Segment(text="x", start_s=0, end_s=1, speaker="bo")]
    assert found.pairs[1].speaker == "bo"


def test_words_whose_middle_lies_in_an_ignored_span_are_dropped(read):
    ref = "r 1 s 0 2 a\nr 1 gap 2 4 <o> IGNORE_TIME_SEGMENT_IN_SCORING\nr 1 s 4 6 b\n"
    assert texts(read(ref, "r 1 1.5 0.8 a\nr 1 1.9 0.4 x\nr 1 3.9 0.4 b\n")) == [("r", "a b", "a b")]
    assert texts(read(ref, "1\n00:00:00,000 --> 00:00:06,000\na x b\n", ("stm", "srt"))) == [
        ("r", "a b", "a b")
    ]
    with pytest.raises(InputError, match="has no times to tell which words were said there"):
        read(ref, "r\ta x b\n", ("stm", "txt"))


def test_a_recording_that_a_ctm_lacks_is_deleted_and_named(read):
    found = read("r 1 s 0 1 a\nq 1 s 0 1 b\n", "r 1 0 1 a\n")
    assert texts(found) == [("r", "a", "a"), ("q", "b", "")]
    assert "'q'" in found.unused


def test_markup_stays_in_the_reference_and_leaves_the_hypothesis(read):
    (pair,) = read("{ a / b } (c) (u_1)\n", "{ b / a } (c) (u_1)\n", ("trn", "trn")).pairs
    assert (pair.ref, pair.markup, pair.hyp) == ("{ a / b } (c)", "nist", "b c")
    assert read("{breath} a(2) (u_1)\n", "a (u_1)\n", ("trn", "trn")).pairs[0].markup is None


@pytest.mark.parametrize(
    ("ref", "hyp", "cause"),
    [
        ("r 1 s 0 a b\n", "", "line 1.*two times"),
        ("r 1 s 2 1 a\n", "", "ends before it starts"),
        ("r 1 s 0 1 { a / b\n", "", "line 1: a choice is not closed"),
        ("r 1 s 0 1 a\n", "r 1 0 1 two words\n", "one word"),
        ("r 1 s 0 1 a\n", "r 1 * * <ALT_BEGIN>\n", "<ALT_END>"),
        ("r 1 s 0 1 a\n", "q 1 0 1 a\n", "Only in .*hyp.ctm: 'q'"),
        ("r 1 s 0 1 a\n", "r 1 0 1 a\nr 2 0 1 a\n", "Only in .*hyp.ctm: 'r-2'"),
        ("", "r 1 0 1 a\n", "no transcript"),
    ],
)
def test_refusals(read, ref, hyp, cause):
    with pytest.raises(InputError, match=cause):
        read(ref, hyp)


WORDS = st.sampled_from(["a", "7", "2.5", "né", "o'k"])


@seed(16)
@settings(deadline=None, database=None, max_examples=40)
@given(st.lists(st.tuples(st.sampled_from("rq"), WORDS), min_size=1, max_size=8), st.randoms())
def test_every_pairing_of_formats_gives_the_same_words(tmp_path_factory, said, random):
    rows = [(name, time + 0.5, word) for time, (name, word) in enumerate(said)]
    expected = {name: " ".join(word for own, _, word in rows if own == name) for name, _ in said}
    random.shuffle(rows)
    files = {
        "a.stm": "".join(f"{name} 1 s {time} {time + 1} {word}\n" for name, time, word in rows),
        "a.ctm": "".join(f"{name}\tA\t{time}\t1.0\t{word}\r\n" for name, time, word in rows),
        "a.json": json.dumps([{"session_id": n, "words": w, "start_time": str(t)} for n, t, w in rows]),
    }
    folder = tmp_path_factory.getbasetemp()
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())
    for ref, hyp in itertools.product(files, repeat=2):
        assert {p.id: (p.ref, p.hyp) for p in read_pairs(folder / ref, folder / hyp).pairs} == {
            name: (text, text) for name, text in expected.items()
        }


@seed(16)
@settings(database=None)
@given(st.lists(st.lists(st.lists(WORDS, max_size=2), min_size=2, max_size=3), max_size=4))
def test_any_choices_are_read_back(choices):
    text = " ".join("{ " + " / ".join(" ".join(way) or "@" for way in ways) + " }" for ways in choices)
    assert [[" ".join(s.text for s in way).split() for way in ways] for ways in parse_markup(text)] == choices
    assert first_reading(text).split() == [word for ways in choices for word in ways[0]]
