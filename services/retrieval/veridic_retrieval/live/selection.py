"""Chooses a claim's pages with the few, slow queries that a wiki allows."""

import unicodedata

from veridic_core.text.names import WORD, base_title, name_key
from veridic_core.text.stopwords import STOPWORDS
from veridic_retrieval.live.wiki import Wiki
from veridic_retrieval.selection.phrases import ClaimWords, Span, nested

_LONGEST_NAME = 8
_TITLES_TRIED = 150
_NAMES = 5
_NAMESAKES = 5
_FOUND = 5


def spellings(name: str) -> list[str]:
    """How a title might spell a name. A wiki tells capitals from small letters, but for the first."""
    words = name.lower().split(" ")
    titled = " ".join(
        word if at and word in STOPWORDS else word.capitalize() for at, word in enumerate(words)
    )
    initials = [name.upper()] if len(name) <= 4 else []
    return list(dict.fromkeys([name[:1].upper() + name[1:], titled, *initials]))


async def select_titles(wiki: Wiki, text: str) -> dict[str, str]:
    """Titles, the likeliest first, each with the claim's words that name it, if any do."""
    text = unicodedata.normalize("NFC", text)
    claim = ClaimWords(text)
    likely = _likely_names(claim)
    tried = dict(
        list({title: span for span in likely for title in spellings(claim.text(span))}.items())[
            :_TITLES_TRIED
        ]
    )
    existing = await wiki.resolve(tried)
    spans = {tried[title] for title in existing}
    named = [title for title in existing if not nested(tried[title], spans)][:_NAMES]
    chosen = {existing[title]: claim.text(tried[title]) for title in named}

    content = [word for word in WORD.findall(text) if word.lower() not in STOPWORDS]
    found = await wiki.search(" ".join(content), _FOUND)
    subject = tried[named[0]] if named else next(iter(likely), None)
    if subject:
        found += await wiki.namesakes(named[0] if named else spellings(claim.text(subject))[-1], _NAMESAKES)
    # A wiki's search wants every word, and a false claim has one that its page lacks. So try fewer.
    runs = [
        claim.text(span) for span in likely if _is_whole_name(claim, span) and not nested(span, likely[:2])
    ]
    longest = sorted(content, key=len, reverse=True)
    for fewer in list(dict.fromkeys([*runs[:2], *longest[:2]])):
        if len({*chosen, *found}) < _FOUND:
            found += await wiki.search(fewer, 3)

    mentions = {claim.key(span): claim.text(span) for span in likely}
    for title in found:
        chosen.setdefault(title, mentions.get(name_key(base_title(title)), ""))
    return chosen


def _is_whole_name(claim: ClaimWords, span: Span) -> bool:
    ends = claim.capitalised[span[0]] and claim.capitalised[span[1] - 1]
    inner = all(claim.capitalised[at] or claim.words[at] in STOPWORDS for at in range(*span))
    return ends and inner and not claim.fragment(span) and not claim.only_stopwords(span)


def _likely_names(claim: ClaimWords) -> list[Span]:
    """The spans that could be titles: whole capitalised names first, then from the claim's start."""
    spans = [
        span
        for span in claim.spans(_LONGEST_NAME)
        if not claim.only_stopwords(span) or (span[0] == 0 and claim.capitalised[span[1] - 1])
        if not claim.lower_case(span) or (claim.opens(span) and span[1] - span[0] <= 3)
    ]
    return sorted(
        spans,
        key=lambda span: (
            not _is_whole_name(claim, span),
            claim.words[span[1] - 1] in STOPWORDS,
            span[0],
            span[1] - span[0],
        ),
    )
