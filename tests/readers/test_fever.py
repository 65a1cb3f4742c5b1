import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from readers.samples import json_lines, pages_of
from veridic_core.pages import Link
from veridic_retrieval.readers.fever import detokenise
from veridic_retrieval.readers.formats import read_corpus
from veridic_retrieval.readers.reading import Reading


@pytest.mark.parametrize(
    ("tokens", "written"),
    [
        ("Ada -LRB- 1815 -- 1852 -RRB- was n't idle .", "Ada (1815–1852) wasn't idle."),
        ("-LRB- 3 May 1901 -- 4 June 1950 -RRB-", "(3 May 1901 – 4 June 1950)"),
        ("Her `` best ` new ' song , '' they 've said .", "Her \"best 'new' song,\" they've said."),
        ("He called it '' odd '' twice .", 'He called it "odd" twice.'),
        (
            "The Beatles ' drummer 's kit cost $ 5 , or 4 % more .",
            "The Beatles' drummer's kit cost $5, or 4% more.",
        ),
        ("Alien -COLON- Covenant ; a film ! Why ?", "Alien: Covenant; a film! Why?"),
        (
            "Oslo -LRB- , ; born 1950 , -RRB- and Bergen -LRB- -RRB- , too .",
            "Oslo (born 1950) and Bergen, too.",
        ),
        (
            "It is 12-14 .5 mm , or a .22 round , in the U.S. .",
            "It is 12-14.5 mm, or a .22 round, in the U.S.",
        ),
    ],
)
def test_tokens_read_as_people_write(tokens, written):
    assert detokenise(tokens) == written


TOKENS = ["a", "Bé", "1", "-LRB-", "-RRB-", "``", "''", "`", "'", ",", ".", ";", "--", "'s", "$", "\n", ""]


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.sampled_from(TOKENS)))
def test_no_word_or_line_is_lost(tokens):
    def words(text):
        return [[letter for letter in line if letter in "aBé1s"] for line in text.split("\n")]

    text = " ".join(tokens)
    assert words(detokenise(text)) == words(text.replace("-LRB-", "").replace("-RRB-", ""))


def test_the_official_zip(tmp_path):
    lines = "0\tBones is a film .\tfilm\tfeature film#Length\n1\t\n"
    lines += "2\tIt flopped .\tbroken\nlink\tTarget\n5\tSad ."
    shard = json_lines(
        {"id": "", "text": "", "lines": ""},
        {"id": "Bones_-LRB-2001-COLON-_é-RRB-", "text": "Unused .", "lines": lines},
        {"id": "Blank", "text": "", "lines": "0\t"},
    )
    with zipfile.ZipFile(path := tmp_path / "wiki-pages.zip", "w") as archive:
        archive.writestr("__MACOSX/wiki-pages/._wiki-001.jsonl", b"\0\5\26\7")
        archive.writestr("license.html", "<p>These pages have a licence.</p>")
        archive.writestr("wiki-pages/wiki-001.jsonl", shard)

    (page,) = pages_of(path)
    assert (page.id, page.title) == ("Bones_-LRB-2001-COLON-_é-RRB-", "Bones (2001: é)")
    assert page.url == "https://en.wikipedia.org/wiki/Bones_(2001:_%C3%A9)"
    assert [(s.line, s.text) for s in page.sentences] == [
        (0, "Bones is a film."),
        (2, "It flopped."),
        (5, "Sad."),
    ]
    assert page.sentences[0].links == (Link(mention="film", title="Feature film"),)
    corpus = read_corpus([path], reading=Reading(defer=True))
    assert [entry.parse(*entry.arguments) for entry in corpus.entries] == [page]
    assert (corpus.as_of, corpus.licence) == ("2017-06", "CC BY-SA 3.0")
