"""The built-in recogniser: the candidate mentions of a claim and of each evidence sentence."""

import re
from collections.abc import Iterator
from typing import TypeAlias

from veridic_core.contracts import LinkRequest, Passage
from veridic_core.text.names import base_title, name_key
from veridic_core.text.stopwords import STOPWORDS
from veridic_linker.lexicon import ordinary_words
from veridic_linker.mentions import Mention, find_claim_mentions, find_mentions

Mentions: TypeAlias = list[list[Mention]]
"""The candidates in each of a request's `sentences`."""

_OPENS_A_PHRASE = re.compile(r",| (?:a|an|the|as|at|by|for|from|in|of|on|to|with)\b")


def sentences(request: LinkRequest) -> list[str]:
    return [request.claim, *(passage.text for passage in request.evidence)]


def recognise(request: LinkRequest) -> Mentions:
    """The evidence goes first, since it shows which words of a carelessly typed claim are names."""
    evidence = [[*_own_name(passage), *find_mentions(passage.text)] for passage in request.evidence]
    known = {mention.key for mentions in evidence for mention in mentions if " " in mention.key}
    known.update(name_key(base_title(passage.title)) for passage in request.evidence)
    candidates = find_claim_mentions(request.claim, known)
    return [[mention for mention in candidates if not _is_ordinary(mention, request.claim)], *evidence]


def hyperlinks(passage: Passage) -> Iterator[Mention]:
    """The corpus's own links on names."""
    for link in passage.links:
        title, lower = link.title.partition("#")[0], link.mention.lower()
        start = passage.text.find(link.mention)
        if start >= 0 and link.mention != lower and lower not in STOPWORDS:
            yield Mention(start, start + len(link.mention), link.mention, name_key(title), title=title)


def _own_name(passage: Passage) -> Iterator[Mention]:
    """A sentence that opens with its page's title means that page, even if the title is an ordinary word."""
    name = base_title(passage.title)
    key = name_key(name)
    if key and key not in STOPWORDS and passage.text.startswith(f"{name} "):
        yield Mention(0, len(name), name, key)


def _is_ordinary(mention: Mention, claim: str) -> bool:
    """An ordinary word is a name only as a claim's subject: "Bones is a film", but not "Born in Hawaii"."""
    if mention.capitalised or mention.key not in ordinary_words():
        return False
    return mention.start > 0 or _OPENS_A_PHRASE.match(claim, mention.end) is not None
