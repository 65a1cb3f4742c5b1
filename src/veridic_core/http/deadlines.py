"""One deadline, which follows a request through every task and every hop."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar

from veridic_core.errors import DeadlineExceededError

TIMEOUT_HEADER = "Veridic-Timeout"
"""The seconds that are left. A duration, since two machines' clocks may differ."""

# An inner wait ends just before the one around it, so the error names what was really slow.
_MARGIN = 0.01

_deadline: ContextVar[float | None] = ContextVar("deadline", default=None)


def seconds_left() -> float | None:
    deadline = _deadline.get()
    return None if deadline is None else max(deadline - asyncio.get_running_loop().time(), 0)


@asynccontextmanager
async def within(seconds: float | None, what: str) -> AsyncIterator[None]:
    """Cancels the block after `seconds`, or at the deadline that already holds if that is sooner."""
    ends = [] if seconds is None else [asyncio.get_running_loop().time() + seconds]
    if (outer := _deadline.get()) is not None:
        ends.append(outer - _MARGIN)
    deadline = min(ends, default=None)
    token = _deadline.set(deadline)
    try:
        async with asyncio.timeout_at(deadline) as timer:
            yield
    except asyncio.CancelledError as cancellation:
        cancellation.add_note(what)  # On a busy machine both timers fire together, and the outer one raises.
        raise
    except TimeoutError as error:
        if not timer.expired():
            raise
        innermost = getattr(error.__cause__, "__notes__", [what])[0]
        raise DeadlineExceededError(f"{innermost} did not finish before the deadline") from None
    finally:
        _deadline.reset(token)
