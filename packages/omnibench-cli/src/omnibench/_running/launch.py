"""From a plan and a dataset to a closed artifact."""

import sys
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from omnibench_producer import check_fit_for_load, checked_shard, shard_samples
from omnibench_spec import (
    REFERENCES_FILE,
    Artifact,
    AudioInput,
    Input,
    InputError,
    Manifest,
    encode_line,
    read_artifact,
    read_references,
)

from .._events import Observer, Started, unobserved
from .._store.private import check_addresses
from ..adapters._table import check_adapter
from .hosting import run_here
from .plan import Host, Plan
from .protocol import Job
from .supervisor import Supervisor
from .tally import Tally

# Under load the producer gives up each call itself. The supervisor steps in this much later, if it cannot.
_STUCK_LOOP_S = 10


class Launch(Struct, frozen=True, kw_only=True):
    """One run that is about to start. Its running rate is by `normalizer`, against the references in `references_in`."""

    plan: Plan
    dataset: Path
    manifest: Manifest
    out: Path
    references_in: Path
    normalizer: str = "standard"

    def run(self, adapter: str | Host, observer: Observer) -> Artifact:
        """The artifact is complete, unless too many samples failed in a row."""
        if isinstance(adapter, str):
            check_adapter(adapter, self.manifest.task.modality)
        if self.plan.load:
            check_fit_for_load(
                self.manifest.task, all_cold=self.plan.all_cold, is_split=bool(self.plan.shard)
            )
        self.check_paths()
        tally = self.announce(observer)
        if isinstance(adapter, str):
            with self.supervisor(tally) as supervisor:
                supervisor.run()
        else:
            run_here(self._timed_plan(), adapter, self.dataset, self.out, tally)
        artifact = read_artifact(self.out)
        tally.finish(artifact.records)
        return artifact

    def check_paths(self) -> None:
        """The producer refuses these too, but only after a model has loaded."""
        out, dataset = self.out, self.dataset
        if out.exists() and not self.plan.resume:
            raise InputError(
                f"{out} exists, and a run is never overwritten. Add --resume, or choose another name."
            )
        if out.exists() and not out.is_file():
            raise InputError(f"{out} is not a file. Give --out a file's name.")
        if self.manifest.task.modality == "asr" and dataset.is_dir() and not (dataset / "audio").is_dir():
            raise InputError(
                f"{dataset} holds no audio folder. A run's folder keeps none: give the dataset itself."
            )

    def announce(self, observer: Observer) -> Tally:
        """Tell the observer that the run starts, and give the tally that keeps it informed."""
        started = Started(label=self.plan.label, artifact=self.out, total=len(self._samples()))
        check_addresses(self.out, self.plan.addresses, observer)
        shows_rate = observer is not unobserved and self.manifest.task.modality == "asr"
        has_text = shows_rate and (self.references_in / REFERENCES_FILE).exists()
        tally = Tally(
            started,
            observer,
            read_references(self.references_in) if has_text else None,
            self.manifest,
            self.normalizer,
            self.plan.addresses,
        )
        if self.plan.retry_errors:
            tally.expect_retries()
        observer(started)
        return tally

    def supervisor(self, tally: Tally, *, in_turns: bool = False) -> Supervisor:
        own_paths = [path for path in sys.path if isinstance(path, str) and path and path.isprintable()]
        job = Job(
            dataset=str(self.dataset.absolute()),
            out=str(self.out.absolute()),
            modality=self.manifest.task.modality,
            language=self.manifest.task.language,
            plan=self._timed_plan(),
            import_paths=[] if self.plan.python else own_paths,
            in_turns=in_turns,
        )
        try:
            encode_line(job)
        except UnicodeEncodeError:
            raise InputError("A path holds bytes that are not UTF-8. Rename it.") from None
        return Supervisor(job, (job.plan.timeout or 0) + (_STUCK_LOOP_S if self.plan.load else 0), tally)

    def _timed_plan(self) -> Plan:
        longest_s = max((s.duration_s for s in self._samples() if isinstance(s, AudioInput)), default=0)
        return replace(self.plan, timeout=self.plan.timeout or 600 + 10 * longest_s)

    def _samples(self) -> list[Input]:
        return shard_samples(self.manifest, checked_shard(self.plan.shard))
