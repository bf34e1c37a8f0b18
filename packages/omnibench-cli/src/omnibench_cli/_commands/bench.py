"""`omnibench bench`: prepare, run and score in one go."""

import sys
from pathlib import Path
from typing import Any

import click

from .. import _options
from .prepare import prepare_dataset, source_options
from .run import ADAPTER_HELP, run_options

EXAMPLES = """\b
Examples:
  omnibench bench
  omnibench bench --adapter faster-whisper --model small
  omnibench bench --from calls.csv --language en --adapter my_host:Host --out calls-run
"""

DEFAULT_TASK = "asr.librispeech.slice.en.v1"
_SOURCE_FLAGS = ("from_path", "source", "language", "limit", "reference_kind")


@click.command("bench", epilog=EXAMPLES)
@click.argument("target", metavar="[TASK|DATASET]", required=False)
@click.option("--adapter", default="pocketsphinx", show_default=True, metavar="A", help=ADAPTER_HELP)
@click.option(
    "--out", type=_options.PATH, metavar="DIR", help="The run's folder.  [default: a new one in the home]"
)
@run_options
@source_options
@_options.terms
@_options.encoding
@_options.normalizer
@_options.partial
@_options.as_json
def command(
    target: str | None,
    out: Path | None,
    terms: Path | None,
    encoding: str,
    normalizer: str,
    partial: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """Prepare a dataset, run a model over it, and score it."""
    import tempfile

    from omnibench_corpus import TASKS, read_terms
    from omnibench_spec import (
        ARTIFACT_FILE,
        MANIFEST_FILE,
        RESULT_FILE,
        InputError,
        read_manifest,
        write_document,
    )

    from .._run_folder import run_folder
    from .._running.launch import run_dataset
    from .._saved_runs import claim, new_run_folder, short_id

    if flags["resume"] and out is None:
        raise InputError("--resume needs --out with the folder of the run to continue.")
    source = {name: flags.pop(name) for name in _SOURCE_FLAGS}
    folder = out or new_run_folder()
    claim(folder)
    with tempfile.TemporaryDirectory(prefix="omnibench-") as scratch:
        if target is not None and target not in TASKS and (Path(target).exists() or "/" in target):
            if any(value is not None for value in source.values()):
                raise InputError(
                    f"{target} is taken as a prepared dataset, so the flags of `prepare` do not apply."
                )
            dataset, more_terms = Path(target), read_terms(terms, encoding) if terms else []
            if dataset.is_file():
                raise InputError(f"{target} is a file. Give a dataset's folder, or import it with --from.")
            if dataset.is_dir() and not (dataset / MANIFEST_FILE).exists():
                raise InputError(
                    f"{target} holds no {MANIFEST_FILE}. To import it, give --from and --language."
                )
            manifest = read_manifest(dataset)
        else:
            task = target or (None if source["from_path"] else DEFAULT_TASK)
            dataset, more_terms = Path(scratch, "dataset"), []
            manifest = prepare_dataset(task, dataset, terms=terms, encoding=encoding, **source)
        again = f"the same command with --out {folder} --resume"
        with run_folder(folder, dataset, manifest, more_terms, resume=flags["resume"]):
            flags |= {"again": again, "normalizer": normalizer, "partial": partial}
            artifact = run_dataset(dataset, manifest, folder / ARTIFACT_FILE, **flags)

    from omnibench_scorer import score

    from .._summaries.output import present

    result = score(manifest, folder, artifact, normalizer=normalizer, partial=partial or bool(flags["shard"]))
    write_document(folder / RESULT_FILE, result)
    present(result, folder if out else f"as {short_id(folder)}, in {folder}", as_json=as_json)
    if not artifact.complete:
        sys.exit(1)
