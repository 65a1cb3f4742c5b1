"""Turns a URL into a `Service`, with the deadline and the errors that a local one has."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from functools import cache, partial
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

Connection = httpx.AsyncHTTPTransport | httpx.AsyncClient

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
    """Keeps a stack of single connections. httpx's own pool looks at every connection for every
    waiting request, which costs milliseconds a hop under load.
    """

    def __init__(self, url: str, name: str, api_key: str | None, internal: bool) -> None:
        address = _address(url, name)
        if api_key and not (api_key.isascii() and api_key.isprintable()):
            raise InvalidInputError("the API key must be printable ASCII")
        self._url_of = cache(lambda path: httpx.URL(str(address).rstrip("/") + path))
        self._name = f"the {name} at {address.scheme}://{address.netloc.decode()}"
        self._internal = internal
        self._proxied = not (internal or _is_loopback(address.host))
        self._tls = httpx.create_ssl_context()
        self._headers = {"Content-Type": "application/json", "User-Agent": "veridic"}
        if api_key:
            self._headers["Authorization"] = f"Bearer {api_key.strip()}"
        self._idle: list[Connection] = []

    async def call(self, contract: Contract[RequestT, ReplyT], request: RequestT) -> ReplyT:
        post = self._request(contract.path, request.model_dump_json(exclude_defaults=True).encode())
        try:
            try:
                response = await self._send(self._idle.pop() if self._idle else self._connect(), post)
            except _CLOSED_BY_PEER:  # A replica that stops closes its connections. No stage writes anything.
                response = await self._send(self._connect(), post)
        except httpx.ReadTimeout:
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

    def _connect(self) -> Connection:
        if self._internal:  # A client's cookies, redirects and proxies are a fifth of a hop's cost.
            return httpx.AsyncHTTPTransport(verify=self._tls, limits=_ONE_CONNECTION)
        return httpx.AsyncClient(verify=self._tls, limits=_ONE_CONNECTION, trust_env=self._proxied)

    def _request(self, path: str, body: bytes) -> httpx.Request:
        headers = dict(self._headers)
        timeout: dict[str, float] = {"connect": _CONNECT_SECONDS}
        if (seconds := seconds_left()) is not None:
            headers[TIMEOUT_HEADER] = f"{seconds:.3f}"
            timeout["read"] = seconds + 0.1  # The deadline cancels the call; this is in case that is lost.
        if known_id := request_id.get():
            headers[REQUEST_ID_HEADER] = known_id
        propagate.inject(headers)
        return httpx.Request(
            "POST", self._url_of(path), content=body, headers=headers, extensions={"timeout": timeout}
        )

    async def _send(self, connection: Connection, request: httpx.Request) -> httpx.Response:
        send = (
            connection.send if isinstance(connection, httpx.AsyncClient) else connection.handle_async_request
        )
        try:
            response = await send(request)
            await response.aread()
        except BaseException:
            await asyncio.shield(connection.aclose())  # Closing is what tells the other side to stop working.
            raise
        self._idle.append(connection)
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
