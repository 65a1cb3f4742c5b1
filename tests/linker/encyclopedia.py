"""A corpus with Wikipedia's traps: a page for nearly every word, and many pages for one name."""

from veridic_core.contracts import LINK, LinkRequest, Passage
from veridic_core.pages import Page, Sentence
from veridic_retrieval.corpus import CorpusStream
from veridic_retrieval.indexing import write_index
from veridic_retrieval.options import RetrievalOptions


def page(title, *texts, aliases=()):
    page_id = title.replace(" ", "_").replace("(", "-LRB-").replace(")", "-RRB-")
    sentences = tuple(Sentence(line=line, text=text) for line, text in enumerate(texts))
    return Page(id=page_id, title=title, aliases=aliases, sentences=sentences)


PAGES = [
    page("It", "It is a pronoun."),
    page("It (novel)", "It is a 1986 horror novel by Stephen King."),
    page("The", "The is a grammatical article."),
    page("However", "However is an adverb."),
    page("Born", "Born is a town in the Netherlands."),
    page("Founded", "Founded is a magazine."),
    page("May", "May is the fifth month."),
    page("Water", "Water is a liquid.", "Most of the water on Earth is in its seas."),
    page("Squid", "Squid are molluscs.", "A squid has eight arms."),
    page("Us", "Us is a 2019 horror film."),
    page("United States", "The United States is a country.", aliases=("US", "U.S.", "USA")),
    page("American", "American may refer to:"),
    page("American (album)", "American is a rock album by a band from Ohio."),
    page("Jordan", "Jordan is a country in Asia."),
    page("Michael", "Michael is a masculine given name."),
    page("Paris", "Paris is the capital of France."),
    page("Paris (film)", "Paris is a 2008 film directed by Cédric Klapisch."),
    page("France", "France is a country in Europe."),
    page("Mercury", "Mercury may refer to:"),
    page("Mercury (planet)", "Mercury is the planet nearest to the Sun."),
    page("Mercury (element)", "Mercury is a chemical element, a metal that is liquid."),
    page("New York", "New York is a state."),
    page("New York City", "New York City is the largest city in the United States."),
    page("Beastie Boys", "Beastie Boys were a hip hop group formed in New York City."),
    page("Beyoncé", "Beyoncé (born 1981) is a singer."),
    page("Gone with the Wind", "Gone with the Wind is a novel."),
    page("The Who", "The Who are a rock band."),
    page("Marie Curie", "Marie Curie (7 November 1867 – 4 July 1934) was a physicist."),
    page("Curie", "Curie is a crater on the Moon."),
    page("J. J. Abrams", "J. J. Abrams (born 1966) is a director."),
    page("Acme", "Acme is a maker of anvils."),
    page("AT&T", "AT&T is a telephone company."),
    page("Indian subcontinent", "The Indian subcontinent is a region of Asia."),
    page("Bones (film)", "Bones is a film."),
    *(
        page(f"Bones ({year} song)", f"Bones is a song of {year}.", "It charted. " * 9)
        for year in range(1970, 2000)
    ),
]
BY_TITLE = {each.title: each for each in PAGES}


def write_pages(folder, pages):
    write_index(RetrievalOptions(index=str(folder)), CorpusStream(name="test", entries=pages), rebuild=True)


def opening(title):
    source = BY_TITLE[title]
    return Passage(page=source.id, title=title, text=source.sentences[0].text)


async def link(service, claim, *evidence, **fields):
    passages = tuple(Passage(page="other", text=each) if isinstance(each, str) else each for each in evidence)
    return (await service[LINK](LinkRequest(claim=claim, evidence=passages, **fields))).entities


async def titles(service, claim, *evidence, **fields):
    return [entity.lead.title for entity in await link(service, claim, *evidence, **fields)]
