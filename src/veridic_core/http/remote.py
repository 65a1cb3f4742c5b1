"""Turns a URL into a `Service`, with the deadline and the errors that a local one has."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from functools import partial
from ipaddress import ip_address
from typing import Any

import httpx
from opentelemetry import propagate
from pydantic import ValidationError

from veridic_core.contracts import Contract, ReplyT, RequestT, Service
from veridic_core.errors import (
    DeadlineExceededError,
    InvalidInputError,
    OverloadedError,
    UnauthorizedError,
    UnavailableError,
    VeridicError,
)
from veridic_core.http.deadlines import TIMEOUT_HEADER, seconds_left
from veridic_core.http.logs import REQUEST_ID_HEADER, request_id
from veridic_core.http.problems import KINDS, Problem

# Well under the server's keep-alive, so that this side retires an idle connection first.
_ONE_CONNECTION = httpx.Limits(max_connections=1, keepalive_expiry=30)
_CONNECT_SECONDS = 5
_CLOSED_BY_PEER = (httpx.RemoteProtocolError, httpx.ReadError, httpx.WriteError)


def _address(url: str, name: str) -> httpx.URL:
    try:
        address = httpx.URL(url)
    except httpx.InvalidURL:
        address = httpx.URL()
    if address.scheme not in ("http", "https") or not address.host or (address.port or 0) > 65535:
        raise InvalidInputError(f"the URL of the {name} must look like http://HOST:PORT")
    return address


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class _Remote:
    """Keeps a stack of one-connection clients. httpx's own pool looks at every connection for every
    waiting request, which costs milliseconds a hop under load.
    """

    def __init__(self, url: str, name: str, api_key: str | None, internal: bool) -> None:
        address = _address(url, name)
        if api_key and not (api_key.isascii() and api_key.isprintable()):
            raise InvalidInputError("the API key must be printable ASCII")
        self._url = str(address).rstrip("/")
        self._name = f"the {name} at {address.scheme}://{address.netloc.decode()}"
        self._internal = internal
        self._idle: list[httpx.AsyncClient] = []
        self._connect = partial(
            httpx.AsyncClient,
            headers={"Authorization": f"Bearer {api_key.strip()}"} if api_key else {},
            verify=httpx.create_ssl_context(),
            limits=_ONE_CONNECTION,
            trust_env=not (internal or _is_loopback(address.host)),
        )

    async def call(self, contract: Contract[RequestT, ReplyT], request: RequestT) -> ReplyT:
        body = request.model_dump_json(exclude_defaults=True).encode()
        try:
            try:
                response = await self._post(
                    self._idle.pop() if self._idle else self._connect(), contract, body
                )
            except _CLOSED_BY_PEER:  # A replica that stops closes its connections. No stage writes anything.
                response = await self._post(self._connect(), contract, body)
        except (httpx.ReadTimeout, httpx.WriteTimeout):
            raise DeadlineExceededError(f"{self._name} did not answer before the deadline") from None
        except httpx.RequestError as error:
            raise UnavailableError(f"cannot reach {self._name} ({type(error).__name__})") from None
        if response.status_code != httpx.codes.OK:
            raise self._failure(response)
        try:
            return contract.reply.model_validate_json(response.content)
        except ValidationError:
            raise UnavailableError(f"{self._name} sent a reply that this version cannot read") from None

    async def close(self) -> None:
        while self._idle:
            await self._idle.pop().aclose()

    async def _post(
        self, client: httpx.AsyncClient, contract: Contract[Any, Any], body: bytes
    ) -> httpx.Response:
        headers = {"Content-Type": "application/json"}
        if (seconds := seconds_left()) is not None:
            headers[TIMEOUT_HEADER] = f"{seconds:.3f}"
        if known_id := request_id.get():
            headers[REQUEST_ID_HEADER] = known_id
        propagate.inject(headers)
        # The deadline cancels this call. This second timer is for a cancellation that httpx loses.
        timeout = httpx.Timeout(None if seconds is None else seconds + 0.1, connect=_CONNECT_SECONDS)
        try:
            response = await client.post(
                self._url + contract.path, content=body, headers=headers, timeout=timeout
            )
        except BaseException:
            await asyncio.shield(client.aclose())  # Closing is what tells the other side to stop working.
            raise
        self._idle.append(client)
        return response

    def _failure(self, response: httpx.Response) -> VeridicError:
        status = response.status_code
        try:
            detail = Problem.model_validate_json(response.content).detail
        except ValidationError:
            detail = f"{self._name} answered {status} {response.reason_phrase}"
        kind = KINDS.get(status)
        if kind is OverloadedError:
            wait = response.headers.get("Retry-After", "")
            return OverloadedError(detail, float(wait) if wait.isdecimal() else 1)
        # A stage that refuses the gateway is set up wrongly, which the gateway's caller cannot mend.
        if kind is None or (self._internal and issubclass(kind, InvalidInputError | UnauthorizedError)):
            return UnavailableError(f"{self._name} refused the request with {status}: {detail}")
        return kind(detail)


@asynccontextmanager
async def open_remote(
    url: str,
    name: str,
    contracts: Iterable[Contract[Any, Any]],
    *,
    api_key: str | None = None,
    internal: bool = True,
) -> AsyncIterator[Service]:
    """Connects on first use. An `internal` hop ignores proxy variables, and its 4xx are outages."""
    remote = _Remote(url, name, api_key, internal)
    try:
        yield {contract: partial(remote.call, contract) for contract in contracts}
    finally:
        await remote.close()
