"""The linker: finds the entities in a claim and its evidence, and returns their lead sections."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager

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
from veridic_core.pages import Page
from veridic_linker.entities import hyperlinks, link_entities, recognise
from veridic_linker.lexicon import ordinary_words
from veridic_linker.options import LinkerOptions
from veridic_linker.sources import find_sources


@asynccontextmanager
async def open_service(
    options: LinkerOptions, lookup: Stage[LookupRequest, LookupReply]
) -> AsyncIterator[Service]:
    ordinary_words()
    running = Status(preset=options.preset, model="builtin")

    async def link(request: LinkRequest) -> LinkReply:
        mentions = recognise(request)
        for found, passage in zip(mentions[1:], request.evidence, strict=True):
            found.extend(hyperlinks(passage))
        names = {mention.key for found in mentions for mention in found} - {""}
        leads: Mapping[str, Sequence[Page]] = {}
        if request.pages is not None:
            leads = await asyncio.to_thread(find_sources, request.pages, names)
        elif names:
            leads = (await lookup(LookupRequest(names=tuple(sorted(names))))).pages
        return LinkReply(entities=link_entities(request, mentions, leads), status=running)

    async def status(_: StatusRequest) -> Status:
        return running

    yield {LINK: link, STATUS: status}
