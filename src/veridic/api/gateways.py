"""The two kinds of gateway. Settings and wiring load here and no sooner, to keep `import veridic` quick."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Annotated

from pydantic import Field

from veridic.api.jobs import patiently
from veridic.api.session import Opener
from veridic_core.contracts import Service
from veridic_core.http.parsing import parse
from veridic_core.verdicts import Request

RETRY_SECONDS = 60


class _Connection(Request):
    url: str
    api_key: str | None
    timeout: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None
    retry_for: Annotated[float, Field(ge=0)]


def local_gateway(index: str | os.PathLike[str] | None, **overrides: object) -> Opener:
    """An index that is named here opens at once. Any other opens on the first claim without sources."""
    from veridic.settings import load_settings
    from veridic.wiring import open_gateway

    settings = load_settings(index=os.fspath(index) if isinstance(index, os.PathLike) else index, **overrides)
    return partial(open_gateway, settings, need_index=index is not None)


def remote_gateway(
    url: str, api_key: str | None = None, timeout: float | None = None, retry_for: float = RETRY_SECONDS
) -> Opener:
    from veridic.settings import load_settings
    from veridic.wiring import open_remote_gateway

    given = parse(_Connection, {"url": url, "api_key": api_key, "timeout": timeout, "retry_for": retry_for})
    key = load_settings().own_key if given.api_key is None else given.api_key

    @asynccontextmanager
    async def opener() -> AsyncIterator[Service]:
        async with open_remote_gateway(given.url, key, given.timeout) as gateway:
            yield {
                contract: partial(patiently, stage, given.retry_for) for contract, stage in gateway.items()
            }

    return opener
