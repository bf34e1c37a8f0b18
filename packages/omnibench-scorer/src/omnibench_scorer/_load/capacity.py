"""`load.json`: several runs under load side by side, and the capacity that they show."""

import itertools
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from omnibench_spec import (
    SCHEMA_VERSION,
    Finding,
    InputError,
    Level,
    Load,
    LoadTest,
    Result,
    ScoredSample,
    Slo,
)

from .._comparing.differences import identity_differences
from .._comparing.explaining import errors_added
from .._statistics import paired_score

_WORSE_SCORE = 2.6
"""In standard errors. Over ten levels, outputs that only vary are called worse less than 5% of the time."""
_REPLAY_SHARE, _LEAST_SAVING_S = 0.2, 0.01  # a batch that fills sooner may save some time too

_Pairs = Sequence[tuple[ScoredSample, ScoredSample]]
"""The samples that a level shares with the lightest: as they were there, and as they are here."""


class LevelRun(Struct, frozen=True, kw_only=True):
    """A result under load. `folder` and `seed` are recorded as they are given."""

    result: Result
    folder: str
    seed: int | None = None

    @property
    def load(self) -> Load:
        if not (self.result.run_profile and self.result.run_profile.load):
            raise InputError(f"{self.folder} is not a run under load.")
        return self.result.run_profile.load


def load_size(load: Load) -> float:
    return load.concurrency or load.rate or 0


def load_test(runs: Sequence[LevelRun], slo: Slo | None) -> LoadTest:
    """The results must be of one set-up, and scored with `slo`. Their samples may differ."""
    runs = sorted(runs, key=lambda run: load_size(run.load))
    for run in runs:
        _check_alike(runs[0], run, slo)
    shared = [_shared_samples(runs[0], run) for run in runs]
    worse = [run.folder for run, pairs in zip(runs, shared, strict=True) if _is_worse(pairs)]
    replayed = [run.folder for run, pairs in zip(runs, shared, strict=True) if _is_replayed(pairs)]
    levels = [_judged(level, worse, replayed) for level in map(_level, runs, shared)]
    below_failure = itertools.takewhile(lambda level: level.figures.verdict != "failed", levels)
    passed = [level.load for level in below_failure if level.figures.verdict == "passed"]
    capacity = passed[-1] if passed else None
    findings = [
        Finding(code=code, message=text, sample_ids=[])
        for code, text in _doubts(levels, capacity, worse, replayed)
    ]
    return LoadTest(
        schema_version=SCHEMA_VERSION, slo=slo, capacity=capacity, levels=levels, findings=findings
    )


def _check_alike(first: LevelRun, other: LevelRun, slo: Slo | None) -> None:
    sides = (
        (r.identity, r.run_profile and replace(r.run_profile, load=None))
        for r in (first.result, other.result)
    )
    differing = [d.path for d in identity_differences(*sides) if not d.path.startswith("dataset.")]
    differing += ["the kind of load"] * (bool(first.load.rate) != bool(other.load.rate))
    differing += ["slo"] * (other.result.load is None or other.result.load.slo != slo)
    if differing:
        raise InputError(
            f"{other.folder} and {first.folder} are not levels of one set-up: they differ in {differing[0]}. "
            "Keep the server and the flags the same, or choose another folder."
        )


def _shared_samples(lightest: LevelRun, run: LevelRun) -> _Pairs:
    finished = {} if run is lightest else {s.id: s for s in lightest.result.samples if s.text is not None}
    return [(finished[s.id], s) for s in run.result.samples if s.text is not None and s.id in finished]


def _level(run: LevelRun, shared: _Pairs) -> Level:
    result = run.result
    assert result.load
    return Level(
        load=run.load,
        folder=run.folder,
        identity_sha256=result.identity_sha256,
        seed=run.seed,
        counts=result.counts,
        figures=result.load,
        speed=result.speed,
        streaming=result.streaming,
        wer=result.accuracy.wer.rate if result.accuracy else None,
        answers=result.answers.accuracy if result.answers else None,
        compared=len(shared),
        changed=sum(before.text != after.text for before, after in shared),
    )


def _judged(level: Level, worse: Sequence[str], replayed: Sequence[str]) -> Level:
    """With what only the lightest level can show. Without limits there is no verdict to change."""
    figures = level.figures
    if level.folder in worse and figures.verdict not in (None, "failed"):
        reason = "Its outputs have more errors than those of the lightest level, beyond chance."
        figures = replace(figures, verdict="failed", reason=reason)
    elif level.folder in replayed and figures.verdict == "passed":
        figures = replace(figures, verdict="inconclusive", reason="Its clips may have come from a cache.")
    return replace(level, figures=figures)


def _is_replayed(shared: _Pairs) -> bool:
    """More load cannot make the same clip much quicker, but a cache can. Text has its own checks."""
    times = [(before.latency_s or 0, after.latency_s or 0) for before, after in shared if after.duration_s]
    return 2 * sum(
        after < min(_REPLAY_SHARE * before, before - _LEAST_SAVING_S) for before, after in times
    ) > len(times)


def _is_worse(shared: _Pairs) -> bool:
    added: list[float] = [errors_added(before, after) for before, after in shared]
    return (paired_score(added, [after.speaker for _, after in shared]) or 0) > _WORSE_SCORE


def _doubts(
    levels: Sequence[Level], capacity: Load | None, worse: Sequence[str], replayed: Sequence[str]
) -> Iterator[tuple[str, str]]:
    if worse:
        yield (
            "worse_under_load",
            f"The outputs of {', '.join(worse[:20])} have more errors than those of {levels[0].folder}, beyond chance. "
            "Read the differences with `omnibench diff --common`.",
        )
    if replayed:
        yield (
            "cached_transcripts",
            f"Most clips of {', '.join(replayed[:20])} took under a fifth as long as in {levels[0].folder}, although the "
            "load was higher. Turn off the server's cache of transcripts, and run the test again.",
        )
    if capacity:
        above = [level.figures.verdict for level in levels if load_size(level.load) > load_size(capacity)]
        if above[:1] != ["failed"]:
            cause = "the next level was inconclusive" if above else "no higher level was run"
            yield "capacity_is_a_floor", f"The server may take more than this capacity, since {cause}."
