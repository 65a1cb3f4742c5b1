import bz2

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from readers.samples import pages_of, saved, texts, wiki_export, wiki_page
from veridic_core.errors import InvalidInputError
from veridic_core.pages import Link
from veridic_retrieval.corpus import Redirect
from veridic_retrieval.processes import open_pool
from veridic_retrieval.readers.formats import read_corpus
from veridic_retrieval.readers.wiki.rendering import Revision, render
from veridic_retrieval.readers.wiki.wikitext import wikitext_sentences


def read(wikitext):
    return [sentence.text for sentence in wikitext_sentences(wikitext)]


@pytest.mark.parametrize(
    ("wikitext", "plain"),
    [
        ("'''Ayr''' is ''old''.<ref name=a>A [[book]].</ref><ref name=a/><!-- hm -->", "Ayr is old."),
        ("{{Infobox town\n| name = [[Ayr]]\n}}Ayr is old.{{cn|date=2020}}{{odd note}}", "Ayr is old."),
        ("[[File:A.jpg|thumb|A [[ship]] at sea.]]\nAyr is old.\n[[Category:Towns]][[fr:Ayr]]", "Ayr is old."),
        ('Ayr is old.\n:{| class="a"\n| Cell one.\n|}\n{{start}}\n|-\n| Cell two.\n|}', "Ayr is old."),
        (
            "<gallery>\nA.jpg|A ship.\n</gallery>__NOTOC__Ayr\nis&nbsp;[https://example.org old].",
            "Ayr is old.",
        ),
        ("Ayr ({{IPAc-en|ɛər}}; {{odd|x}}) is old{{efn|Very.}}.", "Ayr is old."),
        ("Ayr is old.\n== See also ==\n* [[Troon]] is near.\n{{Towns}}", "Ayr is old."),
        ("Ayr is old. It has {{population|Ayr}} people. Its area is <math>x^2</math> acres.", "Ayr is old."),
        ("It is {{convert|1200|m|ft}} or {{cvt|5|ft|11|in|cm}}.", "It is 1,200 m or 5 feet 11 inches."),
        ("A {{convert|3|mi|km|adj=on}} walk at {{convert|5|to|9|C|F}}.", "A 3-mile walk at 5 to 9 °C."),
        (
            "It holds {{convert|2.5|e6m3}}, or 10<sup>6</sup> m<sup>2</sup>.",
            "It holds 2.5 million m³, or 10^6 m².",
        ),
        ("Ada (born {{birth date and age|1950|5|3|df=y}}) sang.", "Ada (born 3 May 1950) sang."),
        ("{{As of|2020|6}}, it had {{formatnum:900}} {{lang|fr|amis}}.", "As of June 2020, it had 900 amis."),
        (
            "{{USS|Ayr|PC-1}} sank {{circa|1900}}{{snd}}in {{frac|1|2}} hour.",
            "USS Ayr sank c. 1900 – in 1/2 hour.",
        ),
    ],
)
def test_only_true_prose_is_left(wikitext, plain):
    assert read(wikitext) == [plain]


def test_links_and_headings_stay_with_their_sentences():
    first, second, item = wikitext_sentences(
        "It has [[bus]]es. See [[Alien: Covenant#Plot|''the'' film]] and [[wikt:ayr|ayr]].\n"
        "== Life ==\n=== [[Sport]] ===\n* Golf is played."
    )
    assert first.links == (Link(mention="buses", title="Bus"),)
    assert second.links == (Link(mention="the film", title="Alien: Covenant"),)
    assert (item.line, item.text, item.heading) == (2, "Golf is played.", "Life > Sport")


PIECES = [
    *(
        "{{",
        "}}",
        "{{{",
        "}}}",
        "[[",
        "]]",
        "[",
        "]",
        "|",
        "=",
        "==",
        "\n",
        "\n*",
        "\n;",
        ":",
        "''",
        "{|",
        "|}",
    ),
    *(
        "<b>",
        "</b>",
        "<b a='",
        ">",
        "<sup>",
        "</sup>",
        "<ref>",
        "</ref>",
        "<!--",
        "&#x41;",
        "http://a.b ",
        "(",
        ")",
    ),
    *(
        "convert",
        "nowrap",
        "as of",
        "File:",
        "a",
        "Word. ",
        "1",
        " ",
        "<nowiki>",
        "</nowiki>",
        "{{sup|",
        "[[a]]",
    ),
]


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30))
def test_broken_markup_neither_crashes_nor_leaks(pieces):
    for sentence in wikitext_sentences("".join(pieces)):
        assert not any(
            mark in sentence.text for mark in ("{{", "}}", "[[", "]]", "<ref", *"\ufdd0\ufdd1\ufdd2\ufdd3")
        )


def test_a_dump_gives_the_latest_articles_and_their_redirects(tmp_path):
    export = wiki_export(
        wiki_page("Old Ayr", "#REDIRECT [[Ayr (town)]]", redirect="Ayr (town)"),
        wiki_page("Ayr (town)", "Ayr is new.", "[[Datei:A.jpg|A ship.]] Ayr is old."),
        wiki_page("Talk:Ayr", "I disagree.", namespace=1),
        wiki_page("Air", "#redirect [[ayr_(town)#Name]]"),
    )
    corpus = read_corpus([saved(tmp_path, "enwiki-20240601-pages.xml.bz2", bz2.compress(export.encode()))])
    *redirects, page = corpus.entries
    assert redirects == [Redirect("Old Ayr", "Ayr (town)"), Redirect("Air", "Ayr (town)")]
    assert (page.id, page.url) == ("Ayr_(town)", "https://en.wikipedia.org/wiki/Ayr_(town)")
    assert (texts(page), corpus.name, corpus.as_of) == (["Ayr is old."], "Wikipedia", "2024-06")


def test_a_long_export_of_another_wiki_keeps_its_order(tmp_path):
    pages = [wiki_page(f"P{n}", f"Page {n} is here.<!--{' ' * 100_000}-->") for n in range(80)]
    export = wiki_export(*pages, base="http://wiki.example/index.php?title=Main_Page")
    found = pages_of(saved(tmp_path, "export", export))
    assert [texts(page) for page in found] == [[f"Page {n} is here."] for n in range(80)]
    assert found[0].url == "http://wiki.example/index.php?title=P0"


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        ('<!DOCTYPE mediawiki [<!ENTITY a "b">]>' + wiki_export(wiki_page("A", "B.")), "entities"),
        (wiki_export(wiki_page("A", "B."))[:-30], "cut short.*line 3"),
    ],
    ids=range(2),
)
def test_bad_xml_is_refused(tmp_path, xml, cause):
    with pytest.raises(InvalidInputError, match=f"a.xml .*{cause}"):
        pages_of(saved(tmp_path, "a.xml", xml))


def test_a_page_that_would_take_too_long_is_given_up():
    revisions = [Revision("A", None, text) for text in ("{{a|" * 8_000, "It is.")]
    with open_pool(1) as pool:
        tangled, plain = pool.submit(render, revisions, (), 0.2).result()
    assert tangled is None
    assert "It is." in plain
