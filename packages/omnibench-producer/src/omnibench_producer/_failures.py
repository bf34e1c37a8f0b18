"""What an artifact says of a failure. A host's own words can hold anything, so they never go into it."""

import contextlib

from omnibench_spec import InputError

MAX_MESSAGE_CHARS = 2000
MAX_WAIT_S = 300
_LONGEST_PAUSE_S = 30


class ShareableError(Exception):
    """A failure whose `message` is recorded. Write that text yourself, and put what came from elsewhere in `detail`."""

    def __init__(self, message: str, detail: str = "") -> None:
        super().__init__(f"{message} {detail}".rstrip())
        self.message, self.detail = message, detail


class PastContext(ValueError):
    """A host's way to say that a prompt is too long for its model. The answer then counts as neither right nor wrong."""


class ServerBusy(Exception):
    """A host's way to say "not now", as for HTTP 429 or 503. The producer waits outside the clock, and calls again.

    Under load it does not wait: the call counts as refused.
    """

    is_worth_a_note = True

    def __init__(self, message: str = "", retry_after_s: float | None = None) -> None:
        super().__init__(message)
        self.retry_after_s = retry_after_s

    def pause_s(self, waited_s: float) -> float:
        """How long to wait, after `waited_s` for the same call. Raises `InputError` past the limit."""
        asked_s = self.retry_after_s
        pause_s = (
            max(min(waited_s, _LONGEST_PAUSE_S), 0.5)
            if asked_s is None
            else max(asked_s, waited_s / 10, 0.01)
        )
        if not waited_s + pause_s <= MAX_WAIT_S:
            raise InputError(
                f"The server is busy for longer than the limit of {MAX_WAIT_S} s. "
                f"Try again later, with --resume if some samples have run. {self}".rstrip()
            )
        return pause_s


class CallTimeout(Exception):
    """Under load, a call gave no answer in time and was given up."""


def shareable_text(error: BaseException) -> str:
    """The exception's class, with an HTTP status or a `ShareableError`'s message."""
    name = type(error).__name__
    if isinstance(error, ShareableError):
        return f"{name}: {error.message}"
    with contextlib.suppress(Exception):  # its properties are the host's code
        for holder in (error, getattr(error, "response", None)):
            for status in (getattr(holder, "status_code", None), getattr(holder, "status", None)):
                if isinstance(status, int) and 100 <= status <= 599:
                    return f"{name}: HTTP {status:d}"
    return name


def whole_text(error: BaseException) -> str:
    try:
        return f"{type(error).__name__}: {error}".removesuffix(": ")
    except Exception:  # its __str__ is the host's code too
        return type(error).__name__


def recordable(text: str) -> str:
    return text.encode(errors="replace").decode()[:MAX_MESSAGE_CHARS]


def log_failure(sample_id: str, text: str) -> None:
    import logging

    logging.getLogger("omnibench_producer").warning("Sample %r failed: %r", sample_id, text)
