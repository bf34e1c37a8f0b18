"""`omnibench wer`."""

from typing import Any

import click

from .. import _options

EXAMPLES = """\b
Examples:
  omnibench wer pairs.csv --language en --out result.json
  omnibench wer ref.txt hyp.txt --language de --terms names.txt
  omnibench wer ref.srt hyp.vtt --language en
  omnibench wer pairs.xlsx --language en --by accent
"""


@click.command("wer", epilog=EXAMPLES)
@click.argument("pairs", metavar="PAIRS|REF", type=_options.PATH)
@click.argument("hyp", metavar="[HYP]", type=_options.PATH, required=False)
@click.option("--language", required=True, metavar="TAG", help="The texts' language, such as en, de or th.")
@click.option("--out", type=_options.PATH, metavar="FILE", help="Write the result here.")
@_options.normalizer
@_options.word_lists
@_options.label
@_options.by
@_options.pairs
@_options.encoding
@_options.as_json
def command(as_json: bool, **arguments: Any) -> None:
    """Score transcripts that you already have.

    PAIRS is one table: JSON Lines, CSV, TSV, xlsx or Parquet. REF and HYP are two files or two folders: SRT,
    WebVTT, STM, CTM, SegLST, plain lines, Kaldi text, sclite trn or tables.
    """
    from omnibench import wer

    from .._output import finish_scoring
    from .._progress import Display

    run = wer(observer=Display(), workers=-1, **arguments)
    finish_scoring(run, as_json=as_json)
