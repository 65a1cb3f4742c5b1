import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from search.indexes import page, search, stream
from veridic_core.text.names import words
from veridic_core.verdicts import Preset
from veridic_retrieval.indexing import write_index
from veridic_retrieval.options import RetrievalOptions
from veridic_retrieval.selection.phrases import ClaimWords

PAGES = [
    page("Alice Cooper", "Alice Cooper is an American singer, born in Detroit."),
    page("Alice", "Alice is a given name."),
    page("Cooper", "A cooper makes barrels."),
    page("Detroit", "Detroit is a city in Michigan."),
    page("Singer", "A singer makes music with the voice."),
    page("The Beatles", "A rock band from Liverpool."),
    page("Simon & Garfunkel", "A folk duo."),
    page("The Who", "A rock band from London."),
    page("The", "An article."),
    page("Australia", "Australia is a country.", aliases=("Oz",)),
    page("Ireland", "Ireland is an island."),
    page("Brian", "Brian was a king with a large brain."),
    page("Mercury", "Mercury may refer to many things."),
    page("Mercury (planet)", "Mercury orbits closest to the Sun."),
    page("Mercury (element)", "Mercury is a liquid metal."),
    *(page(f"Mercury ({year} film)", f"Mercury is a film of {year}.") for year in range(1930, 2000)),
    *(page(f"Report {number}", f"Enzymes digest starch in trial {number}.") for number in range(30)),
]


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    folder = str(tmp_path_factory.mktemp("index"))
    write_index(RetrievalOptions(index=folder), stream(*PAGES))

    async def mentions(claim, preset=Preset.DEFAULT):
        reply = await search(RetrievalOptions(index=folder, preset=preset), claim)
        return {hit.page.id: hit.mention for hit in reply.hits}

    return mentions


@pytest.mark.parametrize(
    ("claim", "title", "mention"),
    [
        ("Alice Cooper is a singer.", "Alice Cooper", "Alice Cooper"),
        ("alice cooper is a singer", "Alice Cooper", "alice cooper"),
        ("ALICE COOPER IS A SINGER", "Alice Cooper", "ALICE COOPER"),
        ("Alice Cooper's father preached.", "Alice Cooper", "Alice Cooper"),
        ("Alice Coopre is a singer.", "Alice Cooper", "Alice Coopre"),
        ("detriot is large", "Detroit", "detriot"),
        ("Beatles songs sold well.", "The Beatles", "Beatles"),
        ("Simon and Garfunkel split.", "Simon & Garfunkel", "Simon and Garfunkel"),
        ("The Who toured.", "The Who", "The Who"),
        ("Oz is dry.", "Australia", "Oz"),
        ("Mercury (element) is solid.", "Mercury (element)", "Mercury (element)"),
        ("Mercury is the planet closest to the Sun.", "Mercury (planet)", "Mercury"),
    ],
)
async def test_the_named_page_comes_first(found, claim, title, mention):
    assert next(iter((await found(claim)).items())) == (title, mention)


async def test_a_crowd_of_namesakes_is_capped_and_leaves_room_for_the_main_page(found):
    pages = await found("Mercury is a film of 1974.")
    assert {"Mercury (1974 film)", "Mercury"} <= set(pages)
    assert len(pages) <= 15


async def test_a_second_subject_is_found(found):
    assert (await found("Alice Cooper was born in Detroit."))["Detroit"] == "Detroit"


@pytest.mark.parametrize(
    "claim",
    [
        "Alice Walker is a singer.",
        "Iceland is an island.",
        "Brain cells divide.",
        "Australian is a word.",
        "The Zorblax River is long.",
        "Gary Cooper acted.",
    ],
)
async def test_a_subject_with_no_page_names_none(found, claim):
    assert not any((await found(claim)).values())


async def test_full_text_search_carries_a_claim_that_names_nothing(found):
    pages = await found("Starch is digested by enzymes in trial 17.")
    assert (next(iter(pages)), len(pages)) == ("Report 17", 10)


async def test_taniguchi_takes_exact_titles_and_nothing_else(found):
    pages = await found("Alice Cooper is a singer from Oz on Mercury.", Preset.TANIGUCHI2018)
    assert pages == {"Alice Cooper": "Alice Cooper", "Alice": "", "Cooper": "", "Mercury": "Mercury"}


async def test_liu_keeps_the_results_whose_titles_stand_in_the_claim(found):
    pages = await found(
        "The planet Mercury is far from Detroit, where enzymes digest starch.", Preset.LIU2021
    )
    assert (pages["Mercury (planet)"], pages["Detroit"]) == ("Mercury", "Detroit")
    assert not any(title.startswith(("Report", "Alice")) for title in pages)


@pytest.mark.parametrize("preset", Preset)
async def test_a_claim_without_words_finds_nothing(found, preset):
    assert await found("?!", preset) == {}


@settings(derandomize=True, max_examples=200)
@given(st.text(max_size=30) | st.text("aB 1(é\u0301)'-ß🙂", max_size=30))
def test_a_mention_is_the_claims_own_text(text):
    claim = ClaimWords(text)
    for span in claim.spans():
        assert claim.text(span) in text
        assert claim.key(span) in " ".join(words(claim.text(span)))
