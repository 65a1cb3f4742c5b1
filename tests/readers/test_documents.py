import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from readers.samples import docx, json_lines, pages_of, pdf, saved, texts
from veridic_core.errors import InvalidInputError, TooLargeError
from veridic_core.text.sentences import page_from_text
from veridic_retrieval.readers.documents.document import escaped
from veridic_retrieval.readers.formats import read_source
from veridic_retrieval.readers.reading import Reading


def page_of(folder, name, content):
    (page,) = pages_of(saved(folder, name, content))
    return page


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_source_is_its_files_own_text(tmp_path, encoding):
    text = "# The *Café*\r\n\r\nIt opened in 1990 – in “Lyon”.\r\n"
    source = read_source(path := saved(tmp_path, "a.md", text.encode(encoding)))
    assert (source.id, source.title, source.text) == (str(path), "The Café", text)


@pytest.mark.parametrize(
    ("name", "text", "title"),
    [
        ("old_mill-notes.txt", "It turns.", "old mill notes"),
        ("a.md", '---\ndate: 2020\ntitle: "Old Mill"\n---\nIt turns.', "Old Mill"),
        ("a.md", "# Old Mill\r\rIt turns.", "Old Mill"),
        ("a.md", "Old Mill\n========\nIt turns.", "Old Mill"),
        ("a.html", "<title>Old  Mill</title><p>It turns.", "Old Mill"),
    ],
)
def test_a_document_has_a_title_and_points_to_its_file(tmp_path, name, text, title):
    page = page_of(tmp_path, name, text)
    assert (page.id, page.url, page.title) == (str(tmp_path / name), (tmp_path / name).as_uri(), title)
    assert texts(page)[-1] == "It turns."


def test_records_can_be_a_source(tmp_path):
    path = saved(
        tmp_path, "a.jsonl", json_lines({"title": "Mill", "text": "It turns."}, {"text": "It is wet."})
    )
    page = page_from_text("a", "", read_source(path).text)
    assert texts(page) == ["It turns.", "It is wet."]
    assert page.sentences[0].heading == "Mill"


def test_html_gives_what_a_reader_sees(tmp_path):
    html = """<html><head><meta charset="iso-8859-1"><style>p {}</style><script>var a = "No.";</script></head>
    <body><nav>Home</nav><h1>Mill</h1><p>The <b>caf\xe9</b>'s wheel
    turns 10<sup>6</sup> times.<sup><a href="#n">1</a></sup> It costs <del>5</del> 2 * 3 &lt;euros&gt;.
    <p hidden>Unseen.</p><h2>Parts</h2><ul><li>Wheel<li><p>Race</p></ul><footer>Contact us</footer></body>
    </html><p>1999. It burned.</p>"""
    page = page_of(tmp_path, "mill", html.encode("latin-1"))
    assert texts(page)[:4] == [
        "The café's wheel turns 10^6 times.",
        "It costs 2 * 3 <euros>.",
        "Wheel",
        "Race",
    ]
    assert " ".join(texts(page)[4:]) == "1999. It burned."
    assert (page.title, page.sentences[2].heading, page.sentences[0].span) == ("Mill", "Parts", None)


def test_merged_cells_stay_under_their_own_columns(tmp_path):
    html = """<table><tr><th rowspan=2>Town<th colspan=2>People<tr><th>1990<th>2020
    <tr><td rowspan=2>Ayr<td>5<td>6<tr><td>7<td>8</table>
    <table><tr><th>Born<td>1950<tr><th>Died<td>2001</table>"""
    assert texts(page_of(tmp_path, "a.html", html)) == [
        "Town: Ayr; People 1990: 5; People 2020: 6",
        "Town: Ayr; People 1990: 7; People 2020: 8",
        "Born: 1950",
        "Died: 2001",
    ]


def test_absurd_spans_are_ignored(tmp_path):
    html = "<table>" + "<tr><td rowspan=9999 colspan=9999>Ayr<td>is a town" * 300
    assert texts(page_of(tmp_path, "a.html", html)) == ["Ayr: is a town"] * 300


