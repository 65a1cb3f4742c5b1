"""Gives a local and a remote stage the same deadline, metric and trace span."""

from opentelemetry import trace
from prometheus_client import Histogram

from veridic_core.contracts import STATUS, ReplyT, RequestT, Service, Stage
from veridic_core.http.deadlines import within

LATENCY_BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120)

_SECONDS = Histogram(
    "veridic_stage_seconds", "Time that the caller waits for a stage.", ["stage"], buckets=LATENCY_BUCKETS
)
_tracer = trace.get_tracer("veridic")


def _watched(name: str, step: str, stage: Stage[RequestT, ReplyT], timeout: float) -> Stage[RequestT, ReplyT]:
    seconds = _SECONDS.labels(step)

    async def call(request: RequestT) -> ReplyT:
        # An exception's message may quote the claim, so it stays out of the trace.
        span = _tracer.start_as_current_span(step, record_exception=False, set_status_on_exception=False)
        with span, seconds.time():
            async with within(timeout, f"the {name} stage"):
                return await stage(request)

    return call


def watch(name: str, service: Service, timeout: float) -> Service:
    async def status(request: RequestT) -> object:
        async with within(timeout, f"the {name} stage"):
            return await service[STATUS](request)

    return {
        contract: status if contract is STATUS else _watched(name, contract.path[1:], stage, timeout)
        for contract, stage in service.items()
    }
