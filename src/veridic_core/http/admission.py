"""Refuses at once the work that could not be done in time."""

from collections import OrderedDict, deque
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from statistics import median_low
from time import monotonic

from veridic_core.errors import OverloadedError

_BURST_SECONDS = 2
_PACES_KEPT = 15
_FEWEST_PLACES = 8


class Capacity:
    """Counts the work that is running or queued. Every queue behind it is bounded because it is.

    With `wait_seconds`, it holds no more than can be done in that time at the recent pace. Otherwise a slow
    machine or a large model would fill its queue with requests that all pass their deadline.
    """

    def __init__(self, most: int, wait_seconds: float | None = None) -> None:
        self.limit = self._most = most
        self.taken = 0
        self._wait_seconds = wait_seconds
        self._paces: deque[float] = deque(maxlen=_PACES_KEPT)

    @contextmanager
    def take(self, weight: int = 1) -> Iterator[None]:
        # Any free place admits any weight, or light requests would starve heavy ones.
        if self.taken >= self.limit:
            raise OverloadedError("the server has as much work as it accepts; try again shortly")
        self.taken += weight
        place, start = self.taken, monotonic()
        try:
            yield
        finally:
            self.taken -= weight
        if self._wait_seconds and weight == 1:  # A heavier request's time also depends on its size.
            self._paces.append((monotonic() - start) / place)
            pace = max(median_low(self._paces), 1e-6)
            self.limit = min(self._most, max(_FEWEST_PLACES, int(self._wait_seconds / pace)))


class RateLimit:
    """The generic cell rate algorithm: a token bucket kept as the one time at which it is full again."""

    def __init__(self, per_second: int) -> None:
        self._per_second = per_second
        self._full_at: OrderedDict[Hashable, float] = OrderedDict()

    def count(self, client: Hashable) -> None:
        now = monotonic()
        while self._full_at and next(iter(self._full_at.values())) <= now:
            self._full_at.popitem(last=False)
        owed = max(self._full_at.get(client, now) - now, 0) + 1 / self._per_second
        if owed > _BURST_SECONDS:
            raise OverloadedError(f"this client is over the limit of {self._per_second} requests a second")
        self._full_at[client] = now + owed
        self._full_at.move_to_end(client)
