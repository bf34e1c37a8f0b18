"""Recognizing a server's refusal of a prompt that is too long. No status or code for it is common to all."""

import contextlib
import re
from collections.abc import Iterator

from omnibench_producer import PastContext

from ._replies import ServerError

# llama.cpp's "Context size has been exceeded" is not among them: it says that other requests have filled the cache.
_TOO_LONG = re.compile(
    r"context_length_exceeded|exceed_context_size|maximum (?:context|model) length|prompt is too long"
    r"|(?:exceeds?|longer than|greater than) the [\w' ]{0,30}context (?:size|length|window)",
    re.IGNORECASE,
)


@contextlib.contextmanager
def telling_past_context() -> Iterator[None]:
    try:
        yield
    except ServerError as error:
        if _TOO_LONG.search(error.detail):
            raise PastContext(str(error)) from None
        raise
