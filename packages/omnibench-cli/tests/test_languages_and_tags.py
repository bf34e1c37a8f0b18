import csv
import subprocess
import sys

import numpy as np
import pytest
import soundfile

import omnibench
from omnibench_producer import Backend, Model, Transcript
from omnibench_spec import InputError, validate

ROWS = [
    {"id": "a", "ref": "um twenty one dollars", "hyp": "$21", "language": "", "accent": "us"},
    {
        "id": "b",
        "ref": "um zu sehen, ob er kommt",
        "hyp": "zu sehen ob kommt",
        "language": "de",
        "accent": "<b>",
    },
    {"id": "c", "ref": "今天天气很好", "hyp": "今天天气很号", "language": "zh", "accent": "us"},
]


def test_each_row_is_scored_as_its_language_would_be_alone():
    terms = ["sehen", "天气", "kommt"]
    whole = omnibench.wer(ROWS, language="en", terms=terms).result
    alone = [
        omnibench.wer([(row["ref"], row["hyp"])], language=row["language"] or "en", terms=terms).result
        for row in ROWS
    ]
    assert [(s.edits, s.terms) for s in whole.samples] == [
        (r.samples[0].edits, r.samples[0].terms) for r in alone
    ]
    assert (whole.accuracy.wer.errors, whole.accuracy.terms.total) == (3, 3)


def test_languages_outlast_a_rescoring_and_keep_other_results_apart():
    run = omnibench.wer(ROWS, language="en")
    assert omnibench.score(run.result, dataset=ROWS).result == run.result
    english, bare = ([row | {"language": tag} for row in ROWS] for tag in ("EN", None))
    assert omnibench.wer(english, language="en").result == omnibench.wer(bare, language="en").result
    with pytest.raises(InputError, match="different datasets"):
        omnibench.diff(run, omnibench.wer(english, language="en"))
    right = omnibench.wer([row | {"hyp": row["ref"]} for row in ROWS], language="en")
    assert omnibench.diff(right, run).divergences[0].position == 0  # the German "um" is a word


def test_tags_reach_the_summary_the_report_and_the_export(shell, tmp_path):
    with (tmp_path / "t.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([[*ROWS[0], "secret"], *([*row.values(), "hush"] for row in ROWS)])
    shown = shell("wer t.csv --language en --by accent --out r.json")
    assert "<b>: 33.33%, 2 of 6 words in 1 sample" in shown.stdout
    assert "95% interval" in next(line for line in shown.stdout.splitlines() if "us: " in line)
    assert shown.stderr == "Note: Not used: the column 'secret'.\n"
    assert validate(tmp_path / "r.json") == []
    assert "hush" not in (tmp_path / "r.json").read_text("utf-8")
    page = omnibench.report([tmp_path / "r.json"], out=tmp_path / "r.html", dataset=tmp_path / "t.csv")
    assert "<bdi>&lt;b&gt;</bdi>" in page.read_text("utf-8")
    rows = omnibench.open_run(tmp_path / "r.json").rows()
    assert [(row["language"], row["accent"]) for row in rows] == [("en", "us"), ("de", "<b>"), ("zh", "us")]


def test_diff_fails_a_group_that_got_worse_while_the_whole_did_not(shell, tmp_path):
    for name, flawed in ("old", "north"), ("new", "south"):
        accents = ["north"] * 60 + ["south"] * 15
        rows = [
            {"ref": "red cat sat", "hyp": "red cat" + " sat" * (a != flawed), "accent": a} for a in accents
        ]
        omnibench.wer(rows, language="en", by=["accent"], out=tmp_path / f"{name}.json")
    report = omnibench.diff(tmp_path / "old.json", tmp_path / "new.json")
    assert [gate.name for gate in report.gates if not gate.passed] == ["groups"] and not report.passed
    assert omnibench.diff(tmp_path / "old.json", tmp_path / "new.json", margin=60).passed
    assert [(g.value, g.delta, g.worse) for g in report.tags] == [
        ("north", -1 / 3, False),
        ("south", 1 / 3, True),
    ]
    assert "accent is 'south'" in report.reason
    assert "accent south: 0.00% → 33.33%" in shell("diff old.json new.json --ignore groups").stdout


class Polyglot:
    model, backend = Model(id="m"), Backend(name="b", version="1", device="cpu")

    def transcribe(self, audio, language, task):
        return Transcript(text={"en": "he comes", "de": "kommt"}[language])


def test_a_rows_language_and_tags_go_through_a_run(tmp_path):
    for name in "ab":
        soundfile.write(tmp_path / f"{name}.wav", np.full(1600, 0.1), 16_000)
    (tmp_path / "t.csv").write_text("audio,text,language,mic\na.wav,er he comes,,x\nb.wav,er kommt,de,y\n")
    events = []
    run = omnibench.bench(
        from_path=tmp_path / "t.csv",
        language="en",
        by=["mic"],
        adapter=Polyglot(),
        out=tmp_path / "run",
        observer=events.append,
    )
    assert [event.rate for event in events if hasattr(event, "rate")][-1] == 1 / 4
    assert [(row.value, row.errors, row.total) for row in run.result.breakdowns.tags] == [
        ("x", 0, 2),
        ("y", 1, 2),
    ]


def test_a_small_csv_loads_no_reader_of_other_formats(tmp_path):
    (tmp_path / "t.csv").write_text("ref,hyp\na,b\n")
    code = "import omnibench, sys; omnibench.wer('t.csv', language='en'); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert not {"av", "numpy", "openpyxl", "pyarrow", "gzip", "html"} & set(loaded.stdout.split())
