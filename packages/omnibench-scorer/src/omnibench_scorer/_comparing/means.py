"""One system's WER over several sets: the plain mean of their rates, as the Open ASR Leaderboard gives it."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec import Struct, json

from omnibench_spec import Result

_OWN_DATA = ("asr.pairs.", "asr.imported.")


class MeanRate(Struct, frozen=True, kw_only=True):
    """`results` are one system's, one for each set."""

    rate: float
    results: Sequence[Result]


def mean_rates(results: Iterable[Result]) -> list[list[MeanRate]]:
    """A mean for each system that finished two sets or more. Those in one list are over the same sets, lowest first.

    Of several results for one set, that with the most samples counts, and then the last. Text pairs count
    only with a label: a name such as `hyp` does not say which system wrote them.
    """
    usable = [result for result in _usable(results) if not _is_anonymous(result)]
    systems: defaultdict[object, dict[str, Result]] = defaultdict(dict)
    for result in sorted(usable, key=lambda result: result.counts.samples):
        normalizer = (result.scoring.normalizer or "").partition(".")[0]
        systems[normalizer, _system(result)][_set(result)] = result
    tables: defaultdict[object, list[MeanRate]] = defaultdict(list)
    for by_set in systems.values():
        if len(by_set) > 1:
            own = [by_set[name] for name in sorted(by_set)]
            rate = math.fsum(r.accuracy.wer.rate or 0 for r in own if r.accuracy) / len(own)
            sets = tuple((r.identity.dataset, r.scoring.references_sha256, r.scoring.normalizer) for r in own)
            tables[sets].append(MeanRate(rate=rate, results=own))
    return [sorted(means, key=lambda mean: mean.rate) for means in tables.values()]


def in_need_of_a_label(results: Iterable[Result]) -> list[Result]:
    """The results of text pairs that `mean_rates` leaves out for want of a label, if there are several sets."""
    pairs = [result for result in _usable(results) if result.run_profile is None]
    return list(filter(_is_anonymous, pairs)) if len(set(map(_set, pairs))) > 1 else []


def _usable(results: Iterable[Result]) -> list[Result]:
    return [
        r for r in results if r.complete and r.accuracy and r.accuracy.wer.total and not _is_under_load(r)
    ]


def _is_anonymous(result: Result) -> bool:
    return result.run_profile is None and result.label is None


def _is_under_load(result: Result) -> bool:
    return bool(result.run_profile and result.run_profile.load)


def _set(result: Result) -> str:
    """A task of ours is one set, however much of it was run."""
    task = result.identity.task.id
    return task + result.identity.dataset.content_sha256 if task.startswith(_OWN_DATA) else task


def _system(result: Result) -> object:
    """Text pairs have only a label. Runs may differ in nothing else, as when a server was started with other flags."""
    identity, profile = result.identity, result.run_profile
    if profile is None:
        return result.label
    parts = identity.model, identity.backend, identity.hardware, identity.run_profile, bool(profile.stream)
    return result.label, json.encode(parts, order="sorted")
