"""Writing a run artifact so that it survives whatever happens to the process."""

import contextlib
import itertools
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Literal

import msgspec

from omnibench_spec import (
    Artifact,
    ErrorRecord,
    Footer,
    Header,
    Identity,
    InputError,
    Outcome,
    Phase,
    Resources,
    SampleRecord,
    canonical_json,
    encode_line,
    hottest,
    read_artifact,
    whole_file,
)

from ._failures import log_failure, recordable
from ._inflight import InFlight, Note

UNKNOWN = Resources(
    load_s=None, warmup_s=None, peak_memory_mb=None, cpu_s=None, others_cpu_share=None, thermal_state=None
)
_DEATHS = {"crash": "The host's process died.", "timeout": "The host gave no answer in time."}


class RunSummary(msgspec.Struct, frozen=True, kw_only=True):
    """How a run ended. `ok` and `error` count the artifact's records, earlier ones included."""

    path: Path
    status: Literal["complete", "cancelled"]
    ok: int
    error: int


class ArtifactWriter:
    """Writes one artifact for one process. Call `begin` and `record` for each sample, then `close`.

    `ids` are the samples that the run must cover. Without `resume` an existing file is refused.
    `verbatim` is the identity with its settings as they were given, where `header` has digests of them.
    `on_error` takes the host's own words out of the records that an earlier release wrote.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        header: Header,
        ids: Iterable[str],
        *,
        resume: bool = False,
        retry_errors: bool = False,
        verbatim: Identity | None = None,
        on_error: Callable[[str, str], object] = log_failure,
    ) -> None:
        self._path, self._header, self._ids = Path(path), header, set(ids)
        self._records: dict[str, Outcome] = {}
        self._set_aside: dict[str, Outcome] = {}
        self._suspect: Note | None = None
        self._peak_lost = self._cpu_lost = False  # with a process that died
        self._resources, self._retries, self._torn = UNKNOWN, 0, False
        self.resumed = False  # whether an earlier process left records
        self._inflight = InFlight(self._path)
        try:
            if self._path.exists() and not resume:
                raise InputError(
                    f"{path} exists, and a run is never overwritten. Resume it, or choose another name."
                )
            if self._path.exists() and self._path.stat().st_size:
                self._take_up(read_artifact(self._path), verbatim, retry_errors, on_error)
            _rewrite(self._path, header, self._records.values())
            if self._suspect is None:
                self._inflight.clear()
            self._file = self._path.open("ab", buffering=0)
        except BaseException:
            self._inflight.release()
            raise

    def _take_up(
        self,
        earlier: Artifact,
        verbatim: Identity | None,
        retry_errors: bool,
        on_error: Callable[[str, str], object],
    ) -> None:
        self.resumed = bool(earlier.records)
        differing = _differences(earlier.header, earlier.would_record(self._header, verbatim))
        if differing or not {record.id for record in earlier.records} <= self._ids:
            raise InputError(
                f"{self._path} was run with other settings: {', '.join(differing) or 'samples'}. "
                "Resume it with the same ones, or choose another name."
            )
        self._records = {record.id: record for record in _carried_over(earlier, on_error)}
        note = self._inflight.read()
        self._peak_lost = bool(earlier.records) and not (
            earlier.footer and earlier.footer.resources.peak_memory_mb
        )
        self._cpu_lost = bool(earlier.records) and (
            not earlier.footer or earlier.footer.resources.cpu_s is None
        )
        if earlier.footer:
            self._resources, self._retries = earlier.footer.resources, earlier.footer.retries
        elif note:
            self._retries = note.retries
            if note.id in self._ids and note.id not in self._records:
                self._suspect = note
        for record in earlier.records if retry_errors else ():
            # Straight after a death, taking up earlier deaths too could go round for ever.
            if isinstance(record, ErrorRecord) and not (self._suspect and record.kind == "crash"):
                self._set_aside[record.id] = self._records.pop(record.id)
        if self._suspect and self._suspect.attempts >= 2:
            self._records[self._suspect.id] = self._suspect.failure(
                "crash", "The process died twice on this sample."
            )
            self._suspect = None

    def has(self, sample_id: str) -> bool:
        return sample_id in self._records

    def succeeded(self, sample_id: str) -> bool:
        return isinstance(self._records.get(sample_id), SampleRecord)

    def begin(self, sample_id: str, phase: Phase | None = None, others: Sequence[str] = ()) -> None:
        """Note that the host is about to be called for this sample, while `others` are in flight."""
        suspect = self._suspect
        again = suspect is not None and suspect.id == sample_id
        retries, beside = self._retries + again, list(others) or msgspec.UNSET
        self._inflight.write(
            Note(id=sample_id, attempts=1 + again, retries=retries, phase=phase, others=beside)
        )

    def count_retry(self) -> None:
        """Count a call that is made again because the server was busy."""
        self._retries += 1

    def record(self, record: Outcome) -> None:
        """Hand a record to the operating system, where a crash of this process cannot lose it."""
        if record.id in self._records or record.id not in self._ids:
            raise InputError(f"Sample {record.id!r} is recorded already, or is not part of this run.")
        self._torn = True  # Ctrl-C or a full disk may strike between any two of these lines
        self._records[record.id] = record
        self._append(encode_line(record))
        self._torn = False
        if self._set_aside.pop(record.id, None) or (self._suspect and self._suspect.id == record.id):
            self._retries += 1

    def _append(self, line: bytes) -> None:
        while line:  # a disk that fills up takes part of it
            line = line[self._file.write(line) :]

    def close(self, resources: Resources = UNKNOWN) -> None:
        """Write the footer, and give up the file. Errors that were not retried after all are put back."""
        records = self._set_aside | self._records
        footer = Footer(
            status=self.summary().status, retries=self._retries, resources=self._merged(resources)
        )
        with contextlib.ExitStack() as cleanup:
            cleanup.callback(self._inflight.release)
            cleanup.callback(self._inflight.clear)
            with self._file:
                intact = not (self._set_aside or self._torn) and all(
                    a < b for a, b in itertools.pairwise(records)
                )
                if intact:
                    self._append(encode_line(footer))
                    os.fsync(self._file.fileno())
            if not intact:
                _rewrite(self._path, self._header, records.values(), footer)

    def summary(self) -> RunSummary:
        errors = sum(isinstance(record, ErrorRecord) for record in self._records.values())
        return RunSummary(
            path=self._path,
            status="complete" if len(self._records) + len(self._set_aside) == len(self._ids) else "cancelled",
            ok=len(self._records) - errors,
            error=errors + len(self._set_aside),
        )

    def _merged(self, resources: Resources) -> Resources:
        """What an earlier process knew stays, except that processor time adds up and a higher peak wins."""
        known = {
            name: value
            for name, value in msgspec.structs.asdict(self._resources).items()
            if value is not None
        }
        for name in ("peak_memory_mb", "others_cpu_share"):
            if (value := getattr(resources, name)) is not None:
                known[name] = max(known.get(name, 0.0), value)
        if resources.cpu_s is not None:
            known["cpu_s"] = None if self._cpu_lost else round(known.get("cpu_s", 0) + resources.cpu_s, 3)
        if self._peak_lost:
            known["peak_memory_mb"] = None
        known["thermal_state"] = hottest([resources, self._resources])
        return msgspec.structs.replace(resources, **known)


def settle(
    path: str | os.PathLike[str],
    kind: Literal["crash", "timeout"] | None = None,
    message: str = "",
    *,
    shareable: bool = False,
) -> ErrorRecord | None:
    """For a supervisor whose host has died: make the artifact a valid, cancelled one.

    Given a `kind`, the sample that was in flight is recorded as failed, and that record is returned. Under load all
    that were in flight fail, and the last is returned.
    `message` is recorded only if you vouch that it is `shareable`. Otherwise it goes to `logging`.
    """
    path = Path(path)
    if not path.exists():
        return None
    with contextlib.ExitStack() as cleanup:
        inflight = InFlight(path, wait_s=5)  # the dead host's own children may take a moment to go
        cleanup.callback(inflight.release)
        artifact, note = read_artifact(path), inflight.read()
        failure = None
        if artifact.footer is None:
            records = _carried_over(artifact, log_failure)
            if kind and note:
                blamed = note.failure(kind, recordable(message) if shareable else _DEATHS[kind])
                for sample_id in sorted({note.id, *(note.others or ())} - {record.id for record in records}):
                    if message and not shareable:
                        log_failure(sample_id, message)
                    records.append(failure := msgspec.structs.replace(blamed, id=sample_id))
            footer = Footer(status="cancelled", retries=note.retries if note else 0, resources=UNKNOWN)
            _rewrite(path, artifact.header, records, footer)
        inflight.clear()
    return failure


def _carried_over(earlier: Artifact, on_error: Callable[[str, str], object]) -> list[Outcome]:
    """Its records for a file of today's format. The words that such a file must not hold go to `on_error`."""
    records = earlier.shareable_records()
    for stored, record in zip(earlier.records, records, strict=True):
        if isinstance(stored, ErrorRecord) and stored != record:
            on_error(stored.id, stored.message)
    return records


def _rewrite(path: Path, header: Header, records: Iterable[Outcome], *footer: Footer) -> None:
    with whole_file(path, replaces=b"") as file:
        file.writelines(map(encode_line, [header, *sorted(records, key=lambda record: record.id), *footer]))
        file.flush()
        os.fsync(file.fileno())


def _differences(earlier: Header, wanted: Header) -> list[str]:
    def fields(header: Header) -> dict[str, bytes]:
        values = msgspec.structs.asdict(header.identity) | msgspec.structs.asdict(header.run_profile)
        values["label"] = header.label
        values |= {f"decode.{key}": value for key, value in values.pop("run_profile").decode.items()}
        return {name: canonical_json(value) for name, value in values.items()}

    was, now = fields(earlier), fields(wanted)
    return [name for name in was | now if was.get(name) != now.get(name)]
