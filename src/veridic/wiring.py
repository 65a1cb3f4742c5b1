"""The one place that chooses between a local stage and a remote one.

A stage's package is imported only when it runs here, since each image holds only its own libraries.
"""

import asyncio
import threading
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any

from veridic.settings import Settings
from veridic_core.checks import CheckRequest
from veridic_core.contracts import CONTRACTS, LOOKUP, Contract, Service, ServiceName, Stage
from veridic_core.errors import UnavailableError
from veridic_core.gateway import BATCH, CHECK, VERIFY, BatchRequest
from veridic_core.http.deadlines import within
from veridic_core.http.stages import watch
from veridic_core.pages import Record
from veridic_gateway.pipeline import Pipeline
from veridic_gateway.service import TimedPipeline, gateway_service

# Two threads that import the same libraries at once can each find a module half made.
_IMPORTING = threading.Lock()


def _import_service(name: ServiceName) -> ModuleType:
    with _IMPORTING:
        return import_module(f"veridic_{name}.service")


class Stages:
    """Opens stages, and closes them with `stack`."""

    def __init__(self, settings: Settings, stack: AsyncExitStack) -> None:
        self._settings = settings
        self._stack = stack

    async def local(self, name: ServiceName, *needs: Stage[Any, Any]) -> Service:
        try:
            package = await asyncio.to_thread(_import_service, name)
            service: Service = await self._stack.enter_async_context(
                package.open_service(self._settings, *needs)
            )
        except ModuleNotFoundError as error:
            raise UnavailableError(
                f"the {name} stage needs {error.name}, which is not installed: "
                f"install it, or set VERIDIC_{name.upper()}_URL to a running {name} service"
            ) from None
        return service

    async def anywhere(self, name: ServiceName, *needs: Stage[Any, Any]) -> Service:
        if url := getattr(self._settings, f"{name}_url"):
            from veridic_core.http.remote import open_remote

            remote = open_remote(str(url), f"{name} service", CONTRACTS[name], api_key=self._settings.own_key)
            service = await self._stack.enter_async_context(remote)
        else:
            service = await self.local(name, *needs)
        return watch(name, service, self._settings.timeout)

    def on_first_use(self, name: ServiceName) -> Service:
        opened: dict[Contract[Any, Any], Stage[Any, Any]] = {}
        opening = asyncio.Lock()

        async def call(contract: Contract[Any, Any], request: Record) -> object:
            async with opening:
                if not opened:
                    opened.update(await self.anywhere(name))
            return await opened[contract](request)

        return {contract: partial(call, contract) for contract in CONTRACTS[name]}


@asynccontextmanager
async def open_stage(settings: Settings, name: ServiceName) -> AsyncIterator[Service]:
    """The named stage, always in this process."""
    async with AsyncExitStack() as stack:
        stages = Stages(settings, stack)
        needs = [(await stages.anywhere("retrieval"))[LOOKUP]] if name == "linker" else []
        yield await stages.local(name, *needs)


@asynccontextmanager
async def open_pipeline(settings: Settings, *, need_index: bool = False) -> AsyncIterator[Pipeline]:
    """Opens the index on the first claim without sources, or with `need_index` before any model loads."""
    async with AsyncExitStack() as stack:
        stages = Stages(settings, stack)
        retrieval = await stages.anywhere("retrieval") if need_index else stages.on_first_use("retrieval")
        try:
            async with asyncio.TaskGroup() as group:
                verifier = group.create_task(stages.anywhere("verifier"))
                ranker = group.create_task(stages.anywhere("ranker"))
                linker = group.create_task(stages.anywhere("linker", retrieval[LOOKUP]))
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
        yield TimedPipeline(
            retrieval=retrieval,
            ranker=ranker.result(),
            linker=linker.result(),
            verifier=verifier.result(),
            second_hop=settings.second_hop,
            timeout=settings.timeout,
        )


@asynccontextmanager
async def open_gateway(settings: Settings, *, need_index: bool = False) -> AsyncIterator[Service]:
    async with open_pipeline(settings, need_index=need_index) as pipeline:
        yield gateway_service(pipeline)


def _patience(request: Record) -> float:
    """Seconds after which a gateway that has not even answered 504 is taken for frozen."""
    if isinstance(request, BatchRequest):
        return 60 + 5 * len(request.claims)
    return 60 + len(request.text) / 10 if isinstance(request, CheckRequest) else 60


@asynccontextmanager
async def open_remote_gateway(
    url: str,
    api_key: str | None = None,
    timeout: float | None = None,  # noqa: ASYNC109
) -> AsyncIterator[Service]:
    """`timeout` is for one whole call, and by default suits the call's size."""
    from veridic_core.http.remote import open_remote

    async def call(stage: Stage[Any, Any], request: Record) -> object:
        async with within(_patience(request) if timeout is None else timeout, "the gateway"):
            return await stage(request)

    async with open_remote(
        url, "gateway", (VERIFY, BATCH, CHECK), api_key=api_key, internal=False
    ) as gateway:
        yield {contract: partial(call, stage) for contract, stage in gateway.items()}
