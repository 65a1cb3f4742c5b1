"""Keeps a gateway open on an event loop of its own.

So a call can come from any thread or any loop, a notebook's included, and nothing has to be closed.
"""

import asyncio
import os
import threading
import weakref
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from typing import Any, TypeAlias, TypeVar

from veridic_core.contracts import Service
from veridic_core.errors import UnavailableError

ResultT = TypeVar("ResultT")
Opener: TypeAlias = Callable[[], AbstractAsyncContextManager[Service]]
Job: TypeAlias = Callable[[Service], Awaitable[ResultT]]


class _Loop:
    def __init__(self, opener: Opener) -> None:
        self.pid = os.getpid()
        self._opener = opener
        self._loop = asyncio.new_event_loop()
        self._stack = AsyncExitStack()
        self._opening: asyncio.Task[Service] | None = None
        self._jobs: set[asyncio.Task[Any]] = set()
        self._stopping = asyncio.Event()
        self._stopped: Future[None] = Future()
        self._stopped.set_running_or_notify_cancel()  # A waiter that gives up can then not cancel it.
        threading.Thread(target=self._run, name="veridic", daemon=True).start()

    def submit(self, job: Job[ResultT]) -> Future[ResultT]:
        return asyncio.run_coroutine_threadsafe(self._do(job), self._loop)

    def stop(self) -> Future[None]:
        if self.pid != os.getpid():
            self._stopped.set_result(None)
        else:
            self._loop.call_soon_threadsafe(self._stopping.set)
        return self._stopped

    def _run(self) -> None:
        try:
            with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
                runner.run(self._serve())
        except Exception as error:
            self._stopped.set_exception(error)
        else:
            self._stopped.set_result(None)

    async def _serve(self) -> None:
        async with self._stack:
            await self._stopping.wait()
            await asyncio.gather(*self._jobs, return_exceptions=True)
            if self._opening:
                self._opening.cancel()
                await asyncio.gather(self._opening, return_exceptions=True)

    async def _open(self) -> Service:
        try:
            return await self._stack.enter_async_context(self._opener())
        except Exception:
            self._opening = None  # The hub or the index may be there next time.
            raise

    async def _do(self, job: Job[ResultT]) -> ResultT:
        if task := asyncio.current_task():
            self._jobs.add(task)
            task.add_done_callback(self._jobs.discard)
        self._opening = self._opening or asyncio.create_task(self._open())
        return await job(await asyncio.shield(self._opening))


class Session:
    """Opens on first use, and again in a forked child, where the loop's thread does not exist."""

    def __init__(self, opener: Opener) -> None:
        self._opener = opener
        self._lock = threading.Lock()
        self._loop: _Loop | None = None
        self._stop: Callable[[], Future[None] | None] = lambda: None
        self._closed = False

    def submit(self, job: Job[ResultT]) -> Future[ResultT]:
        with self._lock:
            if self._closed:
                raise UnavailableError("this checker has been closed: make a new one")
            if self._loop is None or self._loop.pid != os.getpid():
                self._loop = _Loop(self._opener)
                self._stop = finalizer = weakref.finalize(self, self._loop.stop)
                # By then Python has shut down the thread pools that closing needs.
                finalizer.atexit = False
            return self._loop.submit(job)

    def close(self) -> Future[None] | None:
        """Lets the calls that are under way finish. None means that there is nothing to wait for."""
        with self._lock:
            self._closed = True
            return self._stop()
