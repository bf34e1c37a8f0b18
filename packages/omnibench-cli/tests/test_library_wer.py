"""`omnibench.wer` on what programs hold, and the rows that come back."""

import csv
import json
import os
from pathlib import Path

import pytest

import omnibench

pytestmark = pytest.mark.usefixtures("scratch")

ROWS = [
    {"id": "a", "ref": "the walrus sings", "hyp": "the wallet sings", "speaker": "ann", "terms": ["walrus"]},
    {"id": "b", "ref": "all is well", "hyp": None, "speaker": None, "terms": []},
    {"id": "c", "ref": "=1+1\nis two", "hyp": "=1+1\nis two", "speaker": "bo", "terms": []},
]


def from_file(rows=ROWS, **options):
    Path("hyp.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return omnibench.wer("hyp.jsonl", language="en", **options)


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_a_frame_gives_the_files_result(library):
    frame = pytest.importorskip(library).DataFrame(ROWS, **({"dtype": object} if library == "pandas" else {}))
    assert omnibench.wer(frame, language="en").result == from_file().result


def test_pandas_ids_may_be_the_index_and_cells_may_be_numpys():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(ROWS).convert_dtypes().set_index("id")
    frame["hyp"] = frame["hyp"].astype(object).where(frame["hyp"].notna(), None)
    frame["terms"] = [pandas.Series(terms, dtype=object).to_numpy() for terms in frame["terms"]]
    assert omnibench.wer(frame, language="en").result == from_file().result


def test_dicts_pairs_and_two_lists_agree():
    refs, hyps = ([row[key] for row in ROWS] for key in ("ref", "hyp"))
    assert omnibench.wer(iter(ROWS), language="en").result == from_file().result
    pairs = omnibench.wer(list(zip(refs, hyps, strict=True)), language="en").result
    assert pairs == omnibench.wer(refs, hyps, language="en").result
    assert pairs.accuracy.wer == from_file().result.accuracy.wer


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], "no samples"),
        (["a b", "a c"], "row 1: neither"),
        ([{"ref": "a", "hyp": "a"}, {"ref": "b"}], "row 2: there is no 'hyp'"),
        ([{"ref": float("nan"), "hyp": "a"}], "row 1: 'ref' has no value"),
        ([{"ref": "seven", "hyp": 7}], "row 1, column 'hyp'"),
        ([{"said": "a", "hyp": "a"}], "no column 'ref'"),
        ({"ref": ["a", "b"], "hyp": ["a"]}, "differ in length"),
        (7, "is a int"),
    ],
)
def test_bad_data_is_named_by_row_and_column(data, message):
    with pytest.raises(omnibench.InputError, match=message):
        omnibench.wer(data, language="en")


def test_rows_hold_the_references_only_where_they_are_at_hand():
    run = from_file(out="result.json")
    assert [(row["id"], row["ref"], row["errors"]) for row in run.rows()[:2]] == [
        ("a", "the walrus sings", 1),
        ("b", "all is well", 3),
    ]
    assert {row["ref"] for row in omnibench.open_run("result.json").rows()} == {None}
    assert omnibench.open_run("result.json", dataset="hyp.jsonl").rows() == run.rows()
    with pytest.raises(omnibench.InputError, match="does not hold the references"):
        omnibench.open_run("result.json", dataset=[ROWS[0]])


def test_a_large_run_prints_short():
    run = omnibench.wer([("the cat sat", "the cat spat")] * 5000, language="en")
    assert "33.33%" in repr(run) and "0.3333" in repr(run.result)
    assert len(repr(run) + str(run.result) + repr(omnibench.diff(run, run))) < 1500


def test_an_export_keeps_text_as_text_and_replaces_only_an_export():
    run = from_file()
    for _ in range(2):
        lines = omnibench.export(run, out="rows.jsonl").read_text().splitlines()
        table = list(
            csv.DictReader(omnibench.export(run, out="rows.csv").read_text().splitlines(keepends=True))
        )
    assert list(map(json.loads, lines)) == run.rows()
    assert (table[2]["ref"], table[0]["errors"], table[0]["latency_s"]) == ("'=1+1\nis two", "1", "")
    for name, message in (("hyp.jsonl", "another kind of file"), ("rows.xlsx", "must end in")):
        with pytest.raises(omnibench.InputError, match=message):
            omnibench.export(run, out=name)


def test_a_result_is_scored_again_from_its_references_alone():
    Path("two.csv").write_text("id,ref,old,new\na,Hello there,hello there,yellow\nb,Good day,good day,good\n")
    omnibench.wer(
        "two.csv", language="en", hyp_column="old", normalizer="none", label="first", out="old.json"
    )
    again = omnibench.score("old.json", dataset="two.csv", normalizer="standard").result
    assert again == omnibench.wer("two.csv", language="en", hyp_column="old", label="first").result
    Path("other.csv").write_text("id,ref\na,Hello\nb,Good day\n")
    for options, message in (({"dataset": "other.csv"}, "not the references"), ({}, "--dataset")):
        with pytest.raises(omnibench.InputError, match=message):
            omnibench.score("old.json", **options)


def test_the_first_of_two_files_is_enough_for_the_references():
    Path("ref.txt").write_text("the walrus sings\n\nall is well\n\n")
    Path("hyp.txt").write_text("the wallet sings\nhm\nall is well\n")
    run = omnibench.wer("ref.txt", "hyp.txt", language="en", out="result.json")
    assert omnibench.score("result.json", dataset="ref.txt").result == run.result


def test_the_library_forks_only_when_given_workers_and_then_gives_the_same_result(monkeypatch):
    forks, fork = [], os.fork
    monkeypatch.setattr(os, "fork", lambda: forks.append(1) or fork())
    pairs = [(f"take {n} pills. " * 20, f"Take {n % 7} pills " * 20) for n in range(1000)]
    alone = omnibench.wer(pairs, language="en").result
    assert not forks
    assert omnibench.wer(pairs, language="en", workers=3).result == alone and len(forks) == 2
    with pytest.raises(omnibench.InputError, match="workers is 0"):
        omnibench.wer(pairs, language="en", workers=0)


@pytest.mark.parametrize("cell", ["", "NA"])
def test_an_output_that_pandas_lost_is_not_taken_for_a_failure(cell):
    pandas = pytest.importorskip("pandas")
    Path("a.csv").write_text(f"ref,hyp\nso,so\nNA then,{cell}\n")
    for frame in pandas.read_csv("a.csv"), pandas.read_csv("a.csv").convert_dtypes():
        with pytest.raises(omnibench.InputError, match=r"row 2.*keep_default_na=False"):
            omnibench.wer(frame, language="en")
        failed = omnibench.wer(frame.astype(object).where(frame.notna(), None), language="en")
        assert failed.result.counts.error == 1
    whole = omnibench.wer(pandas.read_csv("a.csv", keep_default_na=False), language="en")
    assert whole.result.counts.error == 0
