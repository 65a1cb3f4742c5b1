"""A model as a service: loaded off the event loop, warmed up, and run on its own thread."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from typing import Protocol, TypeVar

from veridic_core.contracts import STATUS, Contract, ReplyT, RequestT, Service, Status, StatusRequest
from veridic_core.errors import UnavailableError, VeridicError
from veridic_core.worker import Worker
from veridic_models.devices import choose_device
from veridic_models.options import ModelOptions

GPU_BATCH = 64
"""Requests at once. On a CPU a batch is no faster than its parts, so there each runs alone."""

JobT = TypeVar("JobT", contravariant=True)
AnswerT = TypeVar("AnswerT", covariant=True)


class Answerer(Protocol[JobT, AnswerT]):
    @property
    def status(self) -> Status: ...

    def __call__(self, requests: Sequence[JobT], /) -> Sequence[AnswerT]: ...


@asynccontextmanager
async def serve_model(
    contract: Contract[RequestT, ReplyT],
    load: Callable[[ModelOptions], Answerer[RequestT, ReplyT]],
    probe: RequestT,
    options: ModelOptions,
) -> AsyncIterator[Service]:
    """`probe` warms the model up, and after a failure tells whether the model still works."""
    name = contract.path.lstrip("/")
    model = await asyncio.to_thread(load, options)
    worker = Worker(name, model, batch_size=GPU_BATCH if choose_device(options) == "cuda" else 1)
    failed = False

    async def answer(request: RequestT) -> ReplyT:
        nonlocal failed
        try:
            return await worker(request)
        except VeridicError:
            raise
        except Exception as error:
            failed = True
            raise UnavailableError(
                f"The model {model.status.model} failed: {type(error).__name__}"
            ) from error

    async def status(_: StatusRequest) -> Status:
        nonlocal failed
        if failed:
            await answer(probe)
            failed = False
        return model.status

    try:
        await answer(probe)
        yield {contract: answer, STATUS: status}
    finally:
        worker.close()
