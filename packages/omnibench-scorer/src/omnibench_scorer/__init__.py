"""The one scorer: accuracy, speed, intervals and parity."""

from omnibench_spec import InputError, Pair

from ._alignment import AlignedWord, Confusion, align, align_outputs, alignments, confusions
from ._diff import diff
from ._edits import RunningRate
from ._pairs import score_pairs
from ._ranking import pareto_front, worst_samples
from ._runs import score
from ._terms import terms_in
from ._version import __version__

__all__ = [
    "AlignedWord",
    "Confusion",
    "InputError",
    "Pair",
    "RunningRate",
    "__version__",
    "align",
    "align_outputs",
    "alignments",
    "confusions",
    "diff",
    "pareto_front",
    "score",
    "score_pairs",
    "terms_in",
    "worst_samples",
]
