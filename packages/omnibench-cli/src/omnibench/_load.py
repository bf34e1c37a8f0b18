"""How many users a server can take, and whether it is still right."""

import contextlib
from collections.abc import Iterable
from pathlib import Path
from typing import Unpack

import omnibench_scorer as scorer
from omnibench_producer import check_fit_for_load, checked_load
from omnibench_spec import LOAD_FILE, LOAD_TASK, InputError, Load

from ._events import Notice, Observer, unobserved
from ._inputs import StrPath
from ._keywords import HostOptions, SetupOptions, split_keywords
from ._loaded import Loaded
from ._loading.levels import Levels
from ._loading.search import FEWEST_REQUESTS
from ._loading.supply import Generated, Prepared
from ._report import report
from ._run import Run
from ._running.plan import Host, make_plan
from ._store.held_folder import REPORT_FILE, held_folder
from ._target import open_target


def load(
    target: StrPath | None = None,
    *,
    out: StrPath,
    concurrency: int | Iterable[int] = (),
    rate: float | Iterable[float] = (),
    slo: scorer.SloSource = None,
    requests: int | None = None,
    adapter: str | Host = "openai",
    label: str | None = None,
    resume: bool = False,
    prompt_words: int | None = None,
    seed: int | None = None,
    normalizer: str = "standard",
    observer: Observer = unobserved,
    **options: Unpack[SetupOptions],
) -> Loaded:
    """Run one set-up at each `concurrency` or `rate`. With neither, search for the most users that meet `slo`.

    `slo` gives seconds by name, such as `{"ttft": 0.5}`. `requests` is the number that each level makes.
    Without a `target`, prompts of `prompt_words` are generated, which are new each time unless `seed` is given.
    The rest is as for `bench`.
    """
    host, data = split_keywords(options, HostOptions)
    scorer.check_normalizer(normalizer)
    loads = _loads(concurrency, rate)
    if not (loads or scorer.checked_slo(slo)):
        raise InputError("Give the levels with --concurrency or --rate, or limits to search by with --slo.")
    if requests is not None and not (type(requests) is int and requests >= 1):
        raise InputError(f"--requests is {requests!r}. Give 1 or more.")
    plan = make_plan(adapter, **host, label=label, concurrency=1)  # each level sets its own load
    folder = Path(out)
    with contextlib.ExitStack() as stack:
        stack.enter_context(held_folder(folder, LOAD_FILE, resume=resume))
        supply: Generated | Prepared
        if data.get("from_path") is None and target in (None, LOAD_TASK):
            if any(value for key, value in data.items() if key not in ("max_tokens", "encoding")):
                raise InputError(
                    f"{LOAD_TASK} takes only --requests, --prompt-words, --max-tokens and --seed. "
                    "For other data, name a task or give --from."
                )
            supply = Generated(prompt_words=prompt_words, max_tokens=data.get("max_tokens"), seed=seed)
        elif prompt_words is not None or seed is not None:
            raise InputError(f"--prompt-words and --seed are for {LOAD_TASK}. Leave them out.")
        else:
            dataset = stack.enter_context(open_target(target, observer, **data))
            check_fit_for_load(dataset.manifest.task, all_cold=False, is_split=False)
            supply = Prepared(dataset)
        limits = scorer.checked_slo(slo, supply.modality)
        if limits and (most := min(requests or supply.size, supply.size)) < FEWEST_REQUESTS:
            too_few = f"A level needs {FEWEST_REQUESTS} requests to pass, and would have {most}."
            if not loads:
                raise InputError(f"{too_few} Give more samples, or the levels to run with --concurrency.")
            observer(Notice(message=too_few))
        levels = Levels(
            plan=plan,
            adapter=adapter,
            supply=supply,
            folder=folder,
            slo=limits,
            requests=requests,
            normalizer=normalizer,
            observer=observer,
        )
        test = levels.run(loads)
        runs = [Run(levels.runs[level.load].result, folder / level.folder) for level in test.levels]
        loaded = Loaded(test, folder, runs)
        report(loaded, out=folder / REPORT_FILE)
    return loaded


def _loads(concurrency: int | Iterable[int], rate: float | Iterable[float]) -> list[Load]:
    """From the lightest to the heaviest."""
    users = list(concurrency) if isinstance(concurrency, Iterable) else [concurrency]
    rates = list(rate) if isinstance(rate, Iterable) else [rate]
    if users and rates:
        checked_load(users[0], rates[0])  # which refuses the two together
    loads = {*(checked_load(count, None) for count in users), *(checked_load(None, each) for each in rates)}
    return sorted(filter(None, loads), key=scorer.load_size)
