"""Records, folders and zips."""

import gzip
import io
import zipfile

import pyarrow
import pytest
from pyarrow import parquet

from readers.samples import docx, json_lines, pages_of, pdf, saved, texts
from veridic_core import files
from veridic_core.errors import InvalidInputError, TooLargeError
from veridic_retrieval.readers.formats import read_corpus
from veridic_retrieval.readers.reading import Reading

MILL = {"id": 7, "title": "Mill", "text": "It turns. It is wet."}


def as_parquet(*records):
    parquet.write_table(pyarrow.Table.from_pylist(records), buffer := io.BytesIO())
    return buffer.getvalue()


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", json_lines(MILL)),
        ("no_suffix", json_lines({"_id": "7", "Title": "Mill", "text": ["It turns.", "It is wet."]})),
        ("a.csv", "Export\nID;Title;Content\n7;Mill;It turns. It is wet.\n"),
        ("a.txt", "id\ttitle\ttext\n7\tMill\tIt turns. It is wet.\n"),
        ("a.parquet", as_parquet(MILL)),
        ("a.zip", zipped({"deep/a.parquet.gz": gzip.compress(as_parquet(MILL))})),
    ],
    ids=range(6),
)
def test_records_read_alike_in_every_format(tmp_path, name, content):
    (page,) = pages_of(saved(tmp_path, name, content))
    assert (page.id, page.title, texts(page)) == ("7", "Mill", ["It turns.", "It is wet."])


def test_a_record_may_bring_a_url_and_aliases_and_no_id(tmp_path):
    path = saved(tmp_path, "a.csv", "text,url,aliases\nIt turns.,https://example.org/a,Old Mill | The Mill\n")
    (page,) = pages_of(path)
    assert (page.id, page.url, page.aliases) == (
        f"{path}#1",
        "https://example.org/a",
        ("Old Mill", "The Mill"),
    )


def test_wikimedias_parquet(tmp_path):
    text = "Ayr ( ; ) is a town.\n\nHistory \nIt grew in 1205.\n\nSee also\n Troon\n\nReferences\n\nTowns"
    record = {"id": "12", "url": "https://en.wikipedia.org/wiki/Ayr", "title": "Ayr", "text": text}
    corpus = read_corpus([saved(tmp_path, "20231101.en/train-0.parquet", as_parquet(record))])
    (page,) = corpus.entries
    assert [(s.text, s.heading) for s in page.sentences] == [
        ("Ayr is a town.", ""),
        ("It grew in 1205.", "History"),
    ]
    assert (corpus.name, corpus.as_of, page.id) == ("Wikipedia", "2023-11", "12")


def test_wikiextractors_json(tmp_path):
    text = 'Ayr\n\nAyr is in &lt;a href="West%20Scotland"&gt;Kyle&lt;/a&gt;. It is formula_1.\nHistory.\n'
    record = {"id": "1", "url": "https://en.wikipedia.org/wiki?curid=1", "title": "Ayr"}
    saved(tmp_path, "AA/wiki_00", json_lines({**record, "text": text + "It grew in 1205."}))
    (page,) = pages_of(tmp_path)
    assert [(s.text, s.heading) for s in page.sentences] == [
        ("Ayr is in Kyle.", ""),
        ("It grew in 1205.", "History"),
    ]
    assert page.sentences[0].links[0].title == "West Scotland"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{oops", "not valid JSON"),
        ('{"id": 2, "txet": "A."}', 'no "text"'),
        ('{"id": 2, "text": 5}', '"text" is not a string'),
        ('{"id": {}, "text": "A."}', '"id" is not a string'),
        ('{"id": "7", "text": "Another."}', "duplicate id '7', first used in .*line 1"),
    ],
)
def test_a_bad_line_stops_the_run_unless_it_may_be_skipped(tmp_path, line, cause):
    path = saved(tmp_path, "a.jsonl", json_lines(MILL) + line + "\n" + json_lines(MILL, {**MILL, "id": 8}))
    with pytest.raises(InvalidInputError, match=f"a.jsonl, line 2: .*{cause}"):
        pages_of(path)
    reading = Reading(skip_bad=True)
    assert [page.id for page in pages_of(path, reading=reading)] == ["7", "8"]
    assert len(reading.skipped) == 1


def test_a_folder_gives_each_document_once_and_reports_the_rest(tmp_path, monkeypatch):
    for name in ("a/notes.txt", "b/notes.txt", ".git/notes.txt", "a/~$draft.docx", "a/script.py"):
        saved(tmp_path, name, "It turns.")
    for name, content in {"empty.md": "", "prices.csv": "a,b\n1,2\n", "package.json": '{"a": 1}'}.items():
        saved(tmp_path, name, content)
    (tmp_path / "b/loop").symlink_to(tmp_path)
    monkeypatch.chdir(tmp_path / "a")

    pages = pages_of("..", "notes.txt", reading=(reading := Reading()))
    assert [page.id for page in pages] == [f"{tmp_path}/a/notes.txt", f"{tmp_path}/b/notes.txt"]
    skipped = [reason.split()[0] for reason in reading.skipped]
    assert skipped == ["../.git", "../a/script.py", "../empty.md", "../package.json", "../prices.csv"]
    assert reading.done_bytes == reading.total_bytes


def test_documents_in_a_zip(tmp_path):
    members = {"a.pdf": pdf(["It turns."]), "b.docx": docx(lambda file: file.add_paragraph("It is wet."))}
    path = saved(tmp_path, "all.zip", zipped({**members, "inner.zip": zipped({"c.txt": "Deep."})}))
    pages = pages_of(path, reading=(reading := Reading()))
    assert {page.id: texts(page) for page in pages} == {
        f"{path}/a.pdf": ["It turns."],
        f"{path}/b.docx": ["It is wet."],
    }
    assert "inner.zip" in reading.skipped[0]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.zip", zipped({"a.txt": " " * 3_000_000})),
        ("a.zip", zipped({f"{n}.txt.gz": gzip.compress(b"\n" * 900_000) for n in range(9)})),
        ("a.txt.gz", gzip.compress(b" " * 3_000_000)),
        ("a.parquet", as_parquet(*({"id": n, "text": "a" * 50_000} for n in range(200)))),
    ],
    ids=range(4),
)
def test_an_archive_that_expands_too_far_is_refused(tmp_path, monkeypatch, name, content):
    monkeypatch.setattr(files, "FREE_EXPANSION_BYTES", 1_000_000)
    with pytest.raises(TooLargeError, match="expands"):
        pages_of(saved(tmp_path, name, content))


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.zip", zipped({"a.txt": "A."})[:40]), ("a.parquet", as_parquet(MILL)[:-20])],
    ids=range(2),
)
def test_a_truncated_file_is_named(tmp_path, name, content):
    with pytest.raises(InvalidInputError, match=f"{name} is .*corrupt"):
        pages_of(saved(tmp_path, name, content))
