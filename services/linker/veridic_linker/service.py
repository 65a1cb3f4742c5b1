"""The linker: finds the entities in a claim and its evidence, and returns their lead sections."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, closing
from pathlib import Path

from veridic_core.contracts import (
    LINK,
    STATUS,
    LinkReply,
    LinkRequest,
    LookupReply,
    LookupRequest,
    Service,
    Stage,
    Status,
    StatusRequest,
)
from veridic_core.worker import Worker
from veridic_linker.flair_tagger import FlairTagger
from veridic_linker.leads import CachedLeads, LeadCache
from veridic_linker.lexicon import ordinary_words
from veridic_linker.linker import Linker, TitleChooser
from veridic_linker.memory_cache import MemoryCache
from veridic_linker.options import LinkerOptions
from veridic_linker.recognition import Mentions, recognise, sentences


@asynccontextmanager
async def open_service(
    options: LinkerOptions, lookup: Stage[LookupRequest, LookupReply]
) -> AsyncIterator[Service]:
    async with AsyncExitStack() as stack:
        linker = Linker(
            recognise=await _open_recogniser(options, stack),
            leads=CachedLeads(lookup, await _open_cache(options, stack)),
            rel=await _open_rel(options, stack),
        )
        running = Status(preset=options.preset, model=_name(options))

        async def link(request: LinkRequest) -> LinkReply:
            return LinkReply(entities=await linker.link(request), status=running)

        async def status(_: StatusRequest) -> Status:
            if linker.rel:
                await linker.rel.check()
            return running

        yield {LINK: link, STATUS: status}


def _name(options: LinkerOptions) -> str:
    recogniser = f"Flair {Path(options.flair_model).name}" if options.recogniser == "flair" else "builtin"
    return f"{recogniser} + REL" if options.rel_url else recogniser


async def _open_recogniser(
    options: LinkerOptions, stack: AsyncExitStack
) -> Callable[[LinkRequest], Awaitable[Mentions]]:
    ordinary_words()
    if options.recogniser == "builtin":
        return _recognise
    tagger = await asyncio.to_thread(FlairTagger, options.flair_model)
    worker = Worker[LinkRequest, Mentions](
        "flair", lambda requests: [tagger.find_mentions(sentences(request)) for request in requests]
    )
    return stack.enter_context(closing(worker))


async def _recognise(request: LinkRequest) -> Mentions:
    return recognise(request)


async def _open_cache(options: LinkerOptions, stack: AsyncExitStack) -> LeadCache:
    seconds = options.lead_cache_seconds
    if options.redis_url is None:
        return MemoryCache(megabytes=options.lead_cache_megabytes, seconds=seconds)
    from veridic_linker.redis_cache import open_redis_cache

    cache = open_redis_cache(options.redis_url, seconds=seconds, patience=options.redis_timeout)
    return await stack.enter_async_context(cache)


async def _open_rel(options: LinkerOptions, stack: AsyncExitStack) -> TitleChooser | None:
    if options.rel_url is None:
        return None
    from veridic_linker.rel import Rel

    return await stack.enter_async_context(aclosing(Rel(str(options.rel_url))))
