"""Times cpWER beside meeteval's, on a made-up meeting of eight speakers.

    python benchmarks/cpwer.py [PYTHON] [HOURS]

PYTHON has `meeteval[cli]`, which needs a compiler. The meeting lasts four hours unless HOURS is given. The first
table times cpWER alone, and the second the two commands, of which ours also gives WER and CER.
"""

import itertools
import json
import random
import string
import sys
import tempfile
from pathlib import Path

from measuring import OMNIBENCH, in_turns, measure

SPEAKERS, WORDS_A_SECOND, VOCABULARY = 8, 2.6, 5000
PEER = """
import sys, time, meeteval
ref, hyp = map(meeteval.io.SegLST.load, sys.argv[1:])
import scipy.optimize, kaldialign
start = time.perf_counter()
found = meeteval.wer.cp_word_error_rate(ref, hyp)
print(found.errors, "/", found.length, time.perf_counter() - start)
"""
OURS = """
import sys, time
from omnibench_corpus import read_pairs
from omnibench_scorer._metrics.speakers import by_speaker, match_speakers
from omnibench_scorer._normalizers import make_normalizer
(pair,) = read_pairs(*sys.argv[1:]).pairs
start = time.perf_counter()
found = match_speakers(by_speaker(pair.ref_segments), by_speaker(pair.hyp_segments), make_normalizer("none", "en"))
print(sum(each.errors for each in found), "/", sum(each.total for each in found), time.perf_counter() - start)
"""


def write_meeting(folder: Path, hours: float) -> list[Path]:
    """Words follow Zipf's law. About 15% of them come out wrong, and 3% of the turns go to another speaker."""
    rng, now = random.Random(0), 0.0
    weights = list(itertools.accumulate(1 / rank for rank in range(1, VOCABULARY + 1)))
    vocabulary = ["".join(rng.choices(string.ascii_lowercase, k=rng.randint(3, 6))) for _ in weights]
    names = rng.sample(range(SPEAKERS), SPEAKERS)
    sides: dict[str, list[dict[str, object]]] = {"ref": [], "hyp": []}

    def words(count: int) -> list[str]:
        return rng.choices(vocabulary, cum_weights=weights, k=count)

    while now < 3600 * hours:
        said, speaker = words(rng.randint(3, 25)), rng.randrange(SPEAKERS)
        fates = (rng.choices([[word], words(1), [], [word, *words(1)]], [85, 8, 4, 3])[0] for word in said)
        heard_as = names[speaker] if rng.random() < 0.97 else rng.randrange(SPEAKERS)
        turn = {"session_id": "m", "start_time": now, "end_time": (now := now + len(said) / WORDS_A_SECOND)}
        sides["ref"].append(turn | {"speaker": f"R{speaker}", "words": " ".join(said)})
        sides["hyp"].append(turn | {"speaker": f"H{heard_as}", "words": " ".join(itertools.chain(*fates))})
    for side, segments in sides.items():
        (folder / f"{side}.json").write_text(json.dumps(segments))
    return [folder / f"{side}.json" for side in sides]


def main(folder: Path, python: str = sys.executable, hours: str = "4") -> None:
    ref, hyp = write_meeting(folder, float(hours))
    in_turns([python, "-c", PEER, ref, hyp], [sys.executable, "-c", OURS, ref, hyp])
    peer_s, _ = measure(
        [python, "-m", "meeteval.wer", "--log-level", "SILENT", "cpwer", "-r", ref, "-h", hyp], 3
    )
    print("\n| Command | Seconds | Ratio |\n|---|---|---|")
    print(f"| `meeteval-wer cpwer` | {peer_s:.2f} | |")
    for normalizer in ("none", "standard"):
        ours_s, _ = measure([*OMNIBENCH, "wer", ref, hyp, "--language", "en", "--normalizer", normalizer], 3)
        print(f"| `omnibench wer --normalizer {normalizer}` | {ours_s:.2f} | {peer_s / ours_s:.1f}x |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), *sys.argv[1:])
