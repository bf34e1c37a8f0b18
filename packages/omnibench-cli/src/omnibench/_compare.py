"""Which set-up is best on this machine."""

import functools
import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, Unpack

from msgspec.structs import asdict

import omnibench_scorer as scorer
from omnibench_spec import COMPARISON_FILE, InputError, Limits, write_document

from ._compared import Compared
from ._comparing.folder import TURNS_FILE
from ._comparing.passes import Passes
from ._comparing.setups import Setup, folder_name, list_setups
from ._events import Observer, unobserved
from ._inputs import StrPath
from ._keywords import HostOptions, SetupOptions, split_keywords
from ._report import report
from ._run import Run
from ._running.plan import Plan, make_plan
from ._store.held_folder import REPORT_FILE, held_folder
from ._target import open_target
from .adapters._table import check_adapter


def compare(
    target: StrPath | None = None,
    *,
    out: StrPath,
    vary: Mapping[str, Sequence[object]] | None = None,
    setups: StrPath | Sequence[Setup | Mapping[str, Any]] | None = None,
    rounds: int = 6,
    one_at_a_time: bool = False,
    margin: float | None = None,
    max_distance: float | None = None,
    max_slowdown: float | None = None,
    ignore: Collection[str] = (),
    adapter: str = "pocketsphinx",
    all_cold: bool = False,
    fast_forward: bool = False,
    resume: bool = False,
    retry_errors: bool = False,
    normalizer: str = "standard",
    observer: Observer = unobserved,
    **options: Unpack[SetupOptions],
) -> Compared:
    """Run several set-ups over `target` in turns, and pick the fastest that is as good as the most accurate.

    `vary` gives values for `adapter`, `model`, `stream` or a setting, and every combination is a set-up. `setups` is a TOML
    file or a list. The first set-up is the baseline. The limits are as for `diff`, and the rest as for `bench`.
    """
    host, data = split_keywords(options, HostOptions)
    scorer.check_normalizer(normalizer)
    ignore = [ignore] if isinstance(ignore, str) else ignore
    scorer.check_limits(margin=margin, max_distance=max_distance, max_slowdown=max_slowdown, ignore=ignore)
    if not (isinstance(rounds, int) and rounds >= 1):
        raise InputError(f"--rounds is {rounds!r}. Give 1 or more.")
    if retry_errors and not resume:
        raise InputError("Errors can be retried only when resuming. Add --resume.")
    base = Setup(
        adapter=adapter,
        model=None if (model := host.get("model")) is None else os.fspath(model),
        backend=host.get("backend"),
        stream=host.get("stream") or fast_forward,
        settings=dict(host.get("settings") or {}),
        hardware=dict(host.get("hardware") or {}),
    )
    plans: dict[str, Plan] = {}
    for number, setup in enumerate(list_setups(base, setups, vary or {}, data.get("encoding", "utf-8")), 1):
        fields = asdict(setup)
        if not isinstance(name := fields.pop("adapter"), str):
            raise InputError(
                "`compare` starts fresh processes, so it cannot take a host object. Give module:factory."
            )
        # Each round takes up the artifact that the round before it left.
        plan = make_plan(
            name,
            **{**host, **fields},
            all_cold=all_cold,
            fast_forward=fast_forward and bool(setup.stream),
            resume=True,
            retry_errors=retry_errors,
        )
        plans[folder_name(number, plan.label or "")] = plan
    limits = Limits(
        margin=margin, max_distance=max_distance, max_slowdown=max_slowdown, ignore=sorted(set(ignore))
    )
    judge = functools.partial(scorer.compare, limits=limits, one_at_a_time=one_at_a_time)
    folder = Path(out)
    with (
        held_folder(folder, TURNS_FILE, resume=resume),
        open_target(target, observer, **data) as dataset,
    ):
        scorer.check_normalizer(normalizer, dataset.manifest)
        for plan in plans.values():
            check_adapter(plan.adapter, dataset.manifest.task.modality)
        passes = Passes(
            plans,
            dataset,
            folder,
            rounds=rounds,
            one_at_a_time=one_at_a_time,
            normalizer=normalizer,
            observer=observer,
        )
        comparison = passes.run(judge, resume=resume)
        write_document(folder / COMPARISON_FILE, comparison)
        runs = {
            each.label: Run(each.results[0], folder / each.folder)
            for each in passes.runs.values()
            if not each.failure
        }
        compared = Compared(comparison, folder, runs)
        if runs:
            report(compared, out=folder / REPORT_FILE)
    return compared
