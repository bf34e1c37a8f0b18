"""What the commands print: summaries for people, and documents for programs."""

import sys

from omnibench import Event, Notice
from omnibench._views.summary import summary
from omnibench_spec import Document, Result, document_chunks

from ._terminal import echo_field, echo_lines


def echo_document(document: Document) -> None:
    sys.stdout.buffer.writelines(document_chunks(document))
    sys.stdout.buffer.flush()


def echo_notice(event: Event) -> None:
    """The observer of a command that only writes a file."""
    if isinstance(event, Notice):
        echo_field("Note", event.message)


def echo_result(result: Result, saved: object, *, as_json: bool) -> None:
    if as_json:
        echo_document(result)
    else:
        echo_lines(summary(result))
        if saved:
            echo_field("Saved", str(saved))


def exit_if_all_failed(result: Result) -> None:
    if result.samples and not result.counts.ok:
        sys.exit(1)
