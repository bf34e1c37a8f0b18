"""Writing a run's samples as a table."""

from pathlib import Path
from typing import Unpack

import msgspec

from omnibench_spec import InputError, shareable_result, whole_file

from ._events import Notice, Observer, unobserved
from ._inputs import StrPath
from ._references import GivenReferences, ReferenceOptions
from ._run import RunSource, finder_for, open_run
from ._views.formats import csv_table
from ._views.rows import sample_rows


def export(
    run: RunSource, *, out: StrPath, observer: Observer = unobserved, **references: Unpack[ReferenceOptions]
) -> Path:
    """Write `Run.rows` to a `.csv` or `.jsonl` file. It replaces an export with the same columns, and no other file."""
    suffix = Path(out).suffix.lower()
    if suffix not in (".csv", ".jsonl"):
        raise InputError(f"The name {out} must end in .csv or .jsonl, which chooses the format.")
    opened = open_run(run, **references)
    result = shareable_result(opened.result)
    source = finder_for([opened], GivenReferences()).find(result)
    rows = sample_rows(result, source.references if source else None)
    if not rows:
        raise InputError("The run has no samples to export. Resume it.")
    if rows[0]["ref"] is None and (result.accuracy or result.consensus or result.answers):
        observer(
            Notice(message="The column ref is empty, for want of the references. Give them with --dataset.")
        )
    if suffix == ".csv":
        data = csv_table(list(rows[0]), (row.values() for row in rows), keep_lines=True).encode()
        writing = whole_file(out, replaces=csv_table(list(rows[0]), []).encode())
    else:
        data = msgspec.json.Encoder().encode_lines(rows)
        telltale = b',"character_errors":' if "character_errors" in rows[0] else b',"reused_tokens":'
        writing = whole_file(out, replaces=b'{"id":', holding=[telltale])
    with writing as file:
        file.write(data)
    return Path(out)
