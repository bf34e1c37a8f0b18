"""The one scorer: accuracy, speed, intervals and parity."""

import importlib
from typing import TYPE_CHECKING

from omnibench_spec import InputError, Pair

from ._version import __version__

if TYPE_CHECKING:
    from ._alignment import AlignedWord, Confusion, align, align_outputs, alignments, confusions
    from ._comparing.common import ScoredWith
    from ._comparing.comparable import comparable_groups, unshared_conditions
    from ._comparing.diff import check_limits, diff
    from ._comparing.explaining import error_sources, sample_causes, sample_errors, telling_samples
    from ._comparing.means import MeanRate, in_need_of_a_label, mean_rates
    from ._comparing.ranking import pareto_front, tie_breakers, worst_samples
    from ._comparing.rounds import Turn
    from ._comparing.setups import PASSES_BY_LOOK, SetupRuns, compare, unsettled
    from ._comparing.verdict import GATE_TITLES
    from ._cores import in_processes
    from ._jiwer_transform import jiwer_transform
    from ._load.capacity import LevelRun, load_size, load_test
    from ._load.limits import SloSource, checked_slo, limits_in
    from ._metrics.answer_matching import is_right
    from ._metrics.answers import is_past_context
    from ._metrics.edits import RunningRate, word_edits
    from ._metrics.reasoning import answer_start, answer_text, opening_tag
    from ._metrics.speakers import speaker_counts
    from ._metrics.streaming import TextStep, clip_figures, text_steps
    from ._metrics.terms import terms_in
    from ._scoring.pairs import score_pairs
    from ._scoring.references import ReferenceSet, reference_set
    from ._scoring.rescoring import is_outdated, rescore
    from ._scoring.result import check_normalizer
    from ._scoring.runs import score
else:
    # Each is imported on first use, as listing results needs no normalizer.
    _NAMES_BY_MODULE = {
        "._alignment": "AlignedWord Confusion align align_outputs alignments confusions",
        "._comparing.common": "ScoredWith",
        "._comparing.comparable": "comparable_groups unshared_conditions",
        "._comparing.diff": "check_limits diff",
        "._comparing.explaining": "error_sources sample_causes sample_errors telling_samples",
        "._comparing.means": "MeanRate in_need_of_a_label mean_rates",
        "._comparing.ranking": "pareto_front tie_breakers worst_samples",
        "._comparing.rounds": "Turn",
        "._comparing.setups": "PASSES_BY_LOOK SetupRuns compare unsettled",
        "._comparing.verdict": "GATE_TITLES",
        "._cores": "in_processes",
        "._jiwer_transform": "jiwer_transform",
        "._load.capacity": "LevelRun load_size load_test",
        "._load.limits": "SloSource checked_slo limits_in",
        "._metrics.answer_matching": "is_right",
        "._metrics.answers": "is_past_context",
        "._metrics.edits": "RunningRate word_edits",
        "._metrics.speakers": "speaker_counts",
        "._metrics.streaming": "TextStep clip_figures text_steps",
        "._metrics.reasoning": "answer_start answer_text opening_tag",
        "._metrics.terms": "terms_in",
        "._scoring.pairs": "score_pairs",
        "._scoring.references": "ReferenceSet reference_set",
        "._scoring.rescoring": "is_outdated rescore",
        "._scoring.result": "check_normalizer",
        "._scoring.runs": "score",
    }

    def __getattr__(name: str) -> object:
        for module, names in _NAMES_BY_MODULE.items():
            if name in names.split():
                return globals().setdefault(name, getattr(importlib.import_module(module, __name__), name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "GATE_TITLES",
    "PASSES_BY_LOOK",
    "AlignedWord",
    "Confusion",
    "InputError",
    "LevelRun",
    "MeanRate",
    "Pair",
    "ReferenceSet",
    "RunningRate",
    "ScoredWith",
    "SetupRuns",
    "SloSource",
    "TextStep",
    "Turn",
    "__version__",
    "align",
    "align_outputs",
    "alignments",
    "answer_start",
    "answer_text",
    "check_limits",
    "check_normalizer",
    "checked_slo",
    "clip_figures",
    "comparable_groups",
    "compare",
    "confusions",
    "diff",
    "error_sources",
    "in_need_of_a_label",
    "in_processes",
    "is_outdated",
    "is_past_context",
    "is_right",
    "jiwer_transform",
    "limits_in",
    "load_size",
    "load_test",
    "mean_rates",
    "opening_tag",
    "pareto_front",
    "reference_set",
    "rescore",
    "sample_causes",
    "sample_errors",
    "score",
    "score_pairs",
    "speaker_counts",
    "telling_samples",
    "terms_in",
    "text_steps",
    "tie_breakers",
    "unsettled",
    "unshared_conditions",
    "word_edits",
    "worst_samples",
]
