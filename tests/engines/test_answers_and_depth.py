"""Right answers on a real llama-server: across two quantizations, and by length up to the model's context."""

import json
import os
from pathlib import Path


def test_f16_against_q4_0_on_gsm8k(omnibench, report, serve_llama, threads, tmp_path):
    copy = Path(os.environ.get("OMNIBENCH_TEST_DATA", "absent"), "gsm8k")
    flags = (
        f"--limit 20 --max-tokens 256 --margin 2 --adapter openai --set device=cpu --set threads={threads}"
    )
    with serve_llama("F16") as half, serve_llama("Q4_0") as four:
        comparison = omnibench(
            *("compare", "textgen.gsm8k.en.v1", *flags.split(), "--out", tmp_path / "out"),
            *(("--source", copy) if copy.is_dir() else ()),
            *("--vary", f"url={half['url']},{four['url']}"),
            passes=(0, 1),
        )
    for row in comparison["setups"]:
        result = json.loads((tmp_path / "out" / row["folder"] / "result.json").read_bytes())
        answers = result["answers"]
        assert (result["scoring"]["match"], answers["total"], result["counts"]["error"]) == ("number", 20, 0)
        report("GSM8K", result, {"Right": f"{answers['right']} of 20", "Quality": row["verdict"]})
    # Twenty questions cannot show that a loss is under 2 points.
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
