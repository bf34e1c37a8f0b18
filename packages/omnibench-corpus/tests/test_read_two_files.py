"""References in one file and hypotheses in another; and plain texts and lists of terms."""

import pytest

from omnibench_corpus import read_pairs, read_terms, read_text
from omnibench_spec import InputError, Pair


@pytest.fixture
def read(tmp_path):
    def read(ref, hyp, name="ref.txt", **options):
        (tmp_path / name).write_bytes(ref.encode())
        (tmp_path / "tiny.txt").write_bytes(hyp.encode())
        found = read_pairs(tmp_path / name, tmp_path / "tiny.txt", **options)
        return [(pair.id, pair.ref, pair.hyp) for pair in found.pairs]

    return read


REFS = {
    "kaldi": "u_1 a b\nu_2 c (d)\n",
    "kaldi with tabs": "\ufeffu_1\ta b\r\n\r\nu_2\tc (d)\r\n",
    "trn": ";; a comment\na b (u_1)\nc (d) (u_2)\n",
    "csv": "Title\nID;Text\nu_1;a b\nu_2;c (d)\n",
    "nemo": '{"audio_filepath": "/x/u_1.wav", "text": "a b"}\n{"audio_filepath": "/x/u_2.wav", "text": "c (d)"}\n',
}
HYPS = {
    "kaldi": "u_2 e\nu_1\n",
    "sphinx": "e (u_2 -3012)\n(u_1 -17)\n",
    "tsv": "id\ttext\thyp\nu_2\tc (d)\te\nu_1\ta b\t\n",
}


@pytest.mark.parametrize("ref", REFS)
@pytest.mark.parametrize("hyp", HYPS)
def test_files_with_ids_are_joined_by_id(read, ref, hyp):
    assert read(REFS[ref], HYPS[hyp]) == [("u_1", "a b", ""), ("u_2", "c (d)", "e")]


@pytest.mark.parametrize(
    "lines",
    [
        ["hello world", "good morning"],
        ["text", "id text"],
        ["one line of an hour"],
        ["[noise] hello", "{breath} so"],
        ["yes (laughs)", "no (laughs)", "well (laughs)"],
        ["1999 was a year", "so it was", "and then"],
        ["good day", "your card, ID, and ticket"],
        ["48213", "90210"],
        ["我有3个苹果", "他有4个"],
        ["so\u2028b", "", "then\x85d"],
    ],
)
def test_plain_lines_keep_every_word(read, lines):
    text = "\n".join(lines)
    assert read(text, text + "\n\n\n") == [(str(n), line, line) for n, line in enumerate(lines, 1)]


@pytest.mark.parametrize(
    "ids", [["utt1"], ["001", "002"], ["1089-134686-0000", "121-121726-0001"], ["a1", "a2"]]
)
def test_usual_kaldi_ids_need_no_flag(read, ids):
    text = "".join(f"{name} some words\n" for name in ids)
    assert read(text, text) == [(name, "some words", "some words") for name in ids]


@pytest.mark.parametrize(
    ("ref", "hyp"),
    [
        ("1 2 3\n4 5 6\n", "1 2 3\n4 5 7\n"),
        ("05 1\n73 2\n", "05 1\n73 2\n"),
        ("张三_1 你好\n李四_1 再见\n", "张三_1 你好\n李四_1 再见\n"),
        ("call_1 hi there\n" * 3, "call_1 hi there\n" * 3),
        pytest.param("0" * 9000 + " a\n" + "1" * 9000 + " b\n", "so\nso\n", id="long numbers"),
        ("Q3 was good\n", "Q3 was good\n"),
        ("ann said hi\nbob said no\n", "bob went up\nann came by\n"),
        ("utta yes\nuttb no\n", "utta yes\nuttb no\n"),
        ("intro Hello there\nclosing Bye now\n", "intro hello there\nclosing bye now\n"),
        ("tom-b yes\nann-a no\n", "tom-b yes\nann-a no\n"),
        pytest.param(
            *["".join(f"{n}{' so on' * 20}\n" for n in ("tom", "ann", "joe", "bo", "eve"))] * 2, id="rare"
        ),
        ("u_1 yes\nu_2 no\nstray line\n", "u_1 yes\nu_2 no\nstray line\n"),
        ("it was (1999)\nor so (2001)\n", "it was (1999)\nor so (2001)\n"),
    ],
)
def test_what_may_be_an_id_or_a_word_is_asked_about(read, ref, hyp):
    with pytest.raises(InputError, match="--layout"):
        read(ref, hyp)
    assert [row[1] for row in read(ref, hyp, layout="lines")] == ref.splitlines()


