"""`omnibench prepare`, and the flags that `bench` shares with it."""

from pathlib import Path
from typing import Any

import click

from .. import _load_options, _options
from .._terminal import echo_field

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
        help="Import your own data: a folder of audio or video, a corpus, a manifest or a table.",
    ),
    click.option("--source", type=_options.PATH, help="The folder of takes, or your copy of a public set."),
    click.option(
        "--language", metavar="TAG", help="The language of --from or of takes, such as en or pt-BR."
    ),
    click.option(
        "--limit", type=click.IntRange(min=1), metavar="N", help="Keep N samples, the same on every machine."
    ),
    click.option(
        "--max-tokens",
        type=click.IntRange(min=1),
        metavar="N",
        help="The most tokens to generate for a prompt with no limit of its own.  [default: the task's, or 128]",
    ),
    _options.match,
    click.option(
        "--reference-kind",
        type=click.Choice(["truth", "consensus", "answer", "none"]),
        help="What the text of --from is: consensus if a model wrote it, none to measure speed alone.",
    ),
    _options.by,
    click.option(
        "--channel",
        type=click.IntRange(min=1),
        metavar="N",
        help="Take this channel of --from alone. 1 is the left.",
    ),
)


@click.command("prepare", epilog=EXAMPLES)
@click.argument("task", required=False)
@click.option("--out", type=_options.PATH, required=True, metavar="DIR", help="The dataset's folder.")
@source_options
@_load_options.prompt_words
@click.option(
    "--seed", type=int, metavar="N", help="Which prompts of textgen.load.en.v1 to make.  [default: 0]"
)
@_options.word_lists
@_options.encoding
@_options.as_json
def command(task: str | None, out: Path, as_json: bool, **arguments: Any) -> None:
    """Make a dataset from a task or from your own data."""
    from omnibench import prepare
    from omnibench_spec import REFERENCES_FILE, AnswerReference, NoReference, read_references

    from .._progress import Display

    with Display() as display:
        manifest = prepare(task, out=out, observer=display, **arguments)
    if as_json:
        from .._output import echo_document

        echo_document(manifest)
        return
    dataset = manifest.dataset
    audio = "" if dataset.audio_s is None else f", {dataset.audio_s:,.2f} s of audio"
    echo_field("Task", manifest.task.id)
    echo_field("Samples", f"{dataset.samples:,}{audio}")
    with (out / REFERENCES_FILE).open("rb") as references:
        first = read_references(references.readline()).items[0]
    if isinstance(first, AnswerReference):
        echo_field("Match", str(first.match))
    elif isinstance(first, NoReference):
        note = "There is no text to score against, so runs on it measure speed alone."
        if manifest.task.modality == "asr":
            note += " If a table's empty texts mean silence, add --reference-kind truth."
        echo_field("Note", note, "warn")
    if manifest.source.skipped:
        echo_field("Skipped", f"{manifest.source.skipped:,} half-written", "warn")
    if manifest.source.conversions:
        echo_field("Converted", "; ".join(manifest.source.conversions))
    echo_field("Content", dataset.content_sha256)
    echo_field("Folder", str(out))
