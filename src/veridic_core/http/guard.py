"""What every request for work goes through: access, the rate limit, admission and the deadline."""

import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from prometheus_client import Gauge
from starlette.requests import Request

from veridic_core.contracts import STATUS, Contract, ReplyT, RequestT, Stage
from veridic_core.errors import DeadlineExceededError, InvalidInputError, UnauthorizedError
from veridic_core.gateway import CLAIMS_IN_FLIGHT, MAX_BODY_BYTES, VERIFY
from veridic_core.http.access import Access
from veridic_core.http.admission import Capacity, RateLimit
from veridic_core.http.deadlines import TIMEOUT_HEADER, within
from veridic_core.http.options import ServerOptions
from veridic_core.http.problems import SlowBodyError

_GATEWAY_CAPACITY = 64
_STAGE_CAPACITY = 4 * _GATEWAY_CAPACITY
_STAGE_BODY_BYTES = 256_000_000  # Each of a source's sentences travels with its title and context.
_BYTES_PER_PLACE = 500_000

_IN_FLIGHT = Gauge("veridic_in_flight", "Claims accepted and not yet answered.")
_LIMIT = Gauge("veridic_in_flight_limit", "The value of veridic_in_flight at which requests get 429.")


def _asked_timeout(request: Request) -> float | None:
    if (text := request.headers.get(TIMEOUT_HEADER)) is None:
        return None
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < math.inf:
        raise InvalidInputError(f"the {TIMEOUT_HEADER} header should be a number of seconds")
    return seconds


class Guard:
    """A `public` guard stands before the gateway; the other kind before a stage that gateways call."""

    def __init__(self, options: ServerOptions, *, public: bool) -> None:
        self.body_limit = MAX_BODY_BYTES if public else _STAGE_BODY_BYTES
        self._public = public
        self._timeout = options.timeout
        self._access = Access(options)
        self._rate = RateLimit(options.rate_limit)
        self._work = (
            Capacity(options.max_in_flight or _GATEWAY_CAPACITY, options.timeout / 2)
            if public
            else Capacity(options.max_in_flight or _STAGE_CAPACITY)
        )
        # Probes, and forms whose key has not been read yet, neither take places from work nor wait for one.
        self._aside = Capacity(_GATEWAY_CAPACITY)
        _LIMIT.set_function(lambda: self._work.limit)
        _IN_FLIGHT.set_function(lambda: self._work.taken)

    @property
    def needs_key(self) -> bool:
        return self._access.needs_key

    def trusts(self, request: Request) -> bool:
        try:
            self._access.identify(request)
        except UnauthorizedError:
            return False
        return True

    @asynccontextmanager
    async def admit(
        self, request: Request, contract: Contract[Any, Any], key: str | None = None
    ) -> AsyncIterator[None]:
        self._identify(request, key)
        seconds = _asked_timeout(request)
        if seconds is None and not self._public:  # The gateway times each claim, not the whole request.
            seconds = self._timeout
        with (self._aside if contract is STATUS else self._work).take(self._weight(request, contract)):
            async with within(seconds, "the request"):
                yield

    async def read(self, request: Request) -> bytes:
        try:
            async with within(self._timeout, "sending the body"):
                return await request.body()
        except DeadlineExceededError as error:
            raise SlowBodyError(str(error)) from None

    async def read_form(self, request: Request) -> bytes:
        """The body of an HTML form, which cannot send its key in a header."""
        self._access.refuse_other_sites(request)
        with self._aside.take(1 + self._body_places(request, undeclared=self.body_limit)):
            return await self.read(request)

    async def run(
        self,
        request: Request,
        contract: Contract[RequestT, ReplyT],
        stage: Stage[RequestT, ReplyT],
        body: RequestT,
        *,
        key: str | None = None,
    ) -> ReplyT:
        async with self.admit(request, contract, key):
            return await stage(body)

    def _identify(self, request: Request, key: str | None) -> None:
        holder = None
        try:
            holder = self._access.identify(request, key)
        finally:  # Wrong keys count too, which slows guessing.
            if self._public:
                self._rate.count((holder, request.client.host if request.client else None))

    def _weight(self, request: Request, contract: Contract[Any, Any]) -> int:
        if not self._public:
            return 1
        return (1 if contract is VERIFY else CLAIMS_IN_FLIGHT) + self._body_places(request, undeclared=0)

    def _body_places(self, request: Request, undeclared: int) -> int:
        return (
            min(int(request.headers.get("content-length", undeclared)), self.body_limit) // _BYTES_PER_PLACE
        )
