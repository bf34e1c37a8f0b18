"""Reading what the scorer writes."""

import itertools
from pathlib import Path

from msgspec.structs import replace

from ._decoding import PathOrBytes, decode_document, locate, read_document, read_whole, source_name
from ._errors import InputError
from ._generated.comparison_schema import Comparison
from ._generated.load_schema import LoadTest
from ._generated.parity_report_schema import ParityReport
from ._generated.result_schema import Result
from ._identity import identity_fault
from ._writing import without_samples

RESULT_FILE = "result.json"
COMPARISON_FILE = "comparison.json"
LOAD_FILE = "load.json"
PARITY_FILE = "parity-report.json"


def read_result(source: PathOrBytes, *, samples: bool = True) -> Result:
    """Read a result, or a folder's, and check that it agrees with itself.

    Without `samples` that list is left empty and unchecked, which is quick however long it is.
    """
    source = locate(source, RESULT_FILE)
    name = source_name(source, "result")
    outline = None if samples or not isinstance(source, Path) else without_samples(source)
    result = decode_document(outline or read_whole(source), Result, "result", name)
    fault = identity_fault(result.identity, result.identity_sha256) or (samples and _samples_fault(result))
    if fault:
        raise InputError(f"{name}: {fault}. Score the run again.")
    return result if samples else replace(result, samples=[])


def _samples_fault(result: Result) -> str | None:
    counts, samples = result.counts, result.samples
    if (
        len(samples) != counts.ok + counts.error + (counts.past_context or 0)
        or len(samples) + counts.missing != counts.samples
    ):
        return "its counts do not match its samples"
    if any(before.id >= after.id for before, after in itertools.pairwise(samples)):
        return "its samples are repeated or out of order"
    if (result.accuracy or result.consensus) and any(sample.edits is None for sample in samples):
        return "a sample lacks its edits"
    if any(e.substitutions + e.deletions > e.words for sample in samples if (e := sample.edits)):
        return "a sample's edits exceed its words"
    return None


def read_parity_report(source: PathOrBytes) -> ParityReport:
    return read_document(locate(source, PARITY_FILE), ParityReport, "parity report")


def read_comparison(source: PathOrBytes) -> Comparison:
    return read_document(locate(source, COMPARISON_FILE), Comparison, "comparison")


def read_load_test(source: PathOrBytes) -> LoadTest:
    return read_document(locate(source, LOAD_FILE), LoadTest, "load test")
