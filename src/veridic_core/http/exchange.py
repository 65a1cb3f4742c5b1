"""ASGI middleware around each request: its id, body limit, cancellation, errors, log line and metrics."""

import asyncio
import logging
import math
import re
import time
import uuid
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext

from opentelemetry import propagate, trace
from prometheus_client import Counter, Histogram
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from veridic_core.errors import OverloadedError, TooLargeError, VeridicError
from veridic_core.http.logs import REQUEST_ID_HEADER, request_id
from veridic_core.http.problems import PROBLEM_TYPE, Problem
from veridic_core.http.stages import LATENCY_BUCKETS

CLIENT_LEFT = 499
"""nginx's status for a request that was abandoned. It is counted and logged, but never sent."""

_PROBES = frozenset({"/health", "/ready", "/metrics", "/status"})
_USABLE_ID = re.compile(r"[A-Za-z0-9_.:=-]{1,128}")
_REQUESTS = Counter("veridic_requests", "Requests that have ended.", ["route", "status"])
_SECONDS = Histogram("veridic_request_seconds", "Time to answer.", ["route"], buckets=LATENCY_BUCKETS)
_logger = logging.getLogger(__name__)
_tracer = trace.get_tracer("veridic")


def problem_response(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    problem = Problem.of(status, detail, request_id.get())
    return Response(problem.model_dump_json(), status, headers, PROBLEM_TYPE)


def _error_response(error: VeridicError) -> Response:
    headers = {"WWW-Authenticate": "Bearer"} if error.status == 401 else {}
    if isinstance(error, OverloadedError):
        headers["Retry-After"] = str(math.ceil(error.retry_after))
    return problem_response(error.status, str(error).encode(errors="replace").decode(), headers)


class _Exchange:
    """One request and its reply."""

    def __init__(self, scope: Scope, receive: Receive, send: Send, body_limit: int) -> None:
        self.headers = Headers(scope=scope)
        given = self.headers.get(REQUEST_ID_HEADER, "")
        self.id = given if _USABLE_ID.fullmatch(given) else uuid.uuid4().hex
        self.status = CLIENT_LEFT
        self.outage: str | None = None
        self._scope, self._receive, self._send = scope, receive, send
        self._body_limit = body_limit
        self._body_size = 0
        self._until_abandoned = asyncio.timeout(None)
        self._watcher: asyncio.Task[None] | None = None

    async def answer(self, app: ASGIApp) -> None:
        try:
            async with self._until_abandoned:
                await app(self._scope, self._receive_limited, self._send_marked)
        except VeridicError as error:
            self.outage = str(error) if error.status >= 500 else None  # A 4xx may quote the request.
            await self._fail(error)
        except Exception as error:
            if not (isinstance(error, ClientDisconnect) or self._until_abandoned.expired()):
                _logger.exception("A request failed unexpectedly")
                await self._fail(VeridicError("an internal error; the log has more under this request's id"))
        finally:
            self._stop_watching()

    async def _fail(self, error: VeridicError) -> None:
        if self.status == CLIENT_LEFT:
            await _error_response(error)(self._scope, self._receive, self._send_marked)

    async def _receive_limited(self) -> Message:
        self._check_size(int(self.headers.get("content-length", 0)))
        message = await self._receive()
        if message["type"] == "http.request":
            self._body_size += len(message.get("body", b""))
            self._check_size(self._body_size)
            if not message.get("more_body") and self._scope["method"] == "POST":
                self._watcher = asyncio.create_task(self._cancel_when_abandoned())
        return message

    def _check_size(self, size: int) -> None:
        if size > self._body_limit:
            raise TooLargeError(f"the body is larger than the limit of {self._body_limit:,} bytes")

    async def _cancel_when_abandoned(self) -> None:
        await self._receive()  # After the body, the only message left is the disconnect.
        self._until_abandoned.reschedule(0)

    def _stop_watching(self) -> None:
        if self._watcher:
            self._watcher.cancel()

    async def _send_marked(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self._stop_watching()
            self.status = message["status"]
            message["headers"] = [*message["headers"], (b"x-request-id", self.id.encode())]
        await self._send(message)


def _span(scope: Scope, headers: Headers) -> AbstractContextManager[trace.Span]:
    if scope["path"] in _PROBES:
        return nullcontext(trace.INVALID_SPAN)
    return _tracer.start_as_current_span("request", propagate.extract(headers), trace.SpanKind.SERVER)


class ExchangeMiddleware:
    def __init__(self, app: ASGIApp, body_limit: int) -> None:
        self._app = app
        self._body_limit = body_limit

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()
        exchange = _Exchange(scope, receive, send, self._body_limit)
        request_id.set(exchange.id)
        with _span(scope, exchange.headers) as span:
            await exchange.answer(self._app)
            # The route's own path, never the one asked for: that may hold anything, in any number.
            route = getattr(scope.get("route"), "path", "other")
            span.update_name(f"{scope['method']} {route}")
            span.set_attributes(
                {"http.route": route, "http.response.status_code": exchange.status, "request.id": exchange.id}
            )
            if exchange.status >= 500:
                span.set_status(trace.StatusCode.ERROR)
        seconds = time.perf_counter() - started
        _REQUESTS.labels(route, exchange.status).inc()
        if exchange.status != OverloadedError.status:  # Instant refusals would make an overload look fast.
            _SECONDS.labels(route).observe(seconds)
        level = (
            logging.DEBUG if route in _PROBES else logging.WARNING if exchange.status >= 500 else logging.INFO
        )
        details = {"status": exchange.status, "ms": round(seconds * 1000, 1), "error": exchange.outage}
        _logger.log(level, "%s %s", scope["method"], route, extra={"details": {"route": route, **details}})
