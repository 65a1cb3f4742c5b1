"""Against a real MediaWiki on loopback: Debian's mediawiki, php-cli and php-sqlite3."""

import os
import socket
import subprocess
import time
from pathlib import Path

import httpx
import pytest

from interfaces.programs import program
from readers.samples import pages_of, saved, texts, wiki_export, wiki_page
from veridic.settings import load_settings
from veridic.wiring import open_pipeline
from veridic_core.contracts import LOOKUP, SEARCH, STATUS, LookupRequest, SearchRequest, StatusRequest
from veridic_retrieval.options import RetrievalOptions
from veridic_retrieval.service import open_service

pytestmark = pytest.mark.full

MEDIAWIKI = Path("/usr/share/mediawiki")
ARTICLES = {
    "Port Ellery": "'''Port Ellery''' is a town on the [[Véra-Lune River]].<ref>A book.</ref>\n"
    "== History ==\n[[File:A.jpg|thumb|The quay.]]\nIts lighthouse was painted crimson in 1871.",
    "Port Ellery (film)": "'''Port Ellery''' is a 1950 film.",
    "Ellery Harbour": "#REDIRECT [[Port Ellery]]",
    "Véra-Lune River": "The '''Véra-Lune''' is a river.\n== Course ==\nIt runs north.",
    "Star Tales: Part IV": "'''Star Tales: Part IV''' is a novel.",
    "Tide mill": "A '''tide mill''' is driven by the sea.",
}


@pytest.fixture(scope="module")
def wiki_url(tmp_path_factory):
    php, folder = program("php"), tmp_path_factory.mktemp("wiki")
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    settings = folder / "LocalSettings.php"
    environment = {**os.environ, "MW_CONFIG_FILE": str(settings)}

    def maintain(script, *arguments):
        subprocess.run([php, MEDIAWIKI / "maintenance" / script, *arguments], env=environment, check=True)

    places = f"--dbpath={folder}", f"--confpath={folder}", f"--server=http://{address}", "--scriptpath="
    maintain("install.php", "--dbtype=sqlite", *places, "--pass=only-for-this-test", "Harbour Wiki", "Admin")
    with settings.open("a") as file:
        file.write("$wgUseInstantCommons = false;\n$wgPingback = false;\n$wgJobRunRate = 0;\n")
    export = wiki_export(*(wiki_page(title, text) for title, text in ARTICLES.items()))
    maintain("importDump.php", saved(folder, "pages.xml", export))
    maintain("initSiteStats.php", "--update")
    command = [php, "-d", "opcache.enable_cli=1", "-q", "-S", address, "-t", MEDIAWIKI]
    with subprocess.Popen(command, env=environment) as server:
        try:
            for _ in range(100):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", int(address.partition(":")[2]))) == 0:
                        break
                time.sleep(0.1)
            yield f"http://{address}"
        finally:
            server.terminate()


@pytest.fixture(scope="module")
async def service(wiki_url):
    async with open_service(RetrievalOptions(index=f"mediawiki+{wiki_url}/api.php")) as opened:
        yield opened


async def hits(service, claim):
    return {hit.page.title: hit for hit in (await service[SEARCH](SearchRequest(claim=claim))).hits}


async def test_a_named_page_comes_whole_with_its_namesakes(service, wiki_url):
    found = await hits(service, "Port Ellery is a desert in Chile.")
    assert list(found)[:2] == ["Port Ellery", "Port Ellery (film)"]
    assert {hit.mention for hit in found.values()} == {"Port Ellery"}
    town = found["Port Ellery"].page
    assert texts(town) == [
        "Port Ellery is a town on the Véra-Lune River.",
        "Its lighthouse was painted crimson in 1871.",
    ]
    assert town.url == f"{wiki_url}/index.php/Port_Ellery"
    assert (await service[STATUS](StatusRequest())).corpus.name == "Harbour Wiki (live)"


@pytest.mark.parametrize(
    ("claim", "title"),
    [
        ("Ellery Harbour has a quay.", "Port Ellery"),
        ("port ellery has a quay", "Port Ellery"),
        ("Somewhere a lighthouse was painted green.", "Port Ellery"),
        ("Ve\u0301ra-Lune River runs south.", "Véra-Lune River"),
        ("Star Tales: Part IV is a poem.", "Star Tales: Part IV"),
        ("A tide mill is driven by wind.", "Tide mill"),
        ('intitle:"x -lighthouse AND crimson* | [[a]] {{b}} #c', "Port Ellery"),
        ("Port Ellery is " + " ".join(f"Ünïcödé{n}" for n in range(150)), "Port Ellery"),
    ],
    ids=range(8),
)
async def test_ordinary_claims_find_their_page(service, claim, title):
    assert title in await hits(service, claim)


@pytest.mark.parametrize("claim", ["Zorblat is a moon.", "?!", "It is.", "Special:Random is Talk:Nothing."])
async def test_a_subject_with_no_page_finds_nothing(service, claim):
    assert await hits(service, claim) == {}


async def test_lookup_gives_leads_by_title_redirect_and_link(service):
    await hits(service, "Port Ellery is a town.")
    reply = await service[LOOKUP](LookupRequest(names=("ellery harbour", "vera lune river", "nobody", "")))
    assert {name: [texts(page) for page in pages] for name, pages in reply.pages.items()} == {
        "ellery harbour": [["Port Ellery is a town on the Véra-Lune River."]],
        "vera lune river": [["The Véra-Lune is a river."]],
    }


async def test_a_claim_is_verified_against_the_wiki(wiki_url):
    async with open_pipeline(load_settings(index=f"mediawiki+{wiki_url}/api.php")) as pipeline:
        verdict = await pipeline.verify("Port Ellery is a town on a river.")
    assert (verdict.label, verdict.evidence[0].page) == ("SUPPORTS", "Port_Ellery")
    assert "Véra-Lune_River" in [entity.page for entity in verdict.entities]


def test_the_wikis_own_export_is_read(wiki_url, tmp_path):
    export = httpx.get(f"{wiki_url}/index.php", params={"title": "Special:Export", "pages": "Tide mill"})
    (page,) = pages_of(saved(tmp_path, "export.xml", export.content))
    assert texts(page) == ["A tide mill is driven by the sea."]
    assert httpx.get(page.url).status_code == 200
