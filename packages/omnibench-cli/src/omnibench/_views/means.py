"""The mean WER over several sets, as a table."""

from collections.abc import Iterable, Iterator, Sequence

from omnibench_scorer import in_need_of_a_label, mean_rates
from omnibench_spec import Result

from .figures import counted, percent, run_name
from .lines import RunTable
from .standings import WER, hardware_name, is_personal, setup_names


def mean_tables(results: Iterable[Result], *, words: bool = True) -> Iterator[RunTable]:
    """Without `words`, text in settings is left out."""
    results = list(results)
    for means in mean_rates(results):
        sets, firsts = means[0].results, [mean.results[0] for mean in means]
        machines = [hardware_name(result.identity) or "" for result in firsts]
        columns = {
            "Model": [run_name(result.label, result.identity.model) for result in firsts],
            "Mean WER": [percent(mean.rate) for mean in means],
            **{
                title: [WER.text(mean.results[place]) for mean in means]
                for place, title in enumerate(_titles(sets))
            },
            "Set-up": setup_names(firsts, words=words and not any(map(is_personal, sets))),
            "Machine": machines if len(set(machines)) > 1 else [],
        }
        normalizers = ", ".join(dict.fromkeys(result.scoring.normalizer or "" for result in sets))
        details = f"Each set counts equally, whatever its size; normalizer {normalizers}"
        yield RunTable.of_columns(f"Mean over {len(sets)} sets", details, columns)
    if left_out := in_need_of_a_label(results):
        yield RunTable.of_columns(
            "In no mean over sets",
            "A file's name does not say which system wrote it. Score each of one system's files with the same --label.",
            {"Model": [result.identity.model.id for result in left_out], "Set": _titles(left_out)},
        )


def _titles(sets: Sequence[Result]) -> list[str]:
    """Each set's task. Sets of one task are told apart as in their own tables, by size and digest."""
    tasks = [result.identity.task.id for result in sets]
    return [
        f"{counted(result.counts.samples, 'sample')}, {result.identity.dataset.content_sha256[:8]}"
        if tasks.count(task) > 1
        else task.removeprefix("asr.")
        for task, result in zip(tasks, sets, strict=True)
    ]
