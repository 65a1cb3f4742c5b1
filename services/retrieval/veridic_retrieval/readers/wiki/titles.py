"""How a wiki spells its titles, links and addresses."""

import re
from urllib.parse import quote

from veridic_core.pages import Link
from veridic_retrieval.readers.reading import Origin

ENGLISH_WIKIPEDIA = "https://en.wikipedia.org/wiki/"

_WIKIPEDIA_URL = re.compile(r"https?://[\w-]+\.wikipedia\.org/")
_DUMP_DATE = re.compile(r"(?<!\d)(20\d\d)(0[1-9]|1[0-2])[0-3]\d(?!\d)")


def wikipedia_origin(url: str, file_name: str = "") -> Origin | None:
    """None unless the address is Wikipedia's. Only a dump's file name tells its date."""
    if not _WIKIPEDIA_URL.match(url):
        return None
    date = _DUMP_DATE.search(file_name)
    return Origin("Wikipedia", f"{date[1]}-{date[2]}" if date else None, "CC BY-SA")


def article_id(title: str) -> str:
    """The id of an article, which is the same whichever dump or API it came from."""
    return title.replace(" ", "_")


def article_url(title: str, base: str = ENGLISH_WIKIPEDIA) -> str:
    return base + quote(article_id(title), safe=";@$!*(),/:")


def linked_title(target: str) -> str:
    """The title that a link's target stands for: "new_York#History" gives "New York"."""
    title = target.partition("#")[0].replace("_", " ").strip()
    return title[:1].upper() + title[1:]


def article_link(mention: str, target: str) -> Link | None:
    """A link to the article that `target` names; None if it names only a section of the same page."""
    title = linked_title(target)
    return Link(mention=mention, title=title) if title and mention else None
