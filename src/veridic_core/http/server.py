"""Runs an app: listens first, loads the service behind it, and drains on a signal."""

import asyncio
import logging
import os
import signal
import socket
from contextlib import suppress
from types import FrameType

import uvicorn
from starlette.types import ASGIApp

from veridic_core.errors import UnavailableError
from veridic_core.http.lifecycle import Lifecycle
from veridic_core.http.logs import start_logging
from veridic_core.http.options import ServerOptions
from veridic_core.http.tracing import exporting_traces

DEFAULT_PORTS = {"gateway": 8000, "retrieval": 8001, "ranker": 8002, "linker": 8003, "verifier": 8004}

_KEEP_ALIVE_SECONDS = 75  # Longer than our client's, and than the 60 s of common load balancers.
_CONNECTION_SECONDS = 60  # Connections are renewed, or a new replica would get no requests.
_logger = logging.getLogger(__name__)


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        both = host == "::" and socket.has_dualstack_ipv6()
        listener = socket.create_server((host, port), family=family, dualstack_ipv6=both)
    except (OSError, TypeError) as error:  # TypeError is for a name that cannot be encoded.
        code = getattr(error, "errno", None) or 0
        cause = os.strerror(code) if code > 0 else "Unknown host"
        raise UnavailableError(f"cannot listen on {host}:{port} ({cause}): change --host or --port") from None
    # Without uvloop nothing else sets this, and each reply's body would wait 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class Server(uvicorn.Server):
    def __init__(self, app: ASGIApp, lifecycle: Lifecycle, options: ServerOptions) -> None:
        config = uvicorn.Config(
            app,
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            reset_contextvars=True,
            proxy_headers=bool(options.trusted_proxies),
            forwarded_allow_ips=[str(network) for network in options.trusted_proxies],
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            limit_connection_max_age=_CONNECTION_SECONDS,
            timeout_lame_duck=options.drain_seconds,
        )
        super().__init__(config)
        self._lifecycle = lifecycle
        self._listener = _listen(
            options.host, DEFAULT_PORTS[lifecycle.name] if options.port is None else options.port
        )
        host = f"[{options.host}]" if ":" in options.host else options.host
        self.url = f"http://{host}:{self._listener.getsockname()[1]}"

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # Nothing has been accepted yet, or the user insists; and a thread that loads cannot be cancelled.
        if self._lifecycle.starting or (self.should_exit and sig == signal.SIGINT):
            os._exit(128 + sig)
        self._lifecycle.draining = self.should_exit = True

    async def serve_until_stopped(self) -> None:
        """Raises whatever stopped the service from loading."""
        holding = asyncio.create_task(self._lifecycle.hold(self.url))
        holding.add_done_callback(self._stop)
        try:
            await self.serve([self._listener])
        finally:
            self._listener.close()
            holding.cancel()
            with suppress(asyncio.CancelledError):
                await holding

    def _stop(self, _: object) -> None:
        self.config.timeout_lame_duck = 0
        self.should_exit = True


def run_server(app: ASGIApp, lifecycle: Lifecycle, options: ServerOptions) -> None:
    server = Server(app, lifecycle, options)
    start_logging(lifecycle.name, options)
    with (
        exporting_traces(lifecycle.name),
        asyncio.Runner(loop_factory=server.config.get_loop_factory()) as runner,
    ):
        runner.run(server.serve_until_stopped())
    _logger.info("Stopped")
