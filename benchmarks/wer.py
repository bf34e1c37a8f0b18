"""Times the whole `omnibench wer` process beside a script that uses whisper-normalizer and jiwer.

    python benchmarks/wer.py [--million]

Ours also gives intervals, terms and a result file. The peer gives WER and CER.
"""

import sys
import tempfile
from pathlib import Path

from measuring import OMNIBENCH, measure, one_core, pieces, transcripts, write_pairs

PEER = """
import json, sys, jiwer
path, language = sys.argv[1:]
if language == "en":
    from whisper_normalizer.english import EnglishTextNormalizer
    normalize = EnglishTextNormalizer()
else:
    from whisper_normalizer.basic import BasicTextNormalizer
    normalize = BasicTextNormalizer(split_letters=True)
rows = [json.loads(line) for line in open(path, encoding="utf-8")]
refs, hyps = [normalize(row["ref"]) for row in rows], [normalize(row["hyp"]) for row in rows]
print(jiwer.wer(refs, hyps), jiwer.cer(refs, hyps))
"""


def main(scratch: Path) -> None:
    def ours(path: Path, language: str, repeats: int, *flags: str) -> tuple[float, float]:
        return measure(
            [*OMNIBENCH, "wer", path, "--language", language, "--out", scratch / "result.json", *flags],
            repeats,
        )

    parliament = [*pieces("voxpopuli150.whisper-base.en"), *pieces("voxpopuli150.whisper-small.en")]
    calls, thai = list(pieces("earnings21_eval10.google")), list(pieces("th_commonvoice7.google", 15))
    inputs = [
        (
            "2,620 LibriSpeech utterances, with terms",
            transcripts("librispeech_test_clean.rnnt_baseline"),
            "en",
            5,
        ),
        ("11 hour-long calls", transcripts("earnings21_eval10.google"), "en", 3),
        ("100,000 from VoxPopuli pieces", write_pairs(scratch / "a.jsonl", parliament, 100_000), "en", 2),
        ("100,000 from earnings-call pieces", write_pairs(scratch / "b.jsonl", calls, 100_000), "en", 2),
        ("100,000 from Thai pieces", write_pairs(scratch / "c.jsonl", thai, 100_000), "th", 3),
    ]
    print(
        "| Input | Peer | omnibench | Ratio | On one core | With `--normalizer whisper` | Memory, peer and ours |"
    )
    print("|---" * 7 + "|")
    for label, path, language, repeats in inputs:
        peer = [sys.executable, "-c", PEER, path, language]
        rounds = [  # in turns, since a machine's speed drifts
            (
                measure(peer),
                ours(path, language, 2),
                one_core()(ours)(path, language, 2),
                ours(path, language, 1, "--normalizer", "whisper"),
            )
            for _ in range(repeats)
        ]
        (peer_s, peer_mb), *ways = map(min, zip(*rounds, strict=True))
        (ours_s, ours_mb), ratios = ways[0], " | ".join(f"{peer_s / seconds:.1f}x" for seconds, _ in ways)
        print(
            f"| {label} | {peer_s:.2f} s | {ours_s:.2f} s | {ratios} | {peer_mb:,.0f}, {ours_mb:,.0f} MiB |",
            flush=True,
        )
    if "--million" in sys.argv:
        small_s, _ = ours(scratch / "b.jsonl", "en", 3)
        large_s, large_mb = ours(write_pairs(scratch / "d.jsonl", calls, 1_000_000), "en", 2)
        print(
            f"1,000,000 of the same: {large_s:.1f} s, {large_s / small_s:.1f}x the time of 100,000, {large_mb:,.0f} MiB"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
