"""Times one pair at a time through the library, beside whisper-normalizer with jiwer's WER and CER.

    python benchmarks/one_pair.py

Both are already imported, and the peer's normalizer is made once. No pair is scored twice.
"""

import json
import statistics
import time

import jiwer
from measuring import transcripts
from whisper_normalizer.basic import BasicTextNormalizer
from whisper_normalizer.english import EnglishTextNormalizer

import omnibench

INPUTS = [
    ("librispeech_test_clean.rnnt_baseline", "en", EnglishTextNormalizer()),
    ("voxpopuli150.whisper-small.en", "en", EnglishTextNormalizer()),
    ("th_commonvoice7.google", "th", BasicTextNormalizer(split_letters=True)),
]


def main() -> None:
    print("| Pairs from | Peer | omnibench | Ratio |\n|---|---|---|---|")
    for name, language, normalize in INPUTS:
        peer, ours = [], []
        for row in map(json.loads, transcripts(name).read_bytes().splitlines()):
            start = time.perf_counter()
            ref, hyp = normalize(row["ref"]), normalize(row["hyp"])
            jiwer.wer(ref, hyp), jiwer.cer(ref, hyp)
            middle = time.perf_counter()
            omnibench.wer([(row["ref"], row["hyp"])], language=language)
            peer.append(middle - start)
            ours.append(time.perf_counter() - middle)
        peer_us, ours_us = (statistics.median(times) * 1e6 for times in (peer, ours))
        print(f"| {name} | {peer_us:.0f} µs | {ours_us:.0f} µs | {peer_us / ours_us:.2f}x |")


if __name__ == "__main__":
    main()
