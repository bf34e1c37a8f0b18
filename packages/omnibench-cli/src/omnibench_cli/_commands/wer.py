"""`omnibench wer`."""

from pathlib import Path
from typing import Any

import click

from .. import _options

EXAMPLES = """\b
Examples:
  omnibench wer pairs.csv --language en --out result.json
  omnibench wer ref.txt hyp.txt --language de --terms names.txt
"""

pairs_options = _options.together(
    click.option("--ref-column", metavar="C", help="The references' column.  [default: ref or text]"),
    click.option("--hyp-column", metavar="C", help="The hypotheses' column.  [default: hyp or pred_text]"),
    click.option("--id-column", metavar="C", help="The ids' column.  [default: id or audio_filepath]"),
    click.option(
        "--layout", type=click.Choice(["lines", "kaldi", "trn"]), help="How two text files are laid out."
    ),
)


@click.command("wer", epilog=EXAMPLES)
@click.argument("path", metavar="PAIRS|REF", type=_options.PATH)
@click.argument("hyp_path", metavar="[HYP]", type=_options.PATH, required=False)
@click.option("--language", required=True, metavar="TAG", help="The texts' language, such as en, de or th.")
@click.option("--out", type=_options.PATH, metavar="FILE", help="Write the result here.")
@_options.normalizer
@_options.terms
@pairs_options
@_options.encoding
@_options.as_json
def command(
    language: str, out: Path | None, normalizer: str, terms: Path | None, as_json: bool, **reading: Any
) -> None:
    """Score transcripts that you already have.

    PAIRS is one JSON Lines, CSV or TSV file. REF and HYP are plain lines, Kaldi text or sclite trn.
    """
    from omnibench_corpus import read_pairs, read_terms
    from omnibench_scorer import score_pairs
    from omnibench_spec import write_document

    from .._summaries.output import present

    vocabulary = read_terms(terms, reading["encoding"]) if terms else ()
    read = read_pairs(**reading)
    result = score_pairs(
        read.pairs, language=language, normalizer=normalizer, terms=vocabulary, system=read.system
    )
    if out:
        write_document(out, result)
    present(result, out, as_json=as_json)
