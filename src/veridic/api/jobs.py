"""What each method does with an open gateway."""

import asyncio
import random
from collections.abc import Sequence

from veridic.api.batches import batches
from veridic.api.session import Job
from veridic_core.contracts import Contract, ReplyT, RequestT, Service, Stage
from veridic_core.errors import OverloadedError
from veridic_core.gateway import BATCH
from veridic_core.verdicts import Verdict, VerifyRequest

_SHORTEST_WAIT = 0.05


async def patiently(stage: Stage[RequestT, ReplyT], patience: float, request: RequestT) -> ReplyT:
    """Waits as long as a busy gateway asks, and tries again, until the waits add up to `patience`."""
    while True:
        try:
            return await stage(request)
        except OverloadedError as error:
            wait = max(error.retry_after, _SHORTEST_WAIT)
            if wait > patience:
                raise
        patience -= wait
        await asyncio.sleep(wait * random.uniform(1, 1.25))  # Callers refused together come back apart.


async def be_open(_gateway: Service) -> None:
    """Nothing, but a job runs only once the gateway is open."""


def ask(contract: Contract[RequestT, ReplyT], request: RequestT) -> Job[ReplyT]:
    return lambda gateway: gateway[contract](request)


def ask_in_batches(requests: Sequence[VerifyRequest]) -> Job[list[Verdict]]:
    async def job(gateway: Service) -> list[Verdict]:
        return [verdict for batch in batches(requests) for verdict in (await gateway[BATCH](batch)).results]

    return job
