"""A service that loads behind a server which is already answering probes."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import AbstractAsyncContextManager
from contextvars import Context
from dataclasses import dataclass
from functools import partial
from typing import Any

from prometheus_client import Gauge

from veridic_core.contracts import Contract, Service, ServiceName, Status
from veridic_core.errors import UnavailableError, VeridicError
from veridic_core.http.deadlines import within
from veridic_core.pages import Record

Statuses = Mapping[ServiceName, Status]

_PROBE_SECONDS = 4
_READY = Gauge("veridic_ready", "1 if the latest readiness check passed.")
_logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Loaded:
    service: Service
    check: Callable[[], Awaitable[Statuses]]
    """Proves that the service works, or raises."""


class Lifecycle:
    def __init__(self, name: str, loading: AbstractAsyncContextManager[Loaded]) -> None:
        self.name = name
        self.draining = False
        self._loading = loading
        self._loaded: Loaded | None = None
        self._probe: asyncio.Task[Statuses | str] | None = None

    @property
    def starting(self) -> bool:
        return self._loaded is None

    def service(self, contracts: Iterable[Contract[Any, Any]]) -> Service:
        """The stages, which raise `UnavailableError` until they have loaded."""
        return {contract: partial(self._call, contract) for contract in contracts}

    async def ready(self) -> Statuses:
        if self.draining:
            _READY.set(0)
            raise UnavailableError(f"the {self.name} service is stopping")
        # Anyone may ask, so all who ask at once share one check.
        if self._probe is None or self._probe.done():
            self._probe = asyncio.create_task(self._check(), context=Context())
        outcome = await asyncio.shield(self._probe)
        _READY.set(not isinstance(outcome, str))
        if isinstance(outcome, str):
            raise UnavailableError(outcome)
        return outcome

    async def hold(self, url: str) -> None:
        """Loads the service, and keeps it open until cancelled."""
        # A start that fails at once says only why.
        slow = asyncio.get_running_loop().call_later(
            5, _logger.info, "Still loading; a first start downloads and exports the models"
        )
        try:
            async with self._loading as self._loaded:
                slow.cancel()
                await self._announce(url)
                await asyncio.Future[None]()
        finally:
            slow.cancel()

    def _require(self) -> Loaded:
        if self._loaded is None:
            raise UnavailableError(f"the {self.name} service is still starting")
        return self._loaded

    async def _call(self, contract: Contract[Any, Any], request: Record) -> object:
        return await self._require().service[contract](request)

    async def _check(self) -> Statuses | str:
        try:
            async with within(_PROBE_SECONDS, "the readiness check"):
                return await self._require().check()
        except VeridicError as error:
            return str(error)
        except Exception:
            _logger.exception("The readiness check failed unexpectedly")
            return f"the {self.name} service does not work; its log has more"

    async def _announce(self, url: str) -> None:
        said = None
        while True:
            try:
                await self.ready()
            except UnavailableError as error:
                if said != (said := str(error)):
                    _logger.warning("Not ready yet: %s", said)
                await asyncio.sleep(1)
            else:
                _logger.info("The %s service is ready at %s", self.name, url, extra={"details": {"url": url}})
                return
