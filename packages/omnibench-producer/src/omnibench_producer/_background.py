"""Work that must not hold up an event loop."""

import queue
import threading
from collections.abc import Callable
from typing import Any, Self


class Background:
    """Runs jobs in order, on one thread. The `with` block waits for them all, and raises the first failure.

    No job runs after one has failed.
    """

    def __init__(self) -> None:
        self.failure: BaseException | None = None
        self._jobs: queue.SimpleQueue[tuple[Callable[..., object], tuple[Any, ...]] | None] = (
            queue.SimpleQueue()
        )
        self._thread = threading.Thread(target=self._work, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._jobs.put(None)
        self._thread.join()
        if self.failure:
            raise self.failure

    def submit(self, function: Callable[..., object], *arguments: Any) -> None:
        self._jobs.put((function, arguments))

    def _work(self) -> None:
        try:
            for function, arguments in iter(self._jobs.get, None):
                function(*arguments)
        except BaseException as error:
            self.failure = error
