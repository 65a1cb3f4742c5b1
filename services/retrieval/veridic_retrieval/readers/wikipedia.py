"""How a wiki spells its titles, links and addresses."""

from urllib.parse import quote

from veridic_core.pages import Link

ENGLISH_WIKIPEDIA = "https://en.wikipedia.org/wiki/"


def article_id(title: str) -> str:
    """The id of an article, which is the same whichever dump or API it came from."""
    return title.replace(" ", "_")


def article_url(title: str, base: str = ENGLISH_WIKIPEDIA) -> str:
    return base + quote(article_id(title), safe=";@$!*(),/:")


def article_link(mention: str, target: str) -> Link | None:
    """A link to the article that `target` names; None if it names only a section of the same page."""
    title = target.partition("#")[0].replace("_", " ").strip()
    if not (title and mention):
        return None
    return Link(mention=mention, title=title[0].upper() + title[1:])
