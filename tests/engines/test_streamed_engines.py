"""Streamed pocketsphinx: beside whole-clip Whisper, and fast-forwarded beside real time. Times are only printed."""

import json
import time

SETUPS = """
[[setups]]
label = "pocketsphinx"

[[setups]]
label = "pocketsphinx, one pass"
settings = {{ fwdflat = false, bestpath = false }}

[[setups]]
label = "whisper-tiny"
adapter = "faster-whisper"
model = {model}
settings = {{ device = "cpu", threads = {threads} }}
"""


def figures_of(result):
    streaming = result["streaming"]
    revisions = streaming["revision_rate"]
    return {
        "WER": f"{result['accuracy']['wer']['rate']:.1%}",
        "Median final_s": f"{streaming['final_s']['p50'] * 1e3:,.0f} ms",
        "Median first_text_s": f"{streaming['first_text_s']['p50']:.2f} s",
        "revision_rate": "–" if revisions is None else f"{revisions:.2f}",
    }


def test_pocketsphinx_beside_whole_clip_whisper(omnibench, report, whisper_tiny_ct2, threads, tmp_path):
    setups, out = tmp_path / "setups.toml", tmp_path / "out"
    setups.write_text(SETUPS.format(model=json.dumps(str(whisper_tiny_ct2)), threads=threads))
    rows = omnibench("compare", "--stream", "--fast-forward", "--setups", setups, "--out", out)["setups"]
    results = [json.loads((out / row["folder"] / "result.json").read_bytes()) for row in rows]
    for row, result in zip(rows, results, strict=True):
        ratio = "{:.2f} ({:.2f} to {:.2f})".format(row["speed"]["ratio"], *row["speed"]["ci95"])
        report("Streamed in turns", result, {"Set-up": row["label"], **figures_of(result), "Time": ratio})
    assert [row["speed"]["figure"] for row in rows] == ["final"] * 3
    assert [result["streaming"]["revision_rate"] is None for result in results] == [False, False, True]
    *streamed, whole = (result["accuracy"]["wer"]["errors"] for result in results)
    assert whole < min(streamed)


def test_fast_forward_gives_the_texts_of_real_time(omnibench, report, tmp_path):
    def run(flag):
        started = time.perf_counter()
        return omnibench("bench", flag, "--out", tmp_path / flag), time.perf_counter() - started

    def texts(result):
        return [
            (s["text"], [change["splices"] for change in s["stream"]["changes"]]) for s in result["samples"]
        ]

    (real, real_s), (fast, fast_s) = run("--stream"), run("--fast-forward")
    change = fast["streaming"]["final_s"]["p50"] / real["streaming"]["final_s"]["p50"] - 1
    against = f"final_s {change:+.0%} (target: within 20%), time {fast_s / real_s:.2f} (target: at most 0.33)"
    for result, seconds, note in ((real, real_s, ""), (fast, fast_s, against)):
        row = {"Mode": result["run_profile"]["stream"], **figures_of(result), "Whole run": f"{seconds:.0f} s"}
        report("Fast-forward", result, row | {"Against real time": note})
    assert texts(fast) == texts(real)
