"""Right answers on a real llama-server: across two quantizations, and by length up to the model's context."""

import json
import os
from pathlib import Path

import pytest

GSM8K = Path(os.environ.get("OMNIBENCH_TEST_DATA", "absent"), "gsm8k")
GSM8K_FLAGS = ["--limit", 4, "--max-tokens", 256, *(["--source", GSM8K] if GSM8K.is_dir() else [])]


# So small a model solves next to none of GSM8K, but can answer questions about a document.
@pytest.mark.parametrize(
    ("task", "task_flags", "total", "least_right"),
    [("textgen.gsm8k.en.v1", GSM8K_FLAGS, 4, 0), ("textgen.shared_prefix.en.v1", [], 24, 12)],
    ids=["gsm8k", "documents"],
)
def test_f16_against_q4_0(
    omnibench, report, serve_llama, threads, tmp_path, task, task_flags, total, least_right
):
    flags = f"--rounds 2 --margin 2 --adapter openai --set device=cpu --set threads={threads}".split()
    with serve_llama("F16") as half, serve_llama("Q4_0") as four:
        flags += ["--vary", f"url={half['url']},{four['url']}", "--out", tmp_path / "out"]
        comparison = omnibench("compare", task, *task_flags, *flags)
    for row in comparison["setups"]:
        result = json.loads((tmp_path / "out" / row["folder"] / "result.json").read_bytes())
        answers = result["answers"]
        assert (answers["total"], result["counts"]["error"]) == (total, 0) and answers["right"] >= least_right
        report(task, result, {"Right": f"{answers['right']} of {total}", "Quality": row["verdict"]})
    # So few questions cannot show that a loss is under 2 points.
    assert comparison["setups"][1]["verdict"] in ("inconclusive", "regressed")


def test_depth_as_far_as_the_context(bench, report, serve_llama):
    with serve_llama("Q4_0", context=8192) as settings:
        result = bench("textgen.depth.en.v1", "openai", "--limit", 8, **settings)
    rows = result["breakdowns"]["prompt_length"]
    assert [(row["samples"], row["past_context"]) for row in rows] == [(1, 0)] * 6 + [(0, 1)] * 2
    assert result["answers"]["total"] == 6 and result["answers"]["right"] > 0
    assert rows[5]["ttft_s"] > rows[0]["ttft_s"]
    for row in rows[:6]:
        figures = {
            "Tokens": f"{row['prompt_tokens']:,.0f}",
            "TTFT": f"{row['ttft_s']:.2f} s",
            "Prefill tok/s": f"{row['prefill_tok_per_s']:.0f}",
            "Decode tok/s": f"{row['tok_per_s']:.1f}",
            "Right": f"{row['right']} of {row['total']}",
        }
        report("Depth", result, figures)
