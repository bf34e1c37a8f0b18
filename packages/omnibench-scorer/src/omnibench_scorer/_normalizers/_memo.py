"""A bounded cache that `map` and `str.translate` can read without a Python call."""

from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K", str, int)
V = TypeVar("V")

MAX_ENTRIES = 200_000
_MAX_KEY_CHARS = 64


class Memo(dict[K, V]):
    """`memo[key]` is `compute(key)`. It starts afresh when full, and keeps no long key."""

    __slots__ = ("_compute",)

    def __init__(self, compute: Callable[[K], V]) -> None:
        self._compute: Callable[[K], V] = compute

    def __missing__(self, key: K) -> V:
        value = self._compute(key)
        if isinstance(key, int) or len(key) <= _MAX_KEY_CHARS:
            if len(self) >= MAX_ENTRIES:
                self.clear()
            self[key] = value
        return value
