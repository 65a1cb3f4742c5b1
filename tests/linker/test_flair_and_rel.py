"""The real Flair library and a real REL server, on toy models."""

import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import httpx
import pytest

from interfaces.programs import program
from linker.encyclopedia import link, page, titles
from loadtests.processes import Process, ServiceProcess, free_port
from veridic_core.contracts import CONTRACTS, STATUS, StatusRequest
from veridic_core.errors import UnavailableError
from veridic_core.http.remote import open_remote
from veridic_linker.options import LinkerOptions
from veridic_linker.service import open_service

FLAIR_PYTHON = os.environ.get("VERIDIC_TEST_FLAIR_PYTHON", "VERIDIC_TEST_FLAIR_PYTHON")
"""The interpreter of an environment with Flair, REL and the linker."""


@contextmanager
def answering(command, url, log, variables=None):
    with Process(command, log, variables) as server:
        for _ in range(3000):
            assert server.child.poll() is None, log.read_text()
            with suppress(httpx.TransportError):
                if httpx.get(url, trust_env=False).is_success:
                    break
            time.sleep(0.2)
        yield server


@pytest.fixture(scope="module")
def toys(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toys")
    subprocess.run([program(FLAIR_PYTHON), Path(__file__).with_name("toy_models.py"), folder], check=True)
    return folder


@pytest.fixture(scope="module")
def rel_url(toys):
    port = free_port()
    models = ["--ed-model", str(toys / "ed"), "--ner-model", str(toys / "tagger.pt")]
    command = [FLAIR_PYTHON, "-m", "REL.server", str(toys), "wiki", *models]
    url = f"http://127.0.0.1:{port}"
    with answering([*command, "--bind", "127.0.0.1", "--port", str(port)], url, toys / "rel.log"):
        yield url


@pytest.fixture
async def with_rel(rel_url, encyclopedia_lookup):
    async with open_service(LinkerOptions(rel_url=rel_url), encyclopedia_lookup) as service:
        yield service


@pytest.mark.full
async def test_rels_titles_become_the_corpus_ids(with_rel):
    # REL does not know Jordan, and the corpus has no Atlantis.
    entities = await link(with_rel, "Jordan is near Paris.", "They saw Atlantis, Beyoncé and the Big Apple.")
    assert [(e.mention, e.lead.id, e.in_claim, e.in_evidence) for e in entities] == [
        ("Paris", "Paris_-LRB-film-RRB-", True, ()),
        ("Beyoncé", "Beyoncé", False, (0,)),
        ("Big Apple", "New_York_City", False, (0,)),
    ]
    assert (await with_rel[STATUS](StatusRequest())).model == "builtin + REL"


@pytest.mark.full
async def test_an_escaped_ampersand_shifts_no_span(with_rel):
    assert await titles(with_rel, "Salt &amp; pepper 😀 &amp;amp; more came to France.") == ["France"]


@pytest.mark.full
async def test_rel_may_know_no_mention_or_get_none(with_rel):
    assert await titles(with_rel, "They saw Jordan.") == []
    assert await titles(with_rel, "That is so.") == []


@pytest.mark.full
async def test_rels_errors_are_errors_though_they_come_as_200(with_rel, toys):
    path = toys / "wiki" / "generated" / "entity_word_embedding.db"
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute("alter table wiki rename to lost")
        try:
            with pytest.raises(UnavailableError, match="answered with an error"):
                await link(with_rel, "They saw Jordan in Narnia.")
        finally:
            database.execute("alter table lost rename to wiki")


@pytest.mark.full
async def test_flair_and_rel_in_a_linker_service(toys, rel_url, encyclopedia_index):
    with ServiceProcess("retrieval", toys, {"VERIDIC_INDEX": str(encyclopedia_index)}) as retrieval:
        variables = {
            "VERIDIC_RECOGNISER": "flair",
            "VERIDIC_FLAIR_MODEL": str(toys / "tagger.pt"),
            "VERIDIC_REL_URL": rel_url,
            "VERIDIC_RETRIEVAL_URL": retrieval.url,
        }
        port = free_port()
        url = f"http://127.0.0.1:{port}"
        command = [
            FLAIR_PYTHON,
            "-m",
            "veridic",
            "serve",
            "linker",
            "--host",
            "127.0.0.1",
            "--port",
            str(port),
        ]
        with answering(command, f"{url}/ready", toys / "linker.log", variables):
            retrieval.wait_until_ready()
            async with open_remote(url, "linker", CONTRACTS["linker"]) as linker:
                assert (await linker[STATUS](StatusRequest())).model == "Flair tagger.pt + REL"
                found = await titles(linker, "It is near Paris.", " ", "\u200b Beyoncé is near  Big Apple.")
                assert found == ["Paris (film)", "Beyoncé", "New York City"]
                own = (page("It", "It is a word."), page("Jordan", "Jordan is a colleague."))
                assert await titles(linker, "It is near Jordan.", pages=own) == ["Jordan"]


async def test_a_dead_rel_is_an_outage_but_sources_do_not_need_it(encyclopedia_lookup):
    options = LinkerOptions(rel_url=f"http://127.0.0.1:{free_port()}")
    async with open_service(options, encyclopedia_lookup) as linker:
        for call in (linker[STATUS](StatusRequest()), link(linker, "Paris is big.")):
            with pytest.raises(UnavailableError, match="VERIDIC_REL_URL"):
                await call
        assert await titles(linker, "Paris is big.", pages=(page("Paris", "Paris is ours."),)) == ["Paris"]


async def test_a_missing_flair_is_explained(encyclopedia_lookup, monkeypatch):
    monkeypatch.setitem(sys.modules, "flair", None)
    with pytest.raises(UnavailableError, match="flair dependency group"):
        async with open_service(LinkerOptions(recogniser="flair"), encyclopedia_lookup):
            pass
