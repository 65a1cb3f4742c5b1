"""Refuses at once the work that could not be done in time."""

from collections import OrderedDict
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from time import monotonic

from veridic_core.errors import OverloadedError

_BURST_SECONDS = 2


class Capacity:
    """Counts the work that is running or queued. Every queue behind it is bounded because it is."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.taken = 0

    @contextmanager
    def take(self, weight: int = 1) -> Iterator[None]:
        # Any free place admits any weight, or light requests would starve heavy ones.
        if self.taken >= self.limit:
            raise OverloadedError("the server has as much work as it accepts; try again shortly")
        self.taken += weight
        try:
            yield
        finally:
            self.taken -= weight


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
