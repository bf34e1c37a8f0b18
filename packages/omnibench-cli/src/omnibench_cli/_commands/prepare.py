"""`omnibench prepare`, and the part of it that `bench` shares."""

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .. import _options
from .._terminal import echo_field

if TYPE_CHECKING:
    from omnibench_corpus import OnProgress, ReferenceKind
    from omnibench_spec import Manifest

EXAMPLES = """\b
Examples:
  omnibench prepare asr.librispeech.slice.en.v1 --out slice
  omnibench prepare asr.takes.consensus.v1 --source takes --out january
  omnibench prepare --from calls.csv --language en --out calls
"""

source_options = _options.together(
    click.option(
        "--from",
        "from_path",
        type=_options.PATH,
        help="Import your own data: a folder of audio, a Kaldi folder, a NeMo manifest, CSV, TSV or Parquet.",
    ),
    click.option("--source", type=_options.PATH, help="The folder of takes, or your copy of a public set."),
    click.option(
        "--language", metavar="TAG", help="The language of --from or of takes, such as en or pt-BR."
    ),
    click.option(
        "--limit", type=click.IntRange(min=1), metavar="N", help="Keep N samples, the same on every machine."
    ),
    click.option(
        "--reference-kind",
        type=click.Choice(["truth", "consensus", "answer", "none"]),
        help="What the text of --from is: consensus if a model wrote it, none to measure speed alone.",
    ),
)


@click.command("prepare", epilog=EXAMPLES)
@click.argument("task", required=False)
@click.option("--out", type=_options.PATH, required=True, metavar="DIR", help="The dataset's folder.")
@source_options
@_options.terms
@_options.encoding
@_options.as_json
def command(task: str | None, out: Path, as_json: bool, **source: Any) -> None:
    """Make a dataset from a task or from your own data."""
    from omnibench_spec import REFERENCES_FILE, NoReference, read_references

    from .._summaries.output import echo_document

    manifest = prepare_dataset(task, out, **source)
    if as_json:
        echo_document(manifest)
        return
    dataset = manifest.dataset
    audio = "" if dataset.audio_s is None else f", {dataset.audio_s:,.2f} s of audio"
    echo_field("Task", manifest.task.id)
    echo_field("Samples", f"{dataset.samples:,}{audio}")
    with (out / REFERENCES_FILE).open("rb") as references:
        if isinstance(read_references(references.readline()).items[0], NoReference):
            echo_field(
                "Note", "There is no text to score against, so runs on it measure speed alone.", "yellow"
            )
    if manifest.source.skipped:
        echo_field("Skipped", f"{manifest.source.skipped:,} half-written", "yellow")
    if manifest.source.conversions:
        echo_field("Converted", "; ".join(manifest.source.conversions))
    echo_field("Content", dataset.content_sha256)
    echo_field("Folder", str(out))


def prepare_dataset(
    task: str | None,
    out: Path,
    *,
    from_path: Path | None,
    source: Path | None,
    language: str | None,
    limit: int | None,
    reference_kind: "ReferenceKind | None",
    terms: Path | None,
    encoding: str,
) -> "Manifest":
    """Prepare `task`, or import `from_path`, into `out`, with progress on stderr."""
    from omnibench_corpus import prepare, prepare_from, read_terms
    from omnibench_spec import InputError

    with _progress() as on_progress:
        vocabulary = read_terms(terms, encoding) if terms else ()
        common: dict[str, Any] = {"limit": limit, "terms": vocabulary, "encoding": encoding}
        if from_path is None:
            if task is None:
                raise InputError("Name a task (`omnibench tasks` lists them), or give your data with --from.")
            if reference_kind is not None:
                raise InputError(f"--reference-kind goes with --from, and {task} has its own. Leave it out.")
            return prepare(task, out, source=source, language=language, on_progress=on_progress, **common)
        if task is not None or source is not None:
            raise InputError("--from stands in place of a task and its --source. Give one or the other.")
        if language is None:
            raise InputError("--from needs --language, such as --language en: scoring depends on it.")
        return prepare_from(
            from_path,
            out,
            language=language,
            reference_kind=reference_kind,
            on_progress=on_progress,
            **common,
        )


@contextlib.contextmanager
def _progress() -> Iterator["OnProgress"]:
    """A bar on a terminal, from the first report on. A log gets one line, and only for a download."""
    with contextlib.ExitStack() as stack:
        bars: dict[str, Any] = {}

        def report(stage: str, done: int, total: int) -> None:
            if not sys.stderr.isatty():
                if stage == "download" and stage not in bars:
                    click.echo("Downloading into the omnibench home, once.", err=True)
                    bars[stage] = None
                return
            if stage not in bars:
                stack.close()
                bars[stage] = stack.enter_context(_bar(stage))
            bars[stage].update(bars[stage].task_ids[0], completed=done, total=total or None)

        yield report


def _bar(stage: str) -> Any:
    from rich import console, progress

    downloading = stage == "download"
    bar = progress.Progress(
        "{task.description}",
        progress.BarColumn(),
        progress.DownloadColumn() if downloading else progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=console.Console(stderr=True),
        transient=True,
    )
    bar.add_task("Downloading" if downloading else "Preparing", total=None)
    return bar
