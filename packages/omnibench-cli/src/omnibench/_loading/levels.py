"""Running the levels of a load test, each as an ordinary run in a folder of its own."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from omnibench_scorer import LevelRun, load_test
from omnibench_spec import (
    ARTIFACT_FILE,
    LOAD_FILE,
    MANIFEST_FILE,
    InputError,
    Load,
    LoadTest,
    Result,
    Slo,
    read_artifact,
    read_load_test,
    read_manifest,
    write_document,
)

from .._events import LevelStarted, Notice, Observer
from .._running.launch import Launch
from .._running.plan import Host, Plan
from .._running.tally import STOPPED
from .._store.private import check_addresses
from .._store.run_folder import run_folder, score_folder
from .._store.scratch import scratch_folder
from .._views.load import load_name
from .search import next_users, requests_for
from .supply import Generated, Prepared

_MOST_RUNS = 4


class Levels(Struct, kw_only=True):
    """`runs` holds the last finished run of each load. `requests` is None where each level chooses its own."""

    plan: Plan
    adapter: str | Host
    supply: Generated | Prepared
    folder: Path
    slo: Slo | None
    requests: int | None
    normalizer: str
    observer: Observer
    runs: dict[Load, LevelRun] = {}

    def run(self, loads: Sequence[Load]) -> LoadTest:
        """Without `loads`, search for the capacity."""
        self._take_up()
        test = self._save() if self.runs else load_test([], self.slo)
        for load in loads:
            if load not in self.runs:
                test = self._settle(load, test)
            if not self.runs[load].result.complete:
                self.observer(Notice(message=f"{load_name(load)}: {STOPPED} No higher load is tried."))
                break
        while not loads and (guess := next_users(test.levels)):
            test = self._settle(guess, test)
        return test

    def _take_up(self) -> None:
        """A level that was stopped lost its calls in flight, so it runs again from the start, in a new folder."""
        for level in read_load_test(self.folder).levels if (self.folder / LOAD_FILE).stat().st_size else ():
            folder = self.folder / level.folder
            check_addresses(folder / ARTIFACT_FILE, self.plan.addresses, self.observer)
            manifest, artifact = read_manifest(folder), read_artifact(folder)
            with scratch_folder() as scratch:
                if not self.supply.holds(manifest, level.seed, scratch / "dataset"):
                    raise InputError(f"{folder} ran on other samples. Resume with the same data and flags.")
            if artifact.complete:
                result = score_folder(folder, manifest, artifact, self.normalizer, self.slo)
                self.runs[level.load] = LevelRun(result=result, folder=level.folder, seed=level.seed)

    def _settle(self, load: Load, test: LoadTest) -> LoadTest:
        """An inconclusive level runs again with twice the requests: once, or more while its queue is undecided."""
        count = self.requests or requests_for(load, test.levels)
        for run in range(1, _MOST_RUNS + 1):
            result, test = self._run_level(load, count, test), self._save()
            unsure = result.complete and result.load and result.load.verdict == "inconclusive"
            undecided = any(finding.code == "queue_undecided" for finding in result.findings)
            if not (unsure and (run == 1 or undecided)) or self.requests or count >= self.supply.size:
                break
            count *= 2
        return test

    def _run_level(self, load: Load, count: int, so_far: LoadTest) -> Result:
        self.observer(LevelStarted(load=load, finished=so_far.levels))
        earlier = [path.parent for path in self.folder.glob(f"[0-9]*/{MANIFEST_FILE}")]
        number = 1 + max((int(path.name.partition("-")[0]) for path in earlier), default=0)
        size = f"users-{load.concurrency}" if load.concurrency else f"rate-{load.rate:.10g}"
        folder = self.folder / f"{number:02d}-{size}"
        first = next(iter(self.runs.values()), None)
        like = first if first and _empties_its_cache(first.result) else None
        sent = 0 if like else sum(read_manifest(path).dataset.samples for path in earlier)
        with scratch_folder() as scratch:
            dataset, seed, unseen = self.supply.take(count, scratch / "dataset", like=like, sent=sent)
            launch = Launch(
                plan=replace(self.plan, concurrency=load.concurrency, rate=load.rate, unseen_prompts=unseen),
                dataset=dataset.folder,
                manifest=dataset.manifest,
                out=folder / ARTIFACT_FILE,
                references_in=folder,
                normalizer=self.normalizer,
            )
            with run_folder(folder, dataset, resume=False):
                artifact = launch.run(self.adapter, self.observer)
        result = score_folder(folder, dataset.manifest, artifact, self.normalizer, self.slo)
        self.runs[load] = LevelRun(result=result, folder=folder.name, seed=seed)
        return result

    def _save(self) -> LoadTest:
        test = load_test(list(self.runs.values()), self.slo)
        write_document(self.folder / LOAD_FILE, test)
        return test


def _empties_its_cache(result: Result) -> bool:
    """Whether a host can be given the same samples again. A server must show that its requests were cold."""
    if result.identity.task.modality != "textgen":
        return True
    reports = [sample.backend_native for sample in result.samples if sample.backend_native]
    is_silent = any(native.clock == "client" and native.reused_tokens is None for native in reports)
    return not is_silent and getattr(result.identity.backend, "name", None) != "openai-compatible"
