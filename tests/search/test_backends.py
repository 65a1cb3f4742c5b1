"""What every backend must do alike."""

import asyncio
import subprocess
import sys
from itertools import product
from string import ascii_lowercase

import pytest

from search.indexes import lookup, page, search, stream
from veridic_core.contracts import SEARCH, STATUS, SearchRequest, StatusRequest
from veridic_core.errors import InvalidInputError, UnavailableError
from veridic_core.pages import Link, Page, Sentence
from veridic_retrieval.corpus import CorpusStream, Redirect
from veridic_retrieval.indexing import describe_index, page_ids, remove_pages, seed_index, write_index
from veridic_retrieval.service import PAGES_PER_NAME, open_service

OSLO, LIMA = page("Oslo", "Oslo is in Norway."), page("Lima", "Lima is in Peru.")


async def test_a_page_comes_back_whole_and_its_lead_alone(options):
    sentences = [
        Sentence(line=3 * at, text=f"Fjord {at} 🙂", links=(Link(mention="a", title="B"),), span=(at, at + 1))
        for at in range(4000)
    ]
    long = Page(id="/é/" * 1000, title="Bjørn", aliases=("Bear",), url="file:///b", sentences=sentences)
    write_index(options, stream(long, page("", "An untitled fjord.", id=""), page("Empty")))
    assert {hit.page.id: hit.page for hit in (await search(options, "fjords")).hits}[long.id] == long
    assert await lookup(options, "bjorn", "bear", "nobody", "", "x" * 50_000) == {
        "bjorn": (long.lead(),),
        "bear": (long.lead(),),
    }
    assert await lookup(options) == {}


async def test_adding_replaces_by_id_and_rebuilding_drops_the_rest(options):
    write_index(options, stream(OSLO, page("Lima", "Old."), name="first", as_of="2017", licence="CC0"))
    before = describe_index(options)
    corpus = write_index(options, stream(page("Lima", "Newer."), LIMA, page("Rome"), name="second"))
    assert (corpus.name, corpus.pages, corpus.as_of, corpus.licence) == ("first + second", 3, "2017", "CC0")
    assert await lookup(options, "lima") == {"lima": (LIMA,)}
    assert describe_index(options).generation != before.generation
    assert write_index(options, stream(LIMA, name="third"), rebuild=True).name == "third"
    assert page_ids(options) == ["Lima"]


async def test_removing_counts_only_the_pages_that_were_there(options):
    write_index(options, stream(OSLO, LIMA, page("Lisbon"), page("Linz")))
    assert remove_pages(options, ["Lima", "Lima", "Paris"]) == 1
    assert page_ids(options, "Li") == ["Linz", "Lisbon"]
    assert await lookup(options, "lima") == {}
    assert write_index(options, stream(OSLO), drop=["Linz", "Lisbon"]).pages == 1
    assert remove_pages(options, ["Oslo"]) == 1
    assert (await search(options, "Oslo is in Norway.")).hits == ()


async def test_redirects_become_aliases_whichever_comes_first(options):
    redirects = Redirect("Christiania", "Oslo"), Redirect("Nowhere", "Atlantis")
    write_index(options, stream(*redirects, OSLO, page("OSLO", "A program."), Redirect("Kristiania", "Oslo")))
    found = await lookup(options, "christiania", "nowhere")
    assert found == {"christiania": (OSLO.model_copy(update={"aliases": ("Christiania", "Kristiania")}),)}
    hit = (await search(options, "Kristiania is cold.")).hits[0]
    assert (hit.page.id, hit.mention) == ("Oslo", "Kristiania")


async def test_a_name_gives_its_exact_title_and_then_the_longest_namesakes(options):
    namesakes = [page(f"Bones ({year} film)", "Word " * (year - 1900)) for year in range(1950, 2000)]
    write_index(options, stream(*namesakes, page("Bones", "Hard.")))
    found = (await lookup(options, "bones", "bones 1999 film"))["bones"]
    assert [lead.id for lead in found[:3]] == ["Bones", "Bones (1999 film)", "Bones (1998 film)"]
    assert len(found) == PAGES_PER_NAME


