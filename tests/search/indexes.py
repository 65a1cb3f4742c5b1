"""Small corpora, and short ways to ask an index about them."""

from veridic_core.contracts import LOOKUP, SEARCH, LookupRequest, SearchRequest
from veridic_core.pages import Page, Sentence
from veridic_retrieval.corpus import CorpusStream
from veridic_retrieval.service import open_service


def page(title, *texts, **fields):
    sentences = tuple(Sentence(line=line, text=text) for line, text in enumerate(texts))
    return Page(**{"id": title, "title": title, "sentences": sentences} | fields)


def stream(*entries, name="notes", **fields):
    return CorpusStream(name=name, entries=entries, **fields)


async def search(options, claim):
    async with open_service(options) as service:
        return await service[SEARCH](SearchRequest(claim=claim))


async def lookup(options, *names):
    async with open_service(options) as service:
        return (await service[LOOKUP](LookupRequest(names=names))).pages
