"""`AsyncVeridic` and `AsyncClient`."""

import asyncio
from collections.abc import Iterable
from os import PathLike
from typing import Self

from veridic.api.arguments import ClaimLike, SourcesLike, check_request, verify_request, verify_requests
from veridic.api.gateways import RETRY_SECONDS, local_gateway, remote_gateway
from veridic.api.jobs import ask, ask_in_batches, be_open
from veridic.api.session import Job, Opener, ResultT, Session
from veridic_core.checks import CheckReply
from veridic_core.gateway import CHECK, VERIFY
from veridic_core.verdicts import Preset, Verdict


class AsyncChecker:
    """`Checker`, awaited. Models load, and documents are read, off the caller's event loop."""

    def __init__(self, opener: Opener) -> None:
        self._session = Session(opener)

    async def verify(self, claim: str, sources: SourcesLike = None) -> Verdict:
        """The verdict on one claim."""
        return await self._run(ask(VERIFY, await asyncio.to_thread(verify_request, claim, sources)))

    async def verify_many(self, claims: Iterable[ClaimLike], sources: SourcesLike = None) -> list[Verdict]:
        """A verdict for each claim, in order. A claim may be a dict with `claim` and its own `sources`."""
        return await self._run(ask_in_batches(await asyncio.to_thread(verify_requests, claims, sources)))

    async def check(
        self, text: str, sources: SourcesLike = None, *, question: str | None = None
    ) -> CheckReply:
        """A verdict for each claim in a text. `question` gives a short answer its meaning."""
        return await self._run(ask(CHECK, await asyncio.to_thread(check_request, text, sources, question)))

    async def aclose(self) -> None:
        """Frees the models or the connections now. Otherwise they go when this object does."""
        if closing := self._session.close():
            await asyncio.wrap_future(closing)

    async def __aenter__(self) -> Self:
        await self._run(be_open)
        return self

    async def __aexit__(self, *_failure: object) -> None:
        await self.aclose()

    async def _run(self, job: Job[ResultT]) -> ResultT:
        return await asyncio.wrap_future(self._session.submit(job))


class AsyncVeridic(AsyncChecker):
    """`Veridic`, awaited. The models load on entering `async with`, or else on first use."""

    def __init__(
        self,
        index: str | PathLike[str] | None = None,
        *,
        preset: Preset | str | None = None,
        **settings: object,
    ) -> None:
        super().__init__(local_gateway(index, preset=preset, **settings))


class AsyncClient(AsyncChecker):
    """`Client`, awaited."""

    def __init__(
        self,
        url: str,
        *,
        api_key: str | None = None,
        timeout: float | None = None,
        retry_for: float = RETRY_SECONDS,
    ) -> None:
        super().__init__(remote_gateway(url, api_key, timeout, retry_for))