def test_deep_html_is_read_whole_or_refused(tmp_path):
    assert texts(page_of(tmp_path, "a.html", "<div>" * 1500 + "The end.")) == ["The end."]
    with pytest.raises(InvalidInputError, match="cannot be read to its end"):
        page_of(tmp_path, "a.html", "<p>Start.</p>" + "<div>" * 5000 + "The end.")


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("ab1 .)*_`[]<>#|~&\\-+=!:", max_size=12))
def test_escaped_text_reads_the_same(text):
    line = f"{text} it is so"
    assert "".join(texts(page_from_text("a", "", escaped(line)))).replace(" ", "") == line.replace(" ", "")


def test_a_pdf_sentence_stays_whole_and_points_to_its_page(tmp_path):
    first = [
        (20, "The Old Mill"),
        "",
        "The mill was built in 1820 and became known for its inter-",
        "national trade in flour. Its wheel was designed and built by Maria",
    ]
    second = ["Keller in 1831. It closed in 1950.", "", (16, "Later use"), "", "It is now a museum."]
    page = page_of(tmp_path, "a.pdf", pdf(first, second, running_head="County records"))
    assert page.title == "The Old Mill"
    assert [(s.text, s.fragment, s.heading) for s in page.sentences] == [
        ("The mill was built in 1820 and became known for its international trade in flour.", "page=1", ""),
        ("Its wheel was designed and built by Maria Keller in 1831.", "page=1", ""),
        ("It closed in 1950.", "page=2", ""),
        ("It is now a museum.", "page=2", "Later use"),
    ]


def test_a_sentence_in_every_margin_is_kept_once(tmp_path):
    page = page_of(tmp_path, "a.pdf", pdf(["It turns."], ["It is wet."], running_head="Prices include tax."))
    assert texts(page) == ["It turns.", "Prices include tax.", "It is wet."]


def test_a_scanned_page_among_others_is_reported(tmp_path):
    reading = Reading()
    (page,) = pages_of(saved(tmp_path, "a.pdf", pdf([None], [], ["It turns."])), reading=reading)
    assert page.sentences[0].fragment == "page=3"
    assert reading.skipped == [f"{tmp_path}/a.pdf has scanned pages, with no text to read: 1."]


def mill(document):
    from docx.oxml import parse_xml

    document.add_heading("Old Mill", 0)
    document.add_heading("History", 1)
    paragraph = document.add_paragraph("It was built in ")
    word = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    paragraph._p.append(parse_xml(f"<w:del {word}><w:r><w:delText>1810</w:delText></w:r></w:del>"))
    paragraph._p.append(parse_xml(f"<w:ins {word}><w:r><w:t>1820.</w:t></w:r></w:ins>"))
    table = document.add_table(2, 3)
    for cell, text in zip(table._cells, ["Part", "Wood", "Age", "Wheel", "Oak", "90"], strict=True):
        cell.text = text


def test_docx_keeps_headings_tables_and_accepted_changes(tmp_path):
    page = page_of(tmp_path, "a.docx", docx(mill))
    assert (page.title, page.sentences[0].heading) == ("Old Mill", "History")
    assert texts(page) == ["It was built in 1820.", "Part: Wheel; Wood: Oak; Age: 90"]


def word_file(xml):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", xml)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", lambda: pdf(["Secret."], password="key"), "is encrypted"),
        ("a.pdf", lambda: pdf([None], [None]), "scanned"),
        ("a.pdf", lambda: pdf([None, "Scanned by Office"]), "scanned"),
        ("a.pdf", lambda: pdf(["It turns."])[:300], "corrupt PDF"),
        ("a.pdf", lambda: b"", "corrupt PDF"),
        ("a.docx", lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted"),
        ("a.docx", lambda: docx(mill)[:4000], "corrupt"),
        ("a.docx", lambda: word_file("<w:document"), "corrupt Word"),
        ("a.docx", lambda: word_file('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'), "entities"),
        ("a.png", lambda: b"\x89PNG\r\n\0\0", "is not text, Markdown"),
        ("a.txt", lambda: b"\x89PNG\r\n\0\0", "is not text"),
    ],
)
@pytest.mark.parametrize("read", [pages_of, read_source])
def test_a_bad_document_is_named_with_its_cause(tmp_path, read, name, content, cause):
    with pytest.raises(InvalidInputError, match=f"{name} .*{cause}"):
        read(saved(tmp_path, name, content()))


def test_a_docx_that_expands_too_far_is_refused(tmp_path):
    with pytest.raises(TooLargeError, match="expands"):
        read_source(saved(tmp_path, "a.docx", word_file(" " * 51_000_000)))