def test_a_given_layout_is_followed(read):
    assert read("1 2 3\n4 5\n", "4 6\n1 2\n", layout="kaldi") == [("1", "2 3", "2"), ("4", "5", "6")]
    assert read("a (x)\n", "b (x)\n", layout="trn") == [("x", "a", "b")]


@pytest.mark.parametrize(
    ("ref", "hyp", "message"),
    [
        ("u_1 a\nu_2 b\n", "u_1 a\nu_3 b\n", r"ref.txt: 'u_2'.*tiny.txt: 'u_3'"),
        ("u_1 a\nu_2 b\n", "u_1 a\nu_2 b\nu_2 c\n", "repeat: 'u_2'"),
        ("u_1 a\nu_2 b\n", "so a\nso b\n", "has ids.*has none"),
        ("so a\nso b\nso c\n", "so a\nso b\n", "3 lines.*has 2"),
        ("a (u_1)\nb (u_2)\nc\n", "a (u_1)\n", "line 3.*does not end with an id"),
        ("{ a / b (u_1)\n", "a (u_1)\n", "line 1.*not closed"),
        ("u_1 a\nu_2 b\n", "id,text,tiny\nu_1,a,x\nu_2,b,y\n", "'tiny'.*--hyp-column"),
        ("so a\n", "", "tiny.txt.*no samples"),
        pytest.param("so\n" + "a" * 1_100_000, "so\na\n", "line 2.*1,000,000", id="long"),
    ],
)
def test_refusals(read, ref, hyp, message):
    with pytest.raises(InputError, match=message):
        read(ref, hyp)


SAID = [
    "the ferry leaves at noon",
    "bring your own tickets",
    "we walk up from there",
    "dinner is on the house",
]


@pytest.mark.parametrize("header", ["", "text\tnote\n"])
@pytest.mark.parametrize("hyps", [sorted(SAID), [SAID[0], *SAID[2:], "and that is all"]])
def test_rows_without_ids_in_another_order_are_refused(read, header, hyps):
    with pytest.raises(InputError, match=r"tiny.txt, line \d fits .*ref.txt, line \d.*same order"):
        read(header + "\n".join(SAID), header + "\n".join(hyps), layout=None if header else "lines")


def test_bad_outputs_are_not_taken_for_misplaced_ones(read):
    for hyps in ["thank you for watching"] * 4, [SAID[0]] * 4:
        assert [row[2] for row in read("\n".join(SAID), "\n".join(hyps))] == hyps


def test_details_come_from_both_tables(tmp_path):
    (tmp_path / "ref.csv").write_text("id,path,text,speaker,terms,time\nx,a.wav,C++,ann,C++,9\n")
    (tmp_path / "tiny.csv").write_text("path,text,duration,time\n/tmp/a.wav,C,2,0.5\n")
    found = read_pairs(tmp_path / "ref.csv", tmp_path / "tiny.csv")
    assert found.system == "tiny"
    assert found.pairs == [
        Pair(id="a", ref="C++", hyp="C", terms=("C++",), speaker="ann", duration_s=2, latency_s=0.5)
    ]


def test_a_text_loses_only_its_mark_and_its_kind_of_newline(tmp_path):
    path = tmp_path / "passage.txt"
    path.write_bytes("\ufeffa\r\n\r\n é\rc".encode())
    assert read_text(path) == "a\n\n é\nc"
    path.write_bytes(b"a\n" * 200_000 + b"\xe9")
    with pytest.raises(InputError, match=r"passage\.txt, line 200001.*--encoding"):
        read_text(path)
    path.write_bytes(b"a\n" * 600_000)
    with pytest.raises(InputError, match="1,000,000"):
        read_text(path)


def test_terms_are_trimmed_and_kept_once(tmp_path):
    path = tmp_path / "terms.txt"
    path.write_bytes("\ufeffC#\r\n\r\n  load \t balancer \r\nNA\r\nC#\r\nSachs, Inc".encode())
    assert read_terms(path) == ["C#", "load balancer", "NA", "Sachs, Inc"]
    for content, message in (" \n", "no terms"), ("a\n" + "b" * 1001, "line 2"):
        path.write_text(content)
        with pytest.raises(InputError, match=message):
            read_terms(path)
