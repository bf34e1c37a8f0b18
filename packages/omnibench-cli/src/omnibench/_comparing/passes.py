"""A comparison from start to end: the pass that makes each set-up's result, and any that are added for speed."""

import contextlib
import functools
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from urllib.parse import urlsplit

from msgspec.structs import replace

import omnibench_scorer as scorer
from omnibench_producer import sample_units
from omnibench_spec import ARTIFACT_FILE, Comparison, InputError, Result

from .._events import Event, Observer, Progress, SetupFailed
from .._running.launch import Launch
from .._running.plan import Plan
from .._store.run_folder import run_folder, score_folder
from .._target import Dataset
from .entrant import Entrant
from .folder import log_turn, read_turns, repeat_artifact
from .rounds import Rounds

Judge = Callable[[Sequence[scorer.SetupRuns], Sequence[scorer.Turn]], Comparison]


class Passes:
    """`plans` are by the name of each set-up's folder within `folder`."""

    def __init__(
        self,
        plans: Mapping[str, Plan],
        dataset: Dataset,
        folder: Path,
        *,
        rounds: int,
        one_at_a_time: bool,
        normalizer: str,
        observer: Observer,
    ) -> None:
        self._plans, self._dataset, self._folder, self._normalizer = plans, dataset, folder, normalizer
        self._observer, self._one_has_run = observer, False
        self._held: list[SetupFailed] = []
        units = [[sample.id for sample in unit] for unit in sample_units(dataset.manifest)]
        log = functools.partial(log_turn, folder)
        self._rounds = Rounds(units, rounds, one_at_a_time=one_at_a_time, log=log, observer=observer)
        self.runs: dict[str, scorer.SetupRuns] = {}

    def run(self, judge: Judge, *, resume: bool) -> Comparison:
        self._first_pass(resume)
        labels: list[str] = []
        done = 1
        for passes in scorer.PASSES_BY_LOOK:
            for repeat in range(done, passes):
                self._repeat(labels, repeat, passes)
            done, comparison = passes, judge(list(self.runs.values()), read_turns(self._folder))
            if not (labels := scorer.unsettled(comparison, least_rounds=min(2, self._rounds.count))):
                break
            labels.append(comparison.baseline or "")
        return comparison

    def _first_pass(self, resume: bool) -> None:
        with contextlib.ExitStack() as stack:
            for name in self._plans:
                stack.enter_context(run_folder(self._folder / name, self._dataset, resume=resume))
            entrants = [self._entrant(name, self._folder / name / ARTIFACT_FILE) for name in self._plans]
            self._rounds.make_pass(entrants, 0, 1)
        self.runs = {entrant.folder: self._scored(entrant) for entrant in entrants}
        if not any(entrant.artifact() for entrant in entrants):
            raise InputError(f"No set-up could start. {_causes(self._held)}")
        self._tell_failures()

    def _scored(self, entrant: Entrant) -> scorer.SetupRuns:
        results: dict[int, Result] = {}
        artifact = entrant.artifact()
        if entrant.failure is None and artifact:
            folder = self._folder / entrant.folder
            results[0] = score_folder(folder, self._dataset.manifest, artifact, self._normalizer)
            if not results[0].counts.ok:
                entrant.drop_out("Every sample failed.", "Every sample failed.")
        server = _server_of(self._plans[entrant.folder]) if entrant.is_server else None
        return scorer.SetupRuns(
            label=entrant.label,
            folder=entrant.folder,
            results=results,
            failure=entrant.failure,
            server=server,
        )

    def _repeat(self, labels: Sequence[str], repeat: int, passes: int) -> None:
        names = [name for name, runs in self.runs.items() if runs.label in labels]
        entrants = [self._entrant(name, repeat_artifact(self._folder, name, repeat)) for name in names]
        self._rounds.make_pass(entrants, repeat, passes)
        for entrant in entrants:
            if (artifact := entrant.artifact()) and artifact.complete:
                runs, references = self.runs[entrant.folder], self._folder / entrant.folder
                result = scorer.score(
                    self._dataset.manifest, references, artifact, normalizer=self._normalizer
                )
                self.runs[entrant.folder] = replace(runs, results={**runs.results, repeat: result})

    def _entrant(self, name: str, out: Path) -> Entrant:
        launch = Launch(
            plan=self._plans[name],
            dataset=self._dataset.folder,
            manifest=self._dataset.manifest,
            out=out,
            references_in=self._folder / name,
            normalizer=self._normalizer,
        )
        launch.check_paths()
        return Entrant(name, launch, self._observe)

    def _observe(self, event: Event) -> None:
        """Failures wait until some set-up has run. If none does, the error tells of them, and only once."""
        if isinstance(event, SetupFailed) and not self._one_has_run:
            self._held.append(event)
            return
        if isinstance(event, Progress):
            self._tell_failures()
        self._observer(event)

    def _tell_failures(self) -> None:
        self._one_has_run = True
        while self._held:
            self._observer(self._held.pop(0))


def _causes(failures: Sequence[SetupFailed]) -> str:
    if len({failure.message for failure in failures}) == 1:
        return failures[0].message
    return "\n".join(f"{failure.label}: {failure.message}" for failure in failures)


def _server_of(plan: Plan) -> str:
    """Set-ups are taken to share a server unless their `url` has another port, or names another machine."""
    with contextlib.suppress(ValueError):
        url = urlsplit(str(plan.settings.get("url", "")))
        return f"{url.hostname if plan.hardware else ''}:{url.port}"
    return ""
