"""Writing the HTML report."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Unpack, cast

from omnibench_scorer import ReferenceSet, in_processes
from omnibench_spec import COMPARISON_FILE, LOAD_FILE, InputError, Result

from ._clips import worst_clips
from ._compared import Compared, open_comparison
from ._events import Notice, Observer, unobserved
from ._inputs import StrPath
from ._loaded import Loaded, open_load
from ._references import GivenReferences, ReferenceOptions
from ._run import Run, RunSource, finder_for, open_run
from ._updating import up_to_date
from ._views.html.entries import NO_REFERENCES, make_entry
from ._views.html.page import write_load_page, write_page
from ._views.numbering import numbered


def report(
    runs: RunSource | Compared | Loaded | Sequence[RunSource],
    *,
    out: StrPath,
    no_text: bool = False,
    include_takes: bool = False,
    audio: bool = False,
    workers: int = 1,
    observer: Observer = unobserved,
    **references: Unpack[ReferenceOptions],
) -> Path:
    """Write one HTML page that compares runs and shows where each goes wrong. The first is the baseline.

    `runs` may also be what `compare` or `load` gave, or its folder.
    `no_text` leaves out every spoken or generated word, and numbers the names in one's own data.
    Words from a person's takes need `include_takes`.
    With `audio`, the worst clips play in the page.
    """
    if no_text and (include_takes or audio):
        raise InputError(f"Give --no-text or {'--audio' if audio else '--include-takes'}, not both.")
    given = [runs] if isinstance(runs, Run | Result | Compared | Loaded | str | os.PathLike) else list(runs)
    if len(given) == 1 and (loaded := _load_test_in(given[0])):
        write_load_page(Path(out), loaded.test, [run.result for run in loaded.runs])
        return Path(out)
    compared = _comparison_in(given[0]) if len(given) == 1 else None
    opened = list(compared.runs.values()) if compared else [open_run(cast(RunSource, run)) for run in given]
    if not opened:
        raise InputError("There is nothing to report. Give at least one run.")
    finder = finder_for(opened, GivenReferences(**references))

    def references_of(result: Result) -> ReferenceSet | None:
        source = finder.find(result)
        return source.references if source else None

    with in_processes(workers):
        results, comparison = up_to_date(opened, finder, observer), compared.comparison if compared else None
        if no_text:
            results, comparison = numbered(results, comparison)
        entries = [
            make_entry(number, result, references_of, no_text=no_text, include_takes=include_takes)
            for number, result in enumerate(results, 1)
        ]
        notes = dict.fromkeys(entry.left_out for entry in entries if entry.left_out)
        if NO_REFERENCES in notes:
            finder.refuse_unused()
        if audio and not all(entry.words for entry in entries):
            raise InputError(
                "--audio would put a person's takes into the page. Add --include-takes to allow that."
            )
        clips = {e.number: worst_clips(e.result, finder.matching(e.result)) for e in entries if audio}
        write_page(Path(out), entries, comparison, clips)
    for note in notes:
        observer(Notice(message=note))
    return Path(out)


def _load_test_in(source: object) -> Loaded | None:
    if isinstance(source, str | os.PathLike) and (Path(source) / LOAD_FILE).exists():
        return open_load(source)
    return source if isinstance(source, Loaded) else None


def _comparison_in(source: object) -> Compared | None:
    if isinstance(source, str | os.PathLike) and (Path(source) / COMPARISON_FILE).exists():
        return open_comparison(source)
    return source if isinstance(source, Compared) else None
