"""One request's way through the linker: mentions, then their leads, then entities."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from veridic_core.contracts import LinkedEntity, LinkRequest
from veridic_core.pages import Page
from veridic_linker.entities import link_entities, names_to_look_up
from veridic_linker.leads import CachedLeads
from veridic_linker.recognition import Mentions, hyperlinks, sentences
from veridic_linker.sources import find_sources


class TitleChooser(Protocol):
    """Another linker, which gives mentions their titles."""

    async def choose_titles(self, texts: Sequence[str], mentions: Mentions) -> Mentions: ...

    async def check(self) -> None:
        """Raises `UnavailableError` unless it works."""


@dataclass(frozen=True)
class Linker:
    recognise: Callable[[LinkRequest], Awaitable[Mentions]]
    leads: CachedLeads
    rel: TitleChooser | None

    async def link(self, request: LinkRequest) -> tuple[LinkedEntity, ...]:
        mentions = await self.recognise(request)
        # REL knows only Wikipedia, so it has no say over a request's own sources.
        if self.rel and request.pages is None:
            mentions = await self.rel.choose_titles(sentences(request), mentions)
        for found, passage in zip(mentions[1:], request.evidence, strict=True):
            found.extend(hyperlinks(passage))
        names = names_to_look_up(request, mentions)
        leads: Mapping[str, Sequence[Page]]
        if request.pages is None:
            leads = await self.leads.find(request.generation, names)
        else:
            leads = await asyncio.to_thread(find_sources, request.pages, names)
        return link_entities(request, mentions, leads)
