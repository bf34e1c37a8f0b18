"""Reading a run artifact."""

from collections.abc import Iterable, Sequence
from typing import Literal, TypeAlias

from msgspec import Struct

from ._decoding import (
    DECODE_ERRORS,
    PathOrBytes,
    decode,
    decoder,
    explain,
    locate,
    read_lines,
    source_name,
    stated_version,
)
from ._errors import InputError
from ._generated.common_schema import Identity, Resources
from ._generated.run_artifact_schema import ErrorRecord, Footer, Header, Record, SampleRecord
from ._identity import identity_fault
from ._upgrading import as_recorded_by, shareable_error
from ._version import SCHEMA_VERSION

ARTIFACT_FILE = "run-artifact.jsonl"

Outcome: TypeAlias = SampleRecord | ErrorRecord


class Artifact(Struct, frozen=True, kw_only=True):
    """A run as recorded. `footer` is None for one that was killed, or is still going.

    `version` is that of the spec in which the file was written. The rest is in today's.
    """

    header: Header
    records: Sequence[Outcome]
    footer: Footer | None
    version: str = SCHEMA_VERSION

    @property
    def complete(self) -> bool:
        return self.footer is not None and self.footer.status == "complete"

    def shareable_records(self) -> list[Outcome]:
        """The records as a new file may hold them: without the host's own words, which an earlier release recorded."""
        return [shareable_error(self.version, r) if isinstance(r, ErrorRecord) else r for r in self.records]

    def would_record(self, header: Header, verbatim: Identity | None = None) -> Header:
        """`header` as the release that wrote this artifact would have recorded it. A resume compares that.

        `verbatim` is the identity with its settings as they were given, where `header` has digests of them.
        """
        return as_recorded_by(self.version, header, verbatim)


def hottest(resources: Iterable[Resources]) -> Literal["nominal", "fair", "serious", "critical"] | None:
    """The hottest of their thermal states."""
    return max(
        (one.thermal_state for one in resources), key=(None, "nominal", "fair", "serious", "critical").index
    )


def read_artifact(source: PathOrBytes) -> Artifact:
    """Read a run artifact, or a folder's. A last line that a crash tore is left out."""
    source = locate(source, ARTIFACT_FILE)
    name = source_name(source, "run artifact")
    header = footer = version = None
    records: dict[str, Outcome] = {}
    today = decoder(Record)
    for number, line in read_lines(source, name):
        try:
            record = decode(line, today, "run artifact", version)
        except DECODE_ERRORS as error:
            if header and not footer and not line.endswith(b"\n"):
                break
            raise explain(error, line, name, "run artifact", number) from None
        if footer or isinstance(record, Header) != (header is None):
            raise InputError(
                f"{name}, line {number}: an artifact is one header, its samples, then one footer."
            )
        if isinstance(record, Header):
            header, version = record, stated_version(line)
            if fault := identity_fault(header.identity, header.identity_sha256):
                raise InputError(f"{name}, line {number}: {fault}.")
        elif isinstance(record, Footer):
            footer = record
        elif records.setdefault(record.id, record) is not record:
            raise InputError(f"{name}, line {number}: sample {record.id!r} is recorded twice.")
        elif header and len(records) > header.identity.dataset.samples:
            raise InputError(f"{name}, line {number}: there are more records than the dataset has samples.")
    if header is None:
        raise InputError(f"{name} is empty. Run again.")
    return Artifact(header=header, records=list(records.values()), footer=footer, version=str(version))
