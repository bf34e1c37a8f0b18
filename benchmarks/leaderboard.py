"""Times `--normalizer leaderboard` beside whisper-normalizer with kaldialign's compound merging.

    python benchmarks/leaderboard.py [PYTHON]

PYTHON has kaldialign and whisper-normalizer. Each side scores the three sets in `leaderboard/` in one fresh process.
Ours also gives CER, punctuation, casing and intervals. The peer gives WER.
"""

import sys

from measuring import in_turns, reference_data

SETS = ("librispeech_test_clean", "voxpopuli", "ami")
READING = """
import json, sys, time
sets = [[(r["text"], r["pred_text"]) for r in map(json.loads, open(p, encoding="utf-8"))] for p in sys.argv[1:]]
"""
PEER = """
from kaldialign import batch_error_rate
from whisper_normalizer.english import EnglishTextNormalizer
start, normalize = time.perf_counter(), EnglishTextNormalizer()
for pairs in sets:
    refs, hyps = ([normalize(text).split() for text in side] for side in zip(*pairs))
    print(f"{batch_error_rate(refs, hyps, merge_compounds=True)['err_rate']:.2%}")
print(time.perf_counter() - start)
"""
OURS = """
from omnibench_scorer import in_processes, score_pairs
import whisper_normalizer.english
start = time.perf_counter()
with in_processes(-1):
    for pairs in sets:
        print(f"{score_pairs(pairs, language='en', normalizer='leaderboard').accuracy.wer.rate:.2%}")
print(time.perf_counter() - start)
"""

if __name__ == "__main__":
    paths = [reference_data() / "leaderboard" / f"{name}.jsonl" for name in SETS]
    python = sys.argv[1] if sys.argv[1:] else sys.executable
    in_turns([python, "-c", READING + PEER, *paths], [sys.executable, "-c", READING + OURS, *paths])
