import pytest

import omnibench


def test_published_terms_and_intervals(shell, reference_data):
    line = "wer {0}/transcripts/librispeech_test_clean.rnnt_{1}.jsonl --language en --normalizer none --out {1}.json"
    baseline, biased = (
        shell.json(line.format(reference_data, name))["accuracy"] for name in ("baseline", "biased")
    )
    assert (baseline["terms"]["total"], baseline["terms"]["survived"], biased["terms"]["survived"]) == (
        5761,
        4950,
        5335,
    )
    assert baseline["wer"]["ci95"] == pytest.approx([0.0343, 0.0387], abs=0.0002)
    report = shell.json("diff baseline.json biased.json")
    assert [report["wer_delta"]["value"], *report["wer_delta"]["ci95"]] == pytest.approx(
        [-0.00839, -0.00945, -0.00733], abs=1e-5
    )
    assert [report["outputs"][key] for key in ("identical", "better", "worse")] == [2171, 369, 43]
    assert shell.json("diff biased.json baseline.json", status=1)["verdict"] == "regressed"


def test_two_columns_of_one_table_are_two_systems_that_diff_compares(shell):
    (shell.folder / "t.csv").write_text(
        'id,ref,old,new\n007,Meet Dr. Lee at 3:30.,meet doctor lee at three thirty,"meet doctor \x1b[2J leigh at 3:30"\n'
    )
    assert (
        shell.json("wer t.csv --language en --hyp-column old --out old.json")["accuracy"]["wer"]["errors"]
        == 0
    )
    result = shell.json("wer t.csv --language en --hyp-column new --out new.json")
    assert (result["identity"]["model"]["id"], result["identity"]["hardware"], result["speed"]) == (
        "new",
        None,
        None,
    )
    shown = shell("diff old.json new.json --out parity.json", status=1).stdout
    assert "[-lee-]" in shown and "leigh+}" in shown and "\x1b" not in shown
    shell("validate old.json new.json parity.json")


def test_durations_and_times_give_a_speed(shell):
    (shell.folder / "m.jsonl").write_text(
        '{"audio_filepath": "/home/ann/a.wav", "text": "hi", "pred_text": "hi", '
        '"speaker": "/home/ann/s1", "duration": 3, "time": 0.5}\n'
    )
    done = shell("wer m.jsonl --language en --json")
    assert '"rtfx": 6.0' in done.stdout and "/home/ann" not in done.stdout


def test_the_language_has_no_default_and_ids_must_pair_up(shell):
    (shell.folder / "ref.trn").write_text("good day (u1)\ngood night (u2)\n")
    (shell.folder / "hyp.trn").write_text("good day (u1)\ngood night (u3)\n")
    assert "--language" in shell("wer ref.trn ref.trn", status=2).stderr
    message = shell("wer ref.trn hyp.trn --language en", status=2).stderr
    assert "'u2'" in message and "'u3'" in message


@pytest.mark.parametrize(
    ("name", "errors", "total"),
    [("librispeech_test_clean", 694, 53004), ("voxpopuli", 766, 17781), ("ami", 8479, 82337)],
)
def test_leaderboard_gives_the_published_rates(reference_data, name, errors, total):
    run = omnibench.wer(
        reference_data / "leaderboard" / f"{name}.jsonl", language="en", normalizer="leaderboard"
    )
    assert run.result.accuracy.wer.total == total
    assert run.result.accuracy.wer.rate == pytest.approx(errors / total, abs=0.0001)
