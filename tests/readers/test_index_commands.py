import io
import json
import zipfile

import pytest
from typer.testing import CliRunner

from readers.samples import json_lines, pdf, saved
from veridic.cli.main import build_app
from veridic_retrieval.indexing import page_ids
from veridic_retrieval.options import RetrievalOptions


@pytest.fixture
def veridic(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("VERIDIC_INDEX", str(tmp_path / "index"))
    monkeypatch.setenv("VERIDIC_CACHE_DIR", str(tmp_path / "cache"))

    def run(*arguments, status=0):
        result = CliRunner().invoke(build_app(["index", "remove", "describe"]), arguments)
        assert result.exit_code == status, result.output
        return result

    run.ids = lambda: sorted(
        id.removeprefix(f"{tmp_path}/") for id in page_ids(RetrievalOptions(index=str(tmp_path / "index")))
    )
    return run


def test_indexing_again_replaces_what_changed(veridic, tmp_path):
    for name in ("kept.md", "emptied.md", "deleted.md"):
        saved(tmp_path, f"docs/{name}", "It turns.")
    saved(tmp_path, "docs/rows.csv", "text\nOne.\nTwo.\n")
    assert "Indexed 5 pages" in veridic("index", "docs").stdout

    saved(tmp_path, "docs/emptied.md", "")
    saved(tmp_path, "docs/rows.csv", "text\nTwo.\n")
    (tmp_path / "docs/deleted.md").unlink()
    assert "--prune" in veridic("index", "docs").stderr
    assert veridic.ids() == ["docs/deleted.md", "docs/kept.md", "docs/rows.csv#1"]
    veridic("index", "docs", "--prune")
    assert veridic.ids() == ["docs/kept.md", "docs/rows.csv#1"]
    veridic("index", "docs/kept.md", "--rebuild")
    assert veridic.ids() == ["docs/kept.md"]


def test_a_bad_document_leaves_the_index_as_it_was(veridic, tmp_path):
    saved(tmp_path, "docs/b.pdf", pdf(["It turns."]))
    veridic("index", "docs")
    before = veridic("describe", "--json").stdout
    saved(tmp_path, "docs/a.txt", "It is new.")
    saved(tmp_path, "docs/b.pdf", pdf([None]))
    assert "b.pdf has no text" in veridic("index", "docs", "--rebuild", status=2).stderr
    assert veridic("describe", "--json").stdout == before

    report = json.loads(veridic("index", "docs", "--skip-bad", "--prune", "--json").stdout)
    assert (report["indexed"], len(report["skipped"])) == (1, 1)
    assert veridic.ids() == ["docs/a.txt", "docs/b.pdf"]


def test_removing_by_id_file_and_folder(veridic, tmp_path):
    for name in ("a/1.txt", "a/2.txt", "ab/3.txt", "ab/4.txt"):
        saved(tmp_path, name, "It turns.")
    for name, ids in {"x.jsonl": ["p", "q"], "y.jsonl": ["r", "rs"]}.items():
        saved(tmp_path, name, json_lines(*({"id": id, "text": "It turns."} for id in ids)))
    veridic("index", "a", "ab", "x.jsonl", "y.jsonl")
    (tmp_path / "ab/3.txt").unlink()
    for mistake in ("typo", ""):
        assert "nothing was removed" in veridic("remove", "r", mistake, status=2).stderr
    assert "Removed 6 pages" in veridic("remove", "a", "ab/3.txt", "x.jsonl", "r").stdout
    assert veridic.ids() == ["ab/4.txt", "rs"]


def test_the_starter_corpus_gives_way_and_never_returns(veridic, tmp_path):
    veridic("index", "--seed")
    assert json.loads(veridic("describe", "--json").stdout)["corpus"]["demo"]
    veridic("index", str(saved(tmp_path, "a.txt", "It turns.")), "--name", "Mills", "--as-of", "2024")
    veridic("index", "--seed")
    assert veridic("describe").stdout.split()[:7] == ["Corpus", "Mills", "Pages", "1", "As", "of", "2024"]


def test_index_fever_downloads_the_dump(veridic, serve, monkeypatch):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("wiki-001.jsonl", json_lines({"id": "Ayr", "text": "Old .", "lines": "0\tOld ."}))
    monkeypatch.setenv("VERIDIC_FEVER_URL", serve(lambda _: (200, {}, buffer.getvalue())))
    assert "FEVER" in veridic("index", "fever").stdout
    assert veridic.ids() == ["Ayr"]


@pytest.mark.parametrize(("arguments", "cause"), [((), "Give the files"), (("nowhere",), "does not exist")])
def test_nothing_to_index(veridic, arguments, cause):
    assert cause in veridic("index", *arguments, status=2).stderr
