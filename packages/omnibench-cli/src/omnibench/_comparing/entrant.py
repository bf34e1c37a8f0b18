"""One set-up's pass over the dataset, which is spread over rounds and their processes."""

from collections.abc import Sequence

from msgspec.structs import replace

from omnibench_spec import Artifact, ErrorRecord

from .._events import Observer, SetupFailed
from .._running.launch import Launch
from .._running.protocol import Finished
from .._running.supervisor import CannotStart, Death, Supervisor
from .._running.tally import STOPPED
from .._store.artifact_file import artifact_so_far
from . import machine


class Entrant:
    """`pending` are the ids that it has yet to run. `failure` says why it dropped out, in words fit to share."""

    def __init__(self, folder: str, launch: Launch, observer: Observer) -> None:
        self.folder, self.label = folder, launch.plan.label or folder
        self.failure: str | None = None
        self.is_server = False
        self._launch, self._observer = launch, observer
        self._tally = launch.announce(observer)
        self._kills = machine.kills_for_memory()
        self.pending = self._lacking()

    def artifact(self) -> Artifact | None:
        return artifact_so_far(self._launch.out)

    def supervisor(self) -> Supervisor:
        return self._launch.supervisor(self._tally, in_turns=True)

    def stop_retrying(self) -> None:
        """A host that dies amid retries forgets the errors that it had set aside, so those samples lack a record."""
        self._launch = replace(self._launch, plan=replace(self._launch.plan, retry_errors=False))
        self.pending = self._lacking()

    def take_turn(self, supervisor: Supervisor, ids: Sequence[str], *, in_company: bool) -> list[str]:
        """Run those of `ids` that are pending, and give them."""
        ours = [sample_id for sample_id in ids if sample_id in self.pending]
        self.pending.difference_update(ours)
        try:
            while ours and self.failure is None:
                outcome = supervisor.take_turn(ours)
                if in_company and self._ran_out_of_memory(outcome):
                    raise machine.do_not_fit(f"{self.label} ran out of it")
                if isinstance(outcome, Finished) or (
                    isinstance(outcome, Death) and not supervisor.record(outcome)
                ):
                    self.drop_out(STOPPED, STOPPED)
                elif not isinstance(outcome, Death):
                    break
        except CannotStart as error:
            self.cannot_start(error)
        return ours

    def cannot_start(self, error: CannotStart) -> None:
        self.drop_out("It could not start.", str(error))

    def drop_out(self, failure: str, whole_story: str) -> None:
        self.failure = failure
        self._observer(SetupFailed(label=self.label, message=whole_story))

    def _ran_out_of_memory(self, outcome: object) -> bool:
        kills, self._kills = self._kills, machine.kills_for_memory()
        return self._tally.ran_out_of_memory() or (isinstance(outcome, Death) and self._kills > kills)

    def _lacking(self) -> set[str]:
        artifact, retrying = self.artifact(), self._launch.plan.retry_errors
        records = artifact.records if artifact else ()
        done = {record.id for record in records if not (retrying and isinstance(record, ErrorRecord))}
        return {sample.id for sample in self._launch.manifest.samples} - done