async def test_any_claim_can_be_searched(options):
    write_index(options, stream(page("Star Wars: Episode IV", "A U.S. film."), page("Beyoncé", "A singer.")))
    many_words = " ".join(map("".join, product(ascii_lowercase, repeat=2)))[:1990]
    claims = {
        'Star Wars: Episode IV AND (x) -film "is" [good]*': "Star Wars: Episode IV",
        "Beyonce\u0301 dances.": "Beyoncé",
        "Beyocne dances.": "Beyoncé",
        "Singers exist.": "Beyoncé",
        f"Beyoncé {many_words}": "Beyoncé",
        "Z" * 2000: None,
        " ".join(map(chr, range(0x4E00, 0x4E00 + 1000))): None,
        "\ufdfa" * 2000: None,
        "???": None,
        "It is.": None,
    }
    async with open_service(options) as service:
        for claim, expected in claims.items():
            hits = (await service[SEARCH](SearchRequest(claim=claim))).hits
            assert (hits[0].page.id if hits else None) == expected


@pytest.mark.parametrize("rebuild", [False, True])
def test_a_failed_write_changes_nothing(options, rebuild):
    def entries():
        yield page("Oslo", "Overwritten. " * 200_000)  # Enough to be sent on before the error.
        raise InvalidInputError("bad line")

    write_index(options, stream(OSLO))
    before = describe_index(options)
    failures = {
        "bad line": CorpusStream(name="bad", entries=entries()),
        "holds no pages": stream(),
        "lone surrogate": stream(page("Bad", "\ud800")),
        "characters long": stream(page("Long", id="x" * 9000)),
    }
    for message, failing in failures.items():
        with pytest.raises(InvalidInputError, match=message):
            write_index(options, failing, rebuild=rebuild)
    assert describe_index(options) == before
    assert asyncio.run(lookup(options, "oslo")) == {"oslo": (OSLO,)}


KILLED_WRITER = """
import os, signal, sys
from veridic_core.pages import Page, Sentence
from veridic_retrieval.corpus import CorpusStream
from veridic_retrieval.indexing import write_index
from veridic_retrieval.options import RetrievalOptions

def entries():
    for at in range(3):
        yield Page(id="Oslo", title="Oslo", sentences=[Sentence(line=0, text="Overwritten. " * 200_000)])
    os.kill(os.getpid(), signal.SIGKILL)

write_index(RetrievalOptions(index=sys.argv[1]), CorpusStream(name="killed", entries=entries()))
"""


def test_a_killed_write_changes_nothing_and_does_not_block_the_next(options):
    write_index(options, stream(OSLO))
    assert subprocess.run([sys.executable, "-c", KILLED_WRITER, options.index], check=False).returncode == -9
    assert asyncio.run(lookup(options, "oslo")) == {"oslo": (OSLO,)}
    assert write_index(options, stream(LIMA)).pages == 2


@pytest.mark.parametrize("exists", [False, True])
def test_one_of_two_writers_is_told_of_the_other(options, exists):
    if exists:
        write_index(options, stream(page("Rome")))

    def entries():
        yield OSLO
        write_index(options, stream(LIMA))

    with pytest.raises(UnavailableError, match="Another process is writing"):
        write_index(options, CorpusStream(name="slow", entries=entries()))
    assert "Oslo" not in page_ids(options)


async def test_no_request_fails_while_the_index_is_rewritten(options):
    def rewrite():
        for version in range(1, 5):
            write_index(options, stream(page("Oslo", str(version))), rebuild=version % 2 == 0)

    async def ask():
        reply = await service[SEARCH](SearchRequest(claim="Oslo"))
        assert seen.setdefault(reply.generation, reply.hits) == reply.hits
        return reply.hits[0].page.sentences[0].text

    seen = {}
    write_index(options, stream(page("Oslo", "0")))
    async with open_service(options) as service:
        assert await ask() == "0"
        writer = asyncio.create_task(asyncio.to_thread(rewrite))
        while not writer.done():
            await asyncio.gather(ask(), ask(), ask())
        await writer
        assert await ask() == "4"


def test_the_first_real_corpus_replaces_the_seed_for_good(options):
    assert seed_index(options).demo
    corpus = write_index(options, stream(OSLO))
    assert (corpus.demo, corpus.pages, corpus.name) == (False, 1, "notes")
    with pytest.raises(InvalidInputError, match="never mixed"):
        write_index(options, stream(LIMA, demo=True))
    remove_pages(options, ["Oslo"])
    assert seed_index(options).pages == 0


async def test_a_missing_index_is_an_error(options):
    async def status():
        async with open_service(options) as service:
            await service[STATUS](StatusRequest())

    with pytest.raises(UnavailableError, match="There is no index"):
        await status()
    for action in (describe_index, lambda options: remove_pages(options, ["Oslo"])):
        with pytest.raises(UnavailableError, match="There is no index"):
            action(options)
