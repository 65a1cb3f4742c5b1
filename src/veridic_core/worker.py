"""Runs blocking model work off the event loop, on one thread, in batches."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context
from typing import Generic, TypeVar

JobT = TypeVar("JobT")
ResultT = TypeVar("ResultT")


class Worker(Generic[JobT, ResultT]):
    """Awaitable `run`. There is no wait timer: a batch is whatever queued up during the one before."""

    def __init__(
        self, name: str, run: Callable[[Sequence[JobT]], Sequence[ResultT]], *, batch_size: int = 1
    ) -> None:
        self._run = run
        self._batch_size = batch_size
        self._queue: deque[tuple[JobT, asyncio.Future[ResultT]]] = deque()
        self._thread = ThreadPoolExecutor(1, name)
        self._draining: asyncio.Task[None] | None = None

    async def __call__(self, job: JobT) -> ResultT:
        result: asyncio.Future[ResultT] = asyncio.get_running_loop().create_future()
        self._queue.append((job, result))
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain(), context=Context())  # It is no one request's.
        return await result

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    async def _drain(self) -> None:
        while self._queue:
            taken = [self._queue.popleft() for _ in range(min(self._batch_size, len(self._queue)))]
            if wanted := [(job, result) for job, result in taken if not result.done()]:
                await self._answer(wanted)

    async def _answer(self, batch: list[tuple[JobT, asyncio.Future[ResultT]]]) -> None:
        jobs = [job for job, _ in batch]
        try:
            values = await asyncio.get_running_loop().run_in_executor(self._thread, self._run, jobs)
        except Exception as error:
            if len(batch) > 1:  # One request's failure is not its neighbours'.
                for entry in batch:
                    await self._answer([entry])
            elif not batch[0][1].done():
                batch[0][1].set_exception(error)
            return
        for (_, result), value in zip(batch, values, strict=True):
            if not result.done():
                result.set_result(value)
