"""Exposes a `Service` as an app, with the probes that every service has."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Any, Literal

from fastapi import Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, disable_created_metrics, generate_latest
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import PlainTextResponse

from veridic_core.contracts import CONTRACTS, Contract, ReplyT, RequestT, ServiceName, Stage, Status
from veridic_core.errors import InvalidInputError, UnavailableError
from veridic_core.http.deadlines import TIMEOUT_HEADER
from veridic_core.http.exchange import ExchangeMiddleware, problem_response
from veridic_core.http.guard import Guard
from veridic_core.http.lifecycle import Lifecycle
from veridic_core.http.logs import REQUEST_ID_HEADER
from veridic_core.http.openapi import DescribedApp, Json, error_responses
from veridic_core.http.options import ServerOptions
from veridic_core.http.parsing import parse_json
from veridic_core.pages import Record


class Health(Record):
    status: Literal["ok"]


class Readiness(Record):
    status: Literal["ready"]
    stages: dict[ServiceName, Status] | None = None
    """What each stage runs. Only for a caller who may verify claims."""


@dataclass(frozen=True)
class Manual:
    """What the OpenAPI document says about a route. Examples are by name."""

    name: str
    summary: str
    description: str = ""
    requests: Mapping[str, object] = field(default_factory=dict)
    replies: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Refusal:
    """How a route that follows another protocol answers a malformed body, in place of a 422 problem."""

    status: int
    body: Callable[[str], BaseModel]


def _json(body: BaseModel, status: int = 200) -> Response:
    return Response(body.model_dump_json(), status, media_type="application/json")


def add_stage(
    app: DescribedApp,
    guard: Guard,
    contract: Contract[RequestT, ReplyT],
    stage: Stage[RequestT, ReplyT],
    manual: Manual,
    refusal: Refusal | None = None,
) -> None:
    # The body is read here and not by FastAPI, so that a request is refused before it takes any memory.
    async def answer(request: Request) -> Response:
        async with guard.admit(request, contract):
            try:
                return _json(await stage(parse_json(contract.request, await guard.read(request))))
            except InvalidInputError as error:
                if refusal is None or error.status != InvalidInputError.status:
                    raise
                return _json(refusal.body(str(error)), refusal.status)

    app.add_api_route(
        contract.path,
        answer,
        methods=["POST"],
        operation_id=manual.name,
        summary=manual.summary,
        description=manual.description,
    )
    replies: dict[int | str, Json] = {200: app.json_body(contract.reply, manual.replies)}
    if refusal:
        example = refusal.body("the body should be an object")
        replies[refusal.status] = app.json_body(type(example), {"Malformed": example.model_dump()})
    app.describe_post(contract.path, app.json_body(contract.request, manual.requests), replies)


def _add_probes(app: DescribedApp, guard: Guard, lifecycle: Lifecycle) -> None:
    disable_created_metrics()  # type: ignore[no-untyped-call]
    shared: dict[str, Any] = {"tags": ["probes"]}

    @app.get("/health", operation_id="health", summary="Liveness", **shared)
    async def health() -> Health:
        """Answers whenever the process does, also during start-up and overload."""
        return Health(status="ok")

    @app.get("/ready", operation_id="ready", summary="Readiness", responses=error_responses([503]), **shared)
    async def ready(request: Request) -> Readiness:
        """Answers 200 only while the models are warm and working, and the stages agree."""
        trusted = guard.trusts(request)
        try:
            stages = await lifecycle.ready()
        except UnavailableError:
            if trusted:
                raise
            raise UnavailableError("not ready; the reason is given only with an API key") from None
        return Readiness(status="ready", stages=dict(stages) if trusted else None)

    @app.get(
        "/metrics", operation_id="metrics", summary="Metrics", response_class=PlainTextResponse, **shared
    )
    async def metrics() -> Response:
        """Prometheus text."""
        return Response(generate_latest(), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    for path, probe in (("/health", health), ("/ready", ready)):  # Uptime monitors ask with HEAD.
        app.add_api_route(path, probe, methods=["HEAD"], include_in_schema=False)


async def _routing_problem(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    details = {
        404: "there is no such route; /openapi.json lists them",
        405: f"this route takes {(error.headers or {}).get('Allow')}, not {request.method}",
    }
    return problem_response(error.status_code, details.get(error.status_code, error.detail), error.headers)


def base_app(
    title: str, description: str, options: ServerOptions, guard: Guard, lifecycle: Lifecycle
) -> DescribedApp:
    app = DescribedApp(
        title=title,
        description=description,
        version=version("veridic"),
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        exception_handlers={HTTPException: _routing_problem},
        # FastAPI's own spans and logs hold query strings and exception messages, and so claims.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.add_middleware(ExchangeMiddleware, body_limit=guard.body_limit)
    if options.cors_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=options.cors_origins,
            allow_methods=["GET", "POST"],
            allow_headers=["Authorization", TIMEOUT_HEADER, REQUEST_ID_HEADER, "traceparent", "tracestate"],
            expose_headers=["Retry-After", REQUEST_ID_HEADER],
            allow_private_network=True,
        )
    _add_probes(app, guard, lifecycle)
    return app


def stage_app(name: ServiceName, options: ServerOptions, lifecycle: Lifecycle) -> DescribedApp:
    guard = Guard(options, public=False)
    description = "Called by the gateway. Its routes may change in any release."
    app = base_app(f"Veridic {name}", description, options, guard, lifecycle)
    for contract, stage in lifecycle.service(CONTRACTS[name]).items():
        step = contract.path[1:]
        add_stage(app, guard, contract, stage, Manual(step, step.capitalize()))
    return app
