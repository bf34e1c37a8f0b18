"""What the commands print: summaries for people, and documents for programs."""

import sys

from omnibench import Event, Notice, Run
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


def finish_scoring(run: Run, *, as_json: bool) -> None:
    """The end of `wer` and `score`."""
    echo_result(run.result, run.path, as_json=as_json)
    # Freeing a million samples one by one takes a moment. In a cycle, they go when the process does.
    cycle: list[object] = [run]
    cycle.append(cycle)
    if run.result.samples and not run.result.counts.ok:
        sys.exit(1)
