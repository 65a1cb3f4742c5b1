"""Chooses among the pages that go by one name, or chooses none."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from veridic_core.pages import Page
from veridic_core.text.names import WORD, base_title, name_key, words
from veridic_core.text.stopwords import STOPWORDS
from veridic_linker.lexicon import ordinary_words
from veridic_linker.mentions import Mention

OWN_PAGE = 5.0
IN_EVIDENCE = 3.5
PRIMARY_TOPIC = 4.0
QUALIFIER_WORD = 2.0
NAME_WORD = 1.0
ORDINARY_WORD = 0.3
MAX_OVERLAP = 4.0
CONVINCING = 2.0
"""The score that a page needs when the name alone does not point to it."""

_LISTS_MEANINGS = re.compile(r"\b(?:may|can|might|(?:most )?(?:commonly|often|usually)) (?:also )?refers? to")
_LISTS_BEARERS = re.compile(r"\bis an? (?:[\w-]+ ){0,3}(?:surname|given name)\b")


@dataclass(frozen=True)
class Context:
    """What is known around a mention."""

    text: str
    pages: frozenset[str] = frozenset()
    """The ids of the pages that the evidence comes from."""
    page: str | None = None
    """The id of the page that the text itself is from."""

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(words(self.text)) - STOPWORDS


def choose_page(mention: Mention, pages: Sequence[Page], context: Context) -> Page | None:
    if mention.title:
        return _titled(mention.title, pages)
    articles = [page for page in pages if not _is_a_list_of_meanings(page)]
    if mention.adjective:
        articles = [page for page in articles if _is_primary(mention, page) or page.id == context.page]
    fitting = [page for page in articles if page.id in context.pages or _spelt_alike(mention, page)]
    if not fitting:
        return None
    distinctive = sum(word not in STOPWORDS for word in mention.key.split()) > 1
    if len(pages) == 1 and distinctive and not _is_everyday(mention, pages[0]):
        return pages[0]
    scores = [_score(mention, page, context) for page in fitting]
    best = max(scores)
    return fitting[scores.index(best)] if best >= CONVINCING else None


def _titled(title: str, pages: Sequence[Page]) -> Page | None:
    """The page with this title; failing that, one that it redirects to."""
    key = name_key(title)
    exact = [page for page in pages if page.title == title]
    alike = [page for page in pages if name_key(page.title) == key]
    aliased = [page for page in pages if key in map(name_key, page.aliases)]
    return next((page for page in (*exact, *alike, *aliased) if not _is_a_list_of_meanings(page)), None)


def _is_a_list_of_meanings(page: Page) -> bool:
    if not page.sentences or page.title.endswith("(disambiguation)"):
        return True
    opening = page.sentences[0].text
    listed = opening.endswith(":") and _LISTS_MEANINGS.search(opening) is not None
    return listed or " may refer to" in opening or _LISTS_BEARERS.search(opening) is not None


def _spelt_alike(mention: Mention, page: Page) -> bool:
    """Whether letter case agrees: "US" is not "Us", and a "squid" that its own page spells so is no name."""
    title = base_title(page.title)
    if not mention.capitalised:
        return not _is_common_noun(mention, page)
    if title == mention.text or name_key(title) != mention.key:
        return True
    return not any(
        (ours.islower() and ours not in STOPWORDS and ours in ordinary_words() and theirs.istitle())
        or (len(ours) in {2, 3, 4} and ours.isupper() and not theirs.isupper())
        for ours, theirs in zip(WORD.findall(mention.text), WORD.findall(title), strict=False)
    )


def _is_common_noun(mention: Mention, page: Page) -> bool:
    """Whether the page itself spells the name in lower case, as "The squid is ..." does."""
    lead = " ".join(sentence.text for sentence in page.sentences)
    lower = mention.text.lower()
    return lower != page.title and any(f" {lower}{after}" in lead for after in (" ", ",", ".", "s "))


def _is_everyday(mention: Mention, page: Page) -> bool:
    """Like "High School" at the end of a school's name."""
    return ordinary_words().issuperset(mention.key.split()) and _is_common_noun(mention, page)


def _is_primary(mention: Mention, page: Page) -> bool:
    """Whether the name alone leads here, as a whole title or as an alias."""
    title = base_title(page.title)
    return title == page.title or name_key(title) != mention.key


def _score(mention: Mention, page: Page, context: Context) -> float:
    title = base_title(page.title)
    around = context.words.difference(mention.key.split())
    qualifier = around.intersection(words(page.title[len(title) :]))
    shared = around.intersection(words(" ".join(sentence.text for sentence in page.sentences[:2])))
    overlap = sum(ORDINARY_WORD if word in ordinary_words() else NAME_WORD for word in shared)
    primary = _is_primary(mention, page) and not _is_everyday(mention, page)
    return (
        OWN_PAGE * (page.id == context.page)
        + IN_EVIDENCE * (page.id in context.pages)
        + (PRIMARY_TOPIC + 0.1 * (page.title == mention.text)) * primary
        + QUALIFIER_WORD * min(len(qualifier), 2)
        + min(overlap, MAX_OVERLAP)
    )
