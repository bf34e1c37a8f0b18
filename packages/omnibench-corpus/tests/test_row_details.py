import gzip
import json

import pytest

from omnibench_corpus import pairs_in_memory, prepare_from, read_pairs
from omnibench_spec import InputError


@pytest.fixture
def save(tmp_path):
    def write(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


def test_repeated_and_blank_ids_are_told_apart_by_row(save):
    path = save("a.csv", "id,ref,hyp\nx,a,a\ny,b,b\nx,c,c\n,d,d\nx#1,e,e\n")
    assert [pair.id for pair in read_pairs(path).pairs] == ["x#1#1", "y", "x#3", "#4", "x#1#5"]


def test_two_tables_pair_by_a_column_that_both_have(save):
    ref = save("r.csv", "n,name,text\n0,a.wav,one\n1,b.wav,two\n")
    read = read_pairs(ref, save("h.csv", "n,Name,text\n0,b.wav,too\n1,a.wav,won\n"))
    assert [(pair.ref, pair.hyp) for pair in read.pairs] == [("one", "won"), ("two", "too")]
    assert read.unused == "Not used: the column 'n'."
    with pytest.raises(InputError, match=r"Only in .*'b.wav'"):
        read_pairs(ref, save("h.csv", "name,text\nc.wav,too\na.wav,won\n"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_byte_order_mark_outranks_a_given_encoding(save, encoding):
    assert read_pairs(save("a.csv", "ref,hyp\nné,好\n", encoding), encoding="cp1252").pairs[0].hyp == "好"


def test_the_advice_on_encodings_changes_one_file_alone(save):
    ref, hyp = save("r.txt", "très bon\n"), save("h.txt", "très bon\n", "cp1252")
    with pytest.raises(InputError, match="--encoding") as refusal:
        read_pairs(ref, hyp)
    (pair,) = read_pairs(ref, hyp, encoding=str(refusal.value).partition("--encoding ")[2].strip("'")).pairs
    assert pair.ref == pair.hyp == "très bon"
    assert read_pairs(ref, hyp, encoding=["cp1252", f"{ref}=utf-8"]).pairs == [pair]
    with pytest.raises(InputError, match="does not exist"):
        read_pairs(ref, hyp, encoding="nowhere.txt=cp1252")


def test_a_gzipped_table_is_read_and_a_broken_one_refused(tmp_path):
    path, data = tmp_path / "a.csv.gz", gzip.compress(b"ref,hyp\na,b\n")
    path.write_bytes(data)
    assert read_pairs(path).pairs[0].hyp == "b"
    path.write_bytes(data[:-6])
    with pytest.raises(InputError, match="cannot be read"):
        read_pairs(path)


def test_languages_and_tags_are_the_same_in_every_format(save):
    rows = [
        {"ref": "a", "hyp": "a", "language": "DE_at", "speaker": "x", "noisy": True, "mic": 1},
        {"ref": "b", "hyp": "b", "language": None, "speaker": "y", "noisy": None, "mic": 2},
    ]
    by = ["language", "speaker", "noisy"]
    reads = [
        read_pairs(
            save("a.csv", "ref,hyp,language,speaker,noisy,mic\na,a,DE_at,x,TRUE,1\nb,b,,y,,2\n"), by=by
        ),
        read_pairs(save("a.json", json.dumps(rows)), by=by),
        pairs_in_memory(rows, by=by),
    ]
    for read in reads:
        assert [(pair.language, pair.speaker, pair.tags) for pair in read.pairs] == [
            ("de-AT", "x", {"language": "DE_at", "speaker": "x", "noisy": "true"}),
            (None, "y", {"language": "", "speaker": "y", "noisy": ""}),
        ]
        assert read.unused == "Not used: the column 'mic'."


def test_a_language_that_is_no_tag_is_named_or_refused(save):
    assert "'language'" in read_pairs(save("a.csv", "ref,hyp,language\na,a,English\n")).unused
    with pytest.raises(InputError, match=r"line 3: 'German'.*not a language tag"):
        read_pairs(save("a.csv", "ref,hyp,language\na,a,en\nb,b,German\n"))


def test_a_language_beside_the_hypotheses_is_not_used(save):
    read = read_pairs(save("r.csv", "id,text\n1,a\n"), save("h.csv", "id,hyp,language\n1,b,cy\n"))
    assert (read.pairs[0].language, read.unused) == (None, "Not used: the column 'language'.")


def test_a_tag_that_the_data_lacks_is_refused(save):
    with pytest.raises(InputError, match="--by"):
        read_pairs(save("a.csv", "ref,hyp\na,b\n"), by=["accent"])
    with pytest.raises(InputError, match="--by"):
        read_pairs(save("r.txt", "a\n"), save("h.txt", "b\n"), by=["accent"])


def test_only_a_language_of_its_own_changes_a_datasets_id(tmp_path, tone, save):
    tone(tmp_path / "a.wav")

    def prepared(language, **options):
        table = save("t.csv", f"audio,text,language,accent\na.wav,one,{language},uk\n")
        return prepare_from(table, tmp_path / f"out-{language}", language="en", **options)

    plain, same, other = prepared(""), prepared("EN", by=["accent"]), prepared("de")
    assert plain.dataset == same.dataset != other.dataset
    assert [(m.samples[0].language, m.samples[0].tags) for m in (same, other)] == [
        (None, {"accent": "uk"}),
        ("de", None),
    ]


def test_an_encoding_for_many_files_is_refused_where_it_would_garble_one(save):
    start = "plain words\n" * 30_000
    ref, hyp = save("r.txt", f"{start}très bon\n"), save("h.txt", f"{start}très bon\n", "cp1252")
    for blanket in "cp1252", f"{ref.parent}=cp1252":
        with pytest.raises(InputError, match=r"r\.txt: this is UTF-8 text.*r\.txt=utf-8"):
            read_pairs(ref, hyp, layout="lines", encoding=blanket)
    assert read_pairs(hyp, hyp, layout="lines", encoding="cp1252").pairs[-1].ref == "très bon"
    assert read_pairs(ref, ref, layout="lines", encoding=f"{ref}=cp1252").pairs[-1].ref == "trÃ¨s bon"
