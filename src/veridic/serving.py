"""Puts the gateway, or one stage, behind a server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from veridic.settings import Settings
from veridic.wiring import open_pipeline, open_stage
from veridic_core.contracts import STATUS, ServiceName, StatusRequest
from veridic_core.http.lifecycle import Lifecycle, Loaded, Statuses
from veridic_core.http.routes import stage_app
from veridic_core.http.server import run_server
from veridic_gateway.service import gateway_service


@asynccontextmanager
async def _load_gateway(settings: Settings) -> AsyncIterator[Loaded]:
    async with open_pipeline(settings, need_index=True) as pipeline:
        yield Loaded(gateway_service(pipeline), pipeline.ready)


@asynccontextmanager
async def _load_stage(settings: Settings, name: ServiceName) -> AsyncIterator[Loaded]:
    async with open_stage(settings, name) as service:

        async def check() -> Statuses:
            return {name: await service[STATUS](StatusRequest())}

        yield Loaded(service, check)


def serve_gateway(settings: Settings) -> None:
    from veridic_gateway.app import gateway_app  # Its pages need libraries that a stage's image lacks.

    lifecycle = Lifecycle("gateway", _load_gateway(settings))
    run_server(gateway_app(settings, lifecycle), lifecycle, settings)


def serve_stage(settings: Settings, name: ServiceName) -> None:
    lifecycle = Lifecycle(name, _load_stage(settings, name))
    run_server(stage_app(name, settings, lifecycle), lifecycle, settings)
