"""Looks names up among a request's own sources."""

import re
from collections.abc import Collection, Sequence

from veridic_core.pages import Page
from veridic_core.text.names import name_key, name_keys

_DEFINES = re.compile(r"(?:The )?(.{2,80}?)(?: \(|, | (?:is|was|are|were) (?:an?|the|one)\b)")


def find_sources(pages: Sequence[Page], names: Collection[str]) -> dict[str, list[Page]]:
    """The sources that go by each name. One whose title is not the name may open by defining it."""
    titled: dict[str, list[Page]] = {}
    defining: dict[str, list[Page]] = {}
    for page in pages:
        for key in name_keys(page) if page.title or page.aliases else ():
            if key in names:
                titled.setdefault(key, []).append(page)
        subject = _DEFINES.match(page.sentences[0].text) if page.sentences else None
        if subject and (key := name_key(subject[1])) in names:
            defining.setdefault(key, []).append(page)
    return defining | titled
