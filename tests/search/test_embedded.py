import asyncio
import json
import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from search.indexes import lookup, page, search, stream
from veridic_core.contracts import SEARCH, SearchRequest
from veridic_core.errors import InvalidInputError, UnavailableError
from veridic_core.text.names import words
from veridic_retrieval import preparation
from veridic_retrieval.backends.embedded import EmbeddedIndex
from veridic_retrieval.backends.fields import spaced_words
from veridic_retrieval.corpus import Unparsed
from veridic_retrieval.indexing import describe_index, write_index
from veridic_retrieval.options import RetrievalOptions
from veridic_retrieval.readers.fever import fever_page
from veridic_retrieval.service import open_service

OSLO = page("Oslo", "Oslo is in Norway.")


@settings(derandomize=True, max_examples=300)
@given(st.text() | st.text("aZ9 _.é\u0301ﬁßİ½–\u00a0\u2028中ø"))
def test_the_fast_spelling_is_the_same_spelling(text):
    assert spaced_words(text).split() == words(text)


async def test_the_starter_corpus_serves_until_a_real_one_is_built(tmp_path):
    options = RetrievalOptions(data_dir=tmp_path / "data", cache_dir=tmp_path / "cache")
    request = SearchRequest(claim="Marie Curie was born in Poland.")
    async with open_service(options) as service:
        reply = await service[SEARCH](request)
        assert (reply.corpus.demo, reply.hits[0].mention) == (True, "Marie Curie")
        assert describe_index(options).corpus.demo
        assert not options.data_dir.exists()

        write_index(options, stream(OSLO))
        reply = await service[SEARCH](request)
        assert (reply.corpus.demo, reply.hits) == (False, ())

        shutil.rmtree(options.data_dir)
        with pytest.raises(UnavailableError, match="There is no index"):
            await service[SEARCH](request)


@pytest.mark.parametrize("target", [".", "thesis.txt"])
def test_other_files_are_never_written_over(tmp_path, target):
    (tmp_path / "thesis.txt").write_text("Years of work.")
    with pytest.raises(InvalidInputError, match="new or empty folder"):
        write_index(RetrievalOptions(index=str(tmp_path / target)), stream(OSLO), rebuild=True)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [
        ("thesis.txt", "Years of work.")
    ]


def test_old_generations_go_and_other_files_stay(embedded):
    folder = Path(embedded.index)
    write_index(embedded, stream(OSLO))
    (folder / "generation-notes").mkdir()
    (folder / f"generation-{'0' * 16}").mkdir()  # As a killed writer leaves it.
    write_index(embedded, stream(OSLO), rebuild=True)
    left = {entry.name for entry in folder.glob("generation-*")}
    assert left == {"generation-notes", f"generation-{describe_index(embedded).generation}"}


@pytest.mark.parametrize(("manifest", "message"), [({"format": 99}, "has format 99"), ([], "damaged")])
def test_an_unreadable_manifest_asks_for_a_rebuild(embedded, manifest, message):
    write_index(embedded, stream(OSLO))
    Path(embedded.index, "veridic-index.json").write_text(json.dumps(manifest))
    with pytest.raises(UnavailableError, match=message):
        write_index(embedded, stream(OSLO))
    assert len(list(Path(embedded.index).glob("generation-*"))) == 1
    write_index(embedded, stream(OSLO), rebuild=True)
    assert asyncio.run(lookup(embedded, "oslo")) == {"oslo": (OSLO,)}


@pytest.mark.parametrize("pattern", ["*.store", "*.term", "meta.json"])
def test_a_truncated_file_asks_for_a_rebuild(embedded, pattern):
    write_index(embedded, stream(OSLO))
    for file in Path(embedded.index).rglob(pattern):
        os.truncate(file, 10)
    with pytest.raises(UnavailableError, match="--rebuild"):
        asyncio.run(search(embedded, "Oslo"))
    with pytest.raises(UnavailableError, match="Cannot write"):
        write_index(embedded, stream(OSLO))


def test_another_user_can_open_a_read_only_folder():
    with tempfile.TemporaryDirectory() as name:  # The parents of `tmp_path` are closed to other users.
        write_index(RetrievalOptions(index=name), stream(OSLO))
        (folder := Path(name)).chmod(0o555)
        for entry in folder.rglob("*"):
            entry.chmod(entry.stat().st_mode & 0o555)
        root = os.geteuid() == 0
        if root:  # Permissions do not bind root.
            os.seteuid(65534)
        try:
            assert EmbeddedIndex(folder).read(lambda snapshot: snapshot.ids("")) == ["Oslo"]
        finally:
            if root:
                os.seteuid(0)


@pytest.mark.parametrize("index", ["http://user:hunter2@127.0.0.1:9200/pages", " ", "wikipedia"])
def test_what_is_not_a_folder_is_not_made_one(index, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InvalidInputError) as refusal:
        write_index(RetrievalOptions(index=index), stream(OSLO))
    assert "hunter2" not in str(refusal.value)
    assert not list(tmp_path.iterdir())


async def test_pages_parsed_in_other_processes_keep_their_order(embedded, monkeypatch):
    monkeypatch.setattr(preparation, "IN_PROCESS_PAGES", 0)
    versions = [Unparsed(fever_page, (f"P{at % 100}", f"0\tVersion {at} .")) for at in range(6000)]
    corpus = write_index(
        embedded, stream(OSLO, *versions, Unparsed(fever_page, ("Blank", "0\t")), page("P0"))
    )
    found = await lookup(embedded, "p0", "p1")
    assert (corpus.pages, found["p0"][0].sentences, found["p1"][0].sentences[0].text) == (
        101,
        (),
        "Version 5901.",
    )

    with pytest.raises(InvalidInputError, match="characters long"):
        write_index(embedded, stream(Unparsed(fever_page, ("x" * 9000, "0\tText ."))))
