import datetime

import openpyxl
import pytest
from hypothesis import given, seed, settings, strategies as st

from omnibench_corpus import prepare_from, read_pairs
from omnibench_spec import InputError


def xlsx(path, *sheets):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"S{number}") if number else book.active
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def parquet(path, rows):
    pyarrow = pytest.importorskip("pyarrow")
    pytest.importorskip("pyarrow.parquet").write_table(
        pyarrow.table(dict(zip(rows[0], zip(*rows[1:], strict=True), strict=True))), path
    )
    return path


def test_a_workbook_is_read_as_people_lay_it_out(tmp_path):
    rows = [
        ["Results"],
        [],
        [None, "ID", "Ref", "Hyp", "Time", "Notes"],
        [None, 1, 42, "a\nb", datetime.time(0, 1, 2)],
    ]
    rows += [[], [None, 2.0, "b", None, "#N/A"], [None, "Total", None, None, 9]]
    read = read_pairs(xlsx(tmp_path / "a.xlsx", [["About"]], rows))
    assert [(p.id, p.ref, p.hyp, p.latency_s) for p in read.pairs] == [
        ("1", "42", "a\nb", 62),
        ("2", "b", "", None),
    ]
    assert read.unused == "Not used: the column 'Notes'; the sheet 'Sheet'."


@pytest.mark.parametrize(
    ("cell", "cause"),
    [("#NAME?", "the error"), (datetime.time(3, 30), "spelling is lost"), ("=A2", "a formula")],
)
def test_text_that_a_spreadsheet_has_lost_is_refused(tmp_path, cell, cause):
    with pytest.raises(InputError, match=f"cell B2.*{cause}"):
        read_pairs(xlsx(tmp_path / "a.xlsx", [["ref", "hyp"], ["a", cell]]))


@pytest.mark.parametrize("write", [xlsx, parquet])
def test_a_damaged_file_is_refused(tmp_path, write):
    path = write(tmp_path / "a", [["ref", "hyp"], ["a", "b"]])
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(InputError, match="cannot be read as"):
        read_pairs(path)


@pytest.mark.parametrize(("write", "name"), [(xlsx, "t.xlsx"), (parquet, "t.parquet")])
def test_either_serves_as_one_side_and_as_a_table_of_clips_or_prompts(tmp_path, tone, write, name):
    (tmp_path / "h.txt").write_text("u_1 won\n")
    ref = write(tmp_path / name, [["id", "text"], ["u_1", "one"]])
    assert [(p.ref, p.hyp) for p in read_pairs(ref, tmp_path / "h.txt").pairs] == [("one", "won")]
    tone(tmp_path / "in/a.wav")
    write(tmp_path / "in" / name, [["audio", "text", "end"], ["a.wav", "one", 0.1]])
    assert prepare_from(tmp_path / "in", tmp_path / "clips", language="en").dataset.audio_s == 0.1
    prompts = write(tmp_path / name, [["prompt"], ["Why?"]])
    assert prepare_from(prompts, tmp_path / "prompts", language="en").samples[0].prompt == "Why?"


def test_audio_inside_parquet_only_gives_the_ids(tmp_path):
    rows = [["audio", "text", "pred"], [{"bytes": b"x", "path": "/data/a.wav"}, "one", None]]
    assert [(p.id, p.hyp) for p in read_pairs(parquet(tmp_path / "a.parquet", rows)).pairs] == [("a", None)]


@seed(16)
@settings(deadline=None, database=None, max_examples=30)
@given(
    st.lists(st.tuples(*[st.text('aé好7 ,;"\n', min_size=1).filter(str.strip)] * 2), min_size=1, max_size=4)
)
def test_any_texts_come_back_from_a_workbook(tmp_path_factory, rows):
    path = xlsx(tmp_path_factory.getbasetemp() / "any.xlsx", [("ref", "hyp"), *rows])
    assert [(pair.ref, pair.hyp) for pair in read_pairs(path).pairs] == rows
