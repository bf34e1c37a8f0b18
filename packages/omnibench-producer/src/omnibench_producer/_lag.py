"""How late an event loop ran at a given moment."""

import bisect
from array import array
from collections.abc import Callable

import anyio

_TICK_S = 0.005
_TIMER_STEP_S = 0.001  # a timer may be this late on a loop that has nothing to do


class LagMeter:
    """Something must keep awaiting `tick`. Times are seconds by `now_s`."""

    def __init__(self, now_s: Callable[[], float]) -> None:
        self._now_s, self._due_s, self._latest_s = now_s, 0.0, 0.0
        self._woke_s, self._late_s = array("d"), array("d")

    async def tick(self) -> None:
        self._due_s = self._now_s() + _TICK_S
        await anyio.sleep(_TICK_S)
        woke_s = self._now_s()
        self._latest_s = max(woke_s - self._due_s, 0)
        if self._latest_s > _TIMER_STEP_S:
            self._woke_s.append(woke_s)
            self._late_s.append(self._latest_s)

    def lag_s(self, *earlier_s: float) -> float:
        """The worst lag of now and of those earlier moments."""
        return max(self._now_s() - self._due_s, self._latest_s, *map(self._lag_at, earlier_s))

    def _lag_at(self, moment_s: float) -> float:
        """A tick counts from when it went to sleep until the next one was due."""
        first = bisect.bisect_left(self._woke_s, moment_s - _TICK_S)
        near = zip(self._woke_s[first : first + 2], self._late_s[first : first + 2], strict=True)
        return max((late_s for woke_s, late_s in near if woke_s - late_s - _TICK_S <= moment_s), default=0.0)
