"""Reading what the scorer writes."""

import itertools

from ._decoding import PathOrBytes, locate, read_document, source_name
from ._errors import InputError
from ._generated.parity_report_schema import ParityReport
from ._generated.result_schema import Result
from ._identity import identity_fault

RESULT_FILE = "result.json"
PARITY_FILE = "parity-report.json"


def read_result(source: PathOrBytes) -> Result:
    """Read a result, or a folder's, and check that it agrees with itself."""
    source = locate(source, RESULT_FILE)
    result = read_document(source, Result, "result")
    if fault := _fault(result):
        raise InputError(f"{source_name(source, 'result')}: {fault}. Score the run again.")
    return result


def _fault(result: Result) -> str | None:
    counts, samples = result.counts, result.samples
    if fault := identity_fault(result.identity, result.identity_sha256):
        return fault
    if len(samples) != counts.ok + counts.error or len(samples) + counts.missing != counts.samples:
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
