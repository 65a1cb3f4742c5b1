"""Turns redirects into aliases. Wikipedia has over ten million, so they wait on disk for their pages."""

import sqlite3
from itertools import groupby, islice
from operator import itemgetter

from veridic_retrieval.backends.fields import page_fields
from veridic_retrieval.backends.interface import Draft
from veridic_retrieval.corpus import Redirect

_BATCH = 200


class Redirects:
    def __init__(self) -> None:
        self.count = 0
        self._database = sqlite3.connect("")  # A temporary file that goes with the process.
        self._database.execute("CREATE TABLE redirects (title TEXT, alias TEXT)")

    def add(self, redirect: Redirect) -> None:
        self._database.execute("INSERT INTO redirects VALUES (?, ?)", (redirect.title, redirect.alias))
        self.count += 1

    def apply(self, draft: Draft) -> None:
        """Rewrites the flushed pages that have redirects. A redirect to no page is dropped."""
        rows = self._database.execute("SELECT title, alias FROM redirects ORDER BY title, rowid")
        groups = ((title, [alias for _, alias in group]) for title, group in groupby(rows, itemgetter(0)))
        while aliases := dict(islice(groups, _BATCH)):
            for page in draft.titled(list(aliases)):
                merged = tuple(dict.fromkeys((*page.aliases, *aliases[page.title])))
                if merged != page.aliases:
                    draft.add(page_fields(page.model_copy(update={"aliases": merged})))

    def close(self) -> None:
        self._database.close()
