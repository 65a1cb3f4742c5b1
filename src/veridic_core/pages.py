"""What a corpus is made of."""

from pydantic import BaseModel, ConfigDict, Field


class Record(BaseModel):
    """A frozen value, so that a stage cannot change what an in-process caller still holds."""

    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True)


class Link(Record):
    """A hyperlink that the corpus itself supplies."""

    mention: str
    title: str
    """The title of the page that it points to, as people write it."""


class Sentence(Record):
    """One numbered sentence, as plain text."""

    line: int
    text: str
    links: tuple[Link, ...] = ()
    heading: str = ""
    """The nearest heading above it; empty in the lead section."""
    span: tuple[int, int] | None = None
    """Where it stands in the text that it was split from, in code points."""
    fragment: str = ""
    """What to put after `#` in the page's URL to reach it, such as `page=3` in a PDF."""


class Page(Record):
    """An article, a document or a source."""

    id: str
    title: str = ""
    aliases: tuple[str, ...] = ()
    url: str | None = None
    sentences: tuple[Sentence, ...] = ()

    def lead(self, limit: int = 6) -> "Page":
        """This page with only the opening sentences of its first section."""
        opening = self.sentences[:limit]
        kept = tuple(sentence for sentence in opening if sentence.heading == opening[0].heading)
        return self.model_copy(update={"sentences": kept})


class Corpus(Record):
    """What a claim was checked against."""

    name: str
    pages: int = Field(ge=0)
    as_of: str | None = None
    licence: str | None = None
    demo: bool = False
    """True for the starter corpus, which a model wrote and nobody should rely on."""
