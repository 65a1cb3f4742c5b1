"""The checks behind `veridic doctor`. None downloads a model, and each failure comes with its fix."""

import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from importlib import import_module
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from veridic.api.gateways import remote_gateway
from veridic.settings import Settings
from veridic.wiring import Stages
from veridic_core.contracts import LOOKUP, STATUS, Service, ServiceName, Status, StatusRequest
from veridic_core.display.wording import corpus_summary
from veridic_core.errors import UnauthorizedError, VeridicError
from veridic_core.gateway import VERIFY
from veridic_core.pages import Corpus
from veridic_core.verdicts import VerifyRequest
from veridic_gateway.pipeline import Pipeline

TRIAL_CLAIM = "The Eiffel Tower is in Paris."
_REDIS_SECONDS = 2
_MODEL_STAGES = ("ranker", "verifier")


class Finding(NamedTuple):
    subject: str
    state: Literal["ok", "note", "fail"]
    """A note is worth knowing, but Veridic will work."""
    detail: str
    fix: str = ""


async def examine_gateway(url: str) -> AsyncIterator[Finding]:
    try:
        async with remote_gateway(url, retry_for=5)() as gateway:
            verdict = await gateway[VERIFY](VerifyRequest(claim=TRIAL_CLAIM))
    except UnauthorizedError as error:
        yield Finding("gateway", "fail", str(error), "Set VERIDIC_API_KEY to one of the gateway's keys.")
    except VeridicError as error:
        fix = "Check the URL and that `veridic serve` runs there; then run `veridic doctor` beside it."
        yield Finding("gateway", "fail", str(error), fix)
    else:
        yield Finding("gateway", "ok", f"gave a verdict, with the {verdict.pipeline.preset} preset")
        yield _corpus(verdict.corpus)
        for name in ("ranker", "linker", "verifier"):
            yield Finding(name, "ok", getattr(verdict.pipeline, name))


async def examine_installation(settings: Settings) -> AsyncIterator[Finding]:
    yield _folder("data folder", settings.data_dir, "VERIDIC_DATA_DIR")
    yield _folder("cache folder", settings.cache_dir, "VERIDIC_CACHE_DIR")
    if not (settings.ranker_url and settings.verifier_url):
        yield _device(settings)
    if settings.redis_url and not settings.linker_url:
        yield _redis(settings.redis_url)
    async with AsyncExitStack() as stack:
        stages = Stages(settings, stack)
        working: dict[ServiceName, Service] = {}
        for name in get_args(ServiceName):
            async for finding in _stage(settings, stages, name, working):
                yield finding
        if len(working) == len(get_args(ServiceName)):
            yield await _trial(working)


def _folder(subject: str, path: Path, variable: str) -> Finding:
    nearest = next(folder for folder in (path, *path.absolute().parents) if os.access(folder, os.F_OK))
    if nearest.is_dir() and os.access(nearest, os.W_OK):
        return Finding(subject, "ok", str(path))
    state: Literal["note", "fail"] = "note" if nearest == path and path.is_dir() else "fail"
    return Finding(subject, state, f"{path} cannot be written", f"Set {variable} to a folder that can.")


def _device(settings: Settings) -> Finding:
    try:
        from veridic_models.devices import describe_device

        return Finding("device", "ok", describe_device(settings))
    except (VeridicError, ImportError) as error:
        return Finding("device", "fail", str(error), "Set VERIDIC_DEVICE=cpu, or install Veridic again.")


def _redis(url: str) -> Finding:
    from redis import Redis, RedisError

    try:
        with Redis.from_url(
            url, socket_timeout=_REDIS_SECONDS, socket_connect_timeout=_REDIS_SECONDS
        ) as redis:
            redis.ping()
    except (RedisError, OSError, ValueError) as error:
        detail = f"does not answer ({type(error).__name__}), so lead sections are not cached"
        return Finding("redis", "fail", detail, "Start Redis, or correct or unset VERIDIC_REDIS_URL.")
    return Finding("redis", "ok", "answers")


def _corpus(corpus: Corpus) -> Finding:
    if corpus.demo:
        fix = "For a real corpus, run `veridic index FOLDER` or `veridic index fever`."
        return Finding("index", "note", f"only the demo: {corpus_summary(corpus)}", fix)
    if not corpus.pages:
        return Finding("index", "fail", "holds no pages", "Run `veridic index FOLDER`.")
    return Finding("index", "ok", corpus_summary(corpus))


async def _stage(
    settings: Settings, stages: Stages, name: ServiceName, working: dict[ServiceName, Service]
) -> AsyncIterator[Finding]:
    remote = getattr(settings, f"{name}_url") is not None
    try:
        if (
            not remote
            and name in _MODEL_STAGES
            and not import_module(f"veridic_{name}.service").is_fetched(settings)
        ):
            fix = "The first verdict will fetch it. To do so now, run `veridic models fetch`."
            yield Finding(name, "note", "its model has not been downloaded", fix)
            return
        needs = (
            [working.get("retrieval", stages.on_first_use("retrieval"))[LOOKUP]] if name == "linker" else []
        )
        service = await stages.anywhere(name, *needs)
        status: Status = await service[STATUS](StatusRequest())
    except (VeridicError, OSError, ImportError) as error:
        yield Finding(name, "fail", str(error), _fix(name, remote))
        return
    working[name] = service
    yield Finding(name, "ok", f"{status.model}, {'over HTTP' if remote else 'in this process'}")
    if status.corpus:
        yield _corpus(status.corpus)


def _fix(name: ServiceName, remote: bool) -> str:
    if remote:
        return f"Run `veridic serve {name}`, or correct VERIDIC_{name.upper()}_URL and VERIDIC_API_KEY."
    if name == "retrieval":
        return "Correct --index or VERIDIC_INDEX, or build the index with `veridic index`."
    if name == "linker":
        return "Correct VERIDIC_RECOGNISER and VERIDIC_REL_URL, or unset them to use the built-in linker."
    return f"Correct VERIDIC_{name.upper()}_WEIGHTS if it is set, or run `veridic models fetch`."


async def _trial(working: dict[ServiceName, Service]) -> Finding:
    pipeline = Pipeline(
        retrieval=working["retrieval"],
        ranker=working["ranker"],
        linker=working["linker"],
        verifier=working["verifier"],
    )
    try:
        await pipeline.ready()
        verdict = await pipeline.verify(TRIAL_CLAIM)
    except VeridicError as error:
        return Finding("pipeline", "fail", str(error), "Run one release and one preset on every stage.")
    return Finding("pipeline", "ok", f"gave a verdict in {sum(verdict.timings_ms.values()):,.0f} ms")
