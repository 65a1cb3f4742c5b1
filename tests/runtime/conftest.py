"""A real server around a ranker that a test can hold up, so that load needs no models and no sleeping."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager

import httpx
import pytest

from veridic_core.contracts import RANK, STATUS, Ranked, RankReply, Status
from veridic_core.http.deadlines import seconds_left
from veridic_core.http.lifecycle import Lifecycle, Loaded
from veridic_core.http.logs import request_id
from veridic_core.http.routes import stage_app
from veridic_core.http.server import Server
from veridic_gateway.options import GatewayOptions

WORKING = Status(preset="default", model="held")


class HeldRanker:
    """Answers once `release` is set, and tells of each request that it starts and each that is cancelled."""

    def __init__(self):
        self.load = asyncio.Event()
        self.release = asyncio.Event()
        self.started = asyncio.Queue()
        self.cancelled = asyncio.Event()
        self.failure = None
        self.load.set()
        self.release.set()

    async def rank(self, request):
        self.started.put_nowait({"id": request_id.get(), "seconds_left": seconds_left(), "request": request})
        try:
            await self.release.wait()
        except asyncio.CancelledError:
            self.cancelled.set()
            raise
        ranked = tuple(Ranked(index=index, score=0) for index in range(len(request.passages[:5])))
        return RankReply(ranked=ranked, status=await self.status(None))

    async def status(self, _):
        if self.failure:
            raise self.failure
        return WORKING

    @asynccontextmanager
    async def loading(self):
        async def check():
            return {"ranker": await self.status(None)}

        await self.load.wait()
        yield Loaded({RANK: self.rank, STATUS: self.status}, check)


@pytest.fixture
def ranker():
    return HeldRanker()


@pytest.fixture
async def serve():
    """Serves an app until the test ends, and returns a client for it, with the server as `.server`."""

    async def start(make_app, name, loading, **settings):
        options = GatewayOptions(**{"port": 0, **settings})
        lifecycle = Lifecycle(name, loading)
        server = Server(make_app(options, lifecycle), lifecycle, options)
        running = asyncio.create_task(server.serve_until_stopped())

        async def stop():
            server.should_exit = True
            await running

        stack.push_async_callback(stop)
        client = httpx.AsyncClient(base_url=server.url, trust_env=False, verify=False, timeout=60)
        client.server, client.stop = server, stop
        return await stack.enter_async_context(client)

    async with AsyncExitStack() as stack:
        yield start


@pytest.fixture
def serve_ranker(serve, ranker):
    def start(**settings):
        return serve(lambda *parts: stage_app("ranker", *parts), "ranker", ranker.loading(), **settings)

    yield start
    ranker.release.set()
