"""How the commands that score end: the file, the summary or the document, and the exit status."""

import sys
from pathlib import Path

from omnibench_spec import Document, Result, document_chunks

from .._terminal import echo_field
from .result import echo_result


def echo_document(document: Document) -> None:
    sys.stdout.buffer.writelines(document_chunks(document))
    sys.stdout.buffer.flush()


def present(result: Result, saved: Path | str | None, *, as_json: bool) -> None:
    """Show a result, and exit 1 if every sample failed."""
    if as_json:
        echo_document(result)
    else:
        echo_result(result)
        if saved:
            echo_field("Saved", str(saved))
    if result.counts.error and not result.counts.ok:
        sys.exit(1)
