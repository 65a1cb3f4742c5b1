"""Sends claims at a fixed rate whatever the replies, and records what became of each."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from itertools import count, cycle

import httpx

from veridic_core.verdicts import Verdict


@dataclass(frozen=True)
class Outcome:
    claim: str
    sent: float
    ended: float
    status: str
    """An HTTP status; or `refused` (no connection), `broken` (cut short) or `silent` (no reply in time)."""
    verdict: Verdict | None = None


def tally(outcomes: Iterable[Outcome]) -> dict[str, int]:
    return dict(Counter(outcome.status for outcome in outcomes))


def open_client(url: str, patience: float = 60) -> httpx.AsyncClient:
    """Each request has a connection of its own, as if from a different user."""
    limits = httpx.Limits(max_connections=None, max_keepalive_connections=0)
    return httpx.AsyncClient(base_url=url, limits=limits, timeout=patience, trust_env=False)


async def ask(client: httpx.AsyncClient, claim: str) -> Outcome:
    sent, verdict = time.monotonic(), None
    try:
        reply = await client.post("/verify", json={"claim": claim})
    except httpx.ConnectError:
        status = "refused"
    except httpx.TimeoutException:
        status = "silent"
    except httpx.TransportError:
        status = "broken"
    else:
        status = str(reply.status_code)
        verdict = Verdict.model_validate_json(reply.content) if reply.is_success else None
    return Outcome(claim, sent, time.monotonic(), status, verdict)


@asynccontextmanager
async def traffic(
    client: httpx.AsyncClient, claims: Sequence[str], rate: float
) -> AsyncIterator[list[Outcome]]:
    """Sends for as long as the block runs, then waits for every reply."""
    outcomes: list[Outcome] = []

    async def record(claim: str) -> None:
        outcomes.append(await ask(client, claim))

    async def send() -> None:
        start = time.monotonic()
        for number, claim in zip(count(), cycle(claims)):
            await asyncio.sleep(start + number / rate - time.monotonic())
            requests.create_task(record(claim))

    async with asyncio.TaskGroup() as requests:
        sending = requests.create_task(send())
        yield outcomes
        sending.cancel()
