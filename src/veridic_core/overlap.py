"""Keeps a few calls going at once, so that the stages overlap, and gives their results in order."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

ItemT = TypeVar("ItemT")
ResultT = TypeVar("ResultT")


async def overlapped(
    call: Callable[[ItemT], Awaitable[ResultT]],
    items: Iterable[ItemT],
    receive: Callable[[ResultT], object],
    *,
    limit: int,
) -> None:
    """Hands each result to `receive` in the items' order. A failure cancels the rest, and is raised."""
    pending: deque[asyncio.Future[ResultT]] = deque()
    try:
        for item in items:
            pending.append(asyncio.ensure_future(call(item)))
            if len(pending) >= limit:
                receive(await pending.popleft())
        while pending:
            receive(await pending.popleft())
    finally:
        for future in pending:
            future.cancel()
        await asyncio.gather(*pending, return_exceptions=True)
