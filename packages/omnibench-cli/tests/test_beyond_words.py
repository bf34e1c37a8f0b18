"""Punctuation, casing and speakers, from files to what people read."""

import pytest

import omnibench

REF = "m 1 ann 0 2 Shall we start?\nm 1 /home/bob/b 2 4 Yes, the ferry is late.\n"
HYP = "WEBVTT\n\n00:00.000 --> 00:04.000\n<v &lt;i&gt;1>Shall we start? Yes, <v 2>the ferry is late.\n"


@pytest.mark.parametrize(
    ("ref", "hyp", "counts"),
    [
        ("ref.stm", "hyp.stm", (25, 92)),
        ("ref.seglst.json", "hyp.seglst.json", (25, 92)),
        ("synthetic-hour.ref.json", "synthetic-hour.hyp.json", (1864, 9474)),
    ],
)
def test_cpwer_equals_meetevals(reference_data, ref, hyp, counts):
    folder = reference_data / "meetings"
    found = omnibench.wer(folder / ref, folder / hyp, language="en", normalizer="none").result.accuracy
    assert (found.speaker_attributed.errors, found.speaker_attributed.total) == counts


def test_the_mapping_is_shown_and_survives_scoring_again(tmp_path):
    ref, hyp, stored = (tmp_path / name for name in ("ref.stm", "hyp.vtt", "result.json"))
    ref.write_text(REF)
    hyp.write_text(HYP)
    run = omnibench.wer(ref, hyp, language="en", out=stored)
    assert "25.00%, 2 errors in 8 words" in repr(run) and "m ann <i>1 1 3" in " ".join(repr(run).split())
    assert run.rows()[0]["speaker_attributed_errors"] == 2 and "/home" not in stored.read_text()
    assert omnibench.score(stored, dataset=ref).result == run.result
    page = omnibench.report([stored], dataset=ref, out=tmp_path / "report.html").read_text()
    assert all(
        text in page
        for text in ("Speaker mapping", "&lt;i&gt;1", "cpWER", "Punctuation errors", "Casing errors")
    )


def test_diff_shows_the_marks_that_were_lost(shell):
    (shell.folder / "t.tsv").write_text("ref\told\tnew\n" + "Yes, we did.\tYes, we did.\tYes we did\n" * 10)
    for side in ("old", "new"):
        shell(f"wer t.tsv --language en --hyp-column {side} --out {side}.json")
    shown = shell("diff old.json new.json", status=1).stdout
    assert "punctuation errors: 0.00% → 100.00%, worse" in shown and "[-Yes,-]" in shown
    shell("diff old.json new.json --ignore punctuation")


def test_the_report_picks_by_punctuation_where_the_words_tie(tmp_path):
    runs = [
        omnibench.wer([("Yes, we did.", text)] * 10, language="en", label=label)
        for label, text in (("bare", "Yes we did"), ("full", "Yes, we did."))
    ]
    page = omnibench.report(runs, out=tmp_path / "report.html").read_text()
    assert "Pick full for quality: it ties with bare in WER, and is better in punctuation errors." in page


def test_the_report_gives_the_mean_over_sets(tmp_path):
    runs = [
        omnibench.wer([(ref, "go on")], language="en", label="tiny") for ref in ("go on", "go on then sam")
    ]
    page = omnibench.report(runs, out=tmp_path / "report.html").read_text()
    assert "Mean over 2 sets" in page and "<b>25.00%</b>" in page


def test_the_report_says_how_unlabelled_files_get_a_mean(tmp_path):
    runs = [omnibench.wer([(ref, "go on")], language="en") for ref in ("go on", "go on then sam")]
    page = omnibench.report(runs, out=tmp_path / "report.html").read_text()
    assert "Mean over" not in page and "with the same --label" in page
