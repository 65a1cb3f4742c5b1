import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linker.encyclopedia import link, opening, page, titles
from veridic_core.contracts import Passage
from veridic_core.pages import Link, Page, Sentence
from veridic_core.text.names import name_key
from veridic_linker.lexicon import count_ordinary_words
from veridic_linker.mentions import MAX_WORDS, find_claim_mentions, find_mentions
from veridic_linker.options import LinkerOptions
from veridic_linker.service import open_service

NO_NAMES = "That is so."


@pytest.fixture
async def linker(encyclopedia_lookup):
    async with open_service(LinkerOptions(), encyclopedia_lookup) as service:
        yield service


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It is the capital of France.", ["France"]),
        ("The city is large.", []),
        ("However, it rained.", []),
        ("Born in Paris, she left.", ["Paris"]),
        ("Founded in May 1990, it grew.", []),
        ("Water boils when it is hot.", []),
        ("Squid are eaten in France.", ["France"]),
        ("Paris is large. Founded long ago, it grew.", ["Paris"]),
        ("They played in New York City.", ["New York City"]),
        ("Michael Jordan played there.", []),
        ("It stands on the Champ de Mercury in Paris.", ["Paris"]),
        ("Jordan van der Curie left the Gulf of France.", ["France"]),
        ("She met Michael in Jordan.", ["Jordan"]),
        ("It is an American rock album.", []),
        ("He left the US for good.", ["United States"]),
        ("He left the U.S. for good.", ["United States"]),
        ("She read Gone with the Wind to The Who.", ["Gone with the Wind", "The Who"]),
        ("It is J. J. Abrams's film.", ["J. J. Abrams"]),
        ("They sued AT&T over it.", ["AT&T"]),
        ("It lies on the Indian subcontinent.", ["Indian subcontinent"]),
        ("It was Acme CEO Marie Curie who spoke.", ["Acme", "Marie Curie"]),
        ("The smallest planet is Mercury.", ["Mercury (planet)"]),
        ("The element in it is Mercury.", ["Mercury (element)"]),
        ("She liked Mercury.", []),
        ("They heard Beyonce.", ["Beyoncé"]),
        (unicodedata.normalize("NFD", "They heard Beyoncé sing."), ["Beyoncé"]),
    ],
)
async def test_links_names_in_a_claim_and_in_evidence(linker, text, expected):
    assert await titles(linker, text) == expected
    assert await titles(linker, NO_NAMES, text) == expected


@pytest.mark.parametrize("spell", [str, str.lower, str.upper, str.title, str.capitalize])
async def test_a_claims_letter_case_does_not_matter(linker, spell):
    claim = spell("Marie Curie was born in Paris, near the water, and it is in France.")
    assert await titles(linker, claim) == ["Marie Curie", "Paris", "France"]


async def test_an_entity_comes_once_with_every_place_that_mentions_it(linker):
    claim = "beastie boys was formed in paris."
    entities = await link(linker, claim, opening("Beastie Boys"), "No name.", "New York City is not Paris.")
    assert [(e.mention, e.lead.id, e.in_claim, e.in_evidence) for e in entities] == [
        ("beastie boys", "Beastie_Boys", True, (0,)),
        ("paris", "Paris", True, (2,)),
        ("New York City", "New_York_City", False, (0, 2)),
    ]
    assert entities[1].description == "Paris is the capital of France."


async def test_the_evidences_page_is_found_among_dozens_of_namesakes(linker):
    (entity,) = await link(linker, "Bones is scary.", opening("Bones (film)"))
    assert (entity.lead.title, entity.in_claim, entity.in_evidence) == ("Bones (film)", True, (0,))


async def test_a_qualifier_in_the_claim_picks_the_page(linker):
    assert await titles(linker, "Paris (film) is long.") == ["Paris (film)"]


async def test_a_pronoun_is_no_entity_even_beside_its_namesake(linker):
    assert await titles(linker, "It is long.", opening("It (novel)")) == []


async def test_a_surname_means_the_person_named_in_full(linker):
    (entity,) = await link(linker, "Marie Curie won.", "In 1903 Curie won again.")
    assert (entity.lead.title, entity.in_evidence) == ("Marie Curie", (0,))


async def test_the_corpus_links_come_first_and_a_dead_one_falls_back(linker):
    links = (
        Link(mention="Paris", title="Paris (film)"),
        Link(mention="the Big Apple", title="New York City#Names"),
        Link(mention="France", title="No such page"),
    )
    passage = Passage(page="other", text="She saw Paris in the Big Apple and in France.", links=links)
    assert await titles(linker, NO_NAMES, passage) == ["Paris (film)", "New York City", "France"]


async def test_sources_are_the_whole_corpus():
    async def lookup(_):
        raise AssertionError("The index was read.")

    def untitled(number, text):
        return Page(id=str(number), sentences=(Sentence(line=0, text=text),))

    pages = (
        *(untitled(number, f"Ticket {number} was closed.") for number in range(3000)),
        Page(id="empty"),
        untitled("defines", "Orvane Holt is a port in Chile."),
        page("Tessel Works", "It makes rope."),
    )
    async with open_service(LinkerOptions(), lookup) as linker:
        entities = await link(linker, "Paris has rope.", "Tessel Works moved to Orvane Holt.", pages=pages)
        assert [entity.lead.id for entity in entities] == ["Tessel_Works", "defines"]
        assert await link(linker, "Tessel Works is old.", pages=()) == ()


_TEXTS = st.lists(
    st.sampled_from(
        ["New", "york", "of", "The", "J.", "1990", "É", "e\u0301", "ß", "İ", "(film)", " ", "-", ", "]
    )
    | st.text(max_size=3),
    max_size=30,
).map("".join)


@settings(derandomize=True, deadline=None)
@given(_TEXTS)
def test_a_mention_is_its_span_and_mentions_grow_with_the_text(text):
    for mentions in (find_mentions(text), find_claim_mentions(text, ())):
        assert len(mentions) <= 2 * MAX_WORDS * len(text)
        for mention in mentions:
            assert mention.text == text[mention.start : mention.end] != ""
            assert mention.key == name_key(mention.text)


def test_a_capital_that_opens_a_sentence_is_not_counted():
    sentences = ["Rain fell on Dover", "The rain left Dover"] * 30 + ["We say dover"] * 8
    assert count_ordinary_words(sentences) == ["fell", "left", "on", "rain", "say"]
