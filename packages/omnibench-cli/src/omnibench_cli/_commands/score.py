"""`omnibench score`."""

from pathlib import Path

import click

from .. import _options
from .._terminal import plain
from .results import complete_results

EXAMPLES = """\b
Examples:
  omnibench score run-artifact.jsonl --dataset slice --out result.json
  omnibench score shard-*.jsonl --dataset test-clean --normalizer whisper --out result.json
"""


@click.command("score", epilog=EXAMPLES)
@click.argument(
    "artifacts",
    metavar="ARTIFACT...",
    type=_options.PATH,
    nargs=-1,
    required=True,
    shell_complete=complete_results,
)
@click.option(
    "--dataset",
    type=_options.PATH,
    metavar="DIR",
    help="The manifest's and references' folder.  [default: the artifact's]",
)
@click.option("--out", type=_options.PATH, metavar="FILE", help="Write the result here.")
@_options.normalizer
@_options.terms
@_options.encoding
@_options.partial
@_options.as_json
def command(
    artifacts: tuple[Path, ...],
    dataset: Path | None,
    out: Path | None,
    normalizer: str,
    terms: Path | None,
    encoding: str,
    partial: bool,
    as_json: bool,
) -> None:
    """Score a run artifact, or all the shards of one run."""
    from omnibench_corpus import read_terms
    from omnibench_scorer import score
    from omnibench_spec import MANIFEST_FILE, RESULT_FILE, InputError, write_document

    from .._saved_runs import path_or_run
    from .._summaries.output import present

    paths = list(map(path_or_run, artifacts))
    folder = dataset or (paths[0] if paths[0].is_dir() else paths[0].parent)
    if not (folder / MANIFEST_FILE).exists():
        raise InputError(f"There is no {folder / MANIFEST_FILE}. Give the dataset's folder with --dataset.")
    vocabulary = read_terms(terms, encoding) if terms else ()
    result = score(folder, folder, paths, normalizer=normalizer, terms=vocabulary, partial=partial)
    if out:
        write_document(out, result)
    elif (folder / RESULT_FILE).exists():
        click.echo(
            plain(f"This is not saved. To replace the earlier result, add --out {folder / RESULT_FILE}"),
            err=True,
        )
    present(result, out, as_json=as_json)
