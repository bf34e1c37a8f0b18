# The public names. Each is imported on first use, so that a program pays only for what it calls.

from ._alignment import (
    AlignedWord as AlignedWord,
    Confusion as Confusion,
    align as align,
    align_outputs as align_outputs,
    aligner as aligner,
    alignments as alignments,
    confusions as confusions,
)
from ._comparing.common import ScoredWith as ScoredWith
from ._comparing.comparable import (
    comparable_groups as comparable_groups,
    unshared_conditions as unshared_conditions,
)
from ._comparing.diff import check_limits as check_limits, diff as diff, reverse_diff as reverse_diff
from ._comparing.explaining import (
    error_sources as error_sources,
    sample_causes as sample_causes,
    sample_errors as sample_errors,
    telling_samples as telling_samples,
)
from ._comparing.means import (
    MeanRate as MeanRate,
    in_need_of_a_label as in_need_of_a_label,
    mean_rates as mean_rates,
)
from ._comparing.ranking import (
    pareto_front as pareto_front,
    tie_breakers as tie_breakers,
    worst_samples as worst_samples,
)
from ._comparing.rounds import Turn as Turn
from ._comparing.setups import (
    PASSES_BY_LOOK as PASSES_BY_LOOK,
    SetupRuns as SetupRuns,
    compare as compare,
    unsettled as unsettled,
)
from ._comparing.verdict import GATE_TITLES as GATE_TITLES
from ._cores import in_processes as in_processes, in_shares as in_shares
from ._from_spec import InputError as InputError, Pair as Pair
from ._jiwer_transform import jiwer_transform as jiwer_transform
from ._load.capacity import LevelRun as LevelRun, load_size as load_size, load_test as load_test
from ._load.limits import SloSource as SloSource, checked_slo as checked_slo, limits_in as limits_in
from ._metrics.answer_matching import is_right as is_right
from ._metrics.answers import is_past_context as is_past_context
from ._metrics.edits import RunningRate as RunningRate, word_edits as word_edits
from ._metrics.reasoning import (
    answer_start as answer_start,
    answer_text as answer_text,
    ends_unopened_reasoning as ends_unopened_reasoning,
    opening_tag as opening_tag,
)
from ._metrics.speakers import speaker_counts as speaker_counts
from ._metrics.streaming import TextStep as TextStep, clip_figures as clip_figures, text_steps as text_steps
from ._metrics.terms import terms_in as terms_in
from ._normalizers import is_unspaced as is_unspaced
from ._scoring.pairs import score_pairs as score_pairs
from ._scoring.references import ReferenceSet as ReferenceSet, reference_set as reference_set
from ._scoring.rescoring import is_outdated as is_outdated, rescore as rescore
from ._scoring.result import check_normalizer as check_normalizer
from ._scoring.runs import score as score
from ._version import __version__ as __version__
