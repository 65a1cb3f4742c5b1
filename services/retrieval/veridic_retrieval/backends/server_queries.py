"""One generation on a search server: its mapping and its queries, the same for both products."""

import hashlib
from collections.abc import Sequence

from pydantic_core import to_json

from veridic_core.errors import UnavailableError
from veridic_core.pages import Page
from veridic_core.text.names import name_key
from veridic_core.text.stopwords import STOPWORDS
from veridic_retrieval.backends.fields import MAX_KEY_CHARACTERS
from veridic_retrieval.backends.interface import Card, Query
from veridic_retrieval.backends.server_client import Json, RefusedError, ServerClient
from veridic_retrieval.manifest import Manifest

_STEMMED = {"type": "text", "analyzer": "stems", "index_options": "freqs"}
_STORED = {"type": "text", "index": False, "store": True}
ANALYSIS = {
    "analyzer": {"stems": {"tokenizer": "whitespace", "filter": ["stopwords", "stem"]}},
    "filter": {
        "stopwords": {"type": "stop", "stopwords": sorted(STOPWORDS)},
        "stem": {"type": "stemmer", "language": "porter2"},
    },
}
MAPPING = {
    "dynamic": "strict",
    "_source": {"enabled": False},  # Filtering a source would parse a whole page to read its title.
    "properties": {
        "id": {"type": "keyword", "store": True},
        "title_key": {"type": "keyword", "doc_values": False},
        "names": {"type": "keyword"},
        "size": {"type": "long", "index": False},
        **dict.fromkeys(("title_words", "body_words"), _STEMMED),
        **dict.fromkeys(("title", "aliases", "lead", "page"), _STORED),
    },
}
PAGE_FIELDS = ["page", "lead"]
"""`lead` is always there, and `page` only when it is longer."""

_MAX_WORDS = 450  # A query has at most 1,024 clauses, counted across fields.
_NAMES_AT_ONCE = 1_000
_IDS_AT_ONCE = 10_000


def document_id(page_id: str) -> str:
    """An `_id` has at most 512 bytes, and a page's id may be a long path."""
    return hashlib.blake2b(page_id.encode(), digest_size=15).hexdigest()


def stored_page(hit: Json) -> Page:
    return Page.model_validate_json((hit["fields"].get("page") or hit["fields"]["lead"])[0])


def search_all(client: ServerClient, index: str, bodies: Sequence[Json], wait: float = 0) -> list[Json]:
    """Runs searches in one round trip. The server reports failed and partial ones inside a 200."""
    if not bodies:
        return []
    header = b'{"allow_partial_search_results":false}\n'
    lines = b"".join(header + to_json({"track_total_hits": False} | body) + b"\n" for body in bodies)
    replies: list[Json] = client.request("POST", f"/{index}/_msearch", lines, wait=wait)["responses"]
    for reply in replies:
        if "error" in reply:
            raise RefusedError(client.location, reply.get("status", 500), reply["error"])
        if reply["timed_out"] or reply["_shards"]["successful"] < reply["_shards"]["total"]:
            raise UnavailableError(f"The search server at {client.location} gave a partial result.")
    return replies


class ServerSnapshot:
    def __init__(self, client: ServerClient, index: str, manifest: Manifest) -> None:
        self.manifest = manifest
        self._client = client
        self._index = index

    def ids(self, prefix: str) -> list[str]:
        found: list[str] = []
        while True:
            bound = {"gt": found[-1]} if found else {"gte": prefix}
            body = {"query": {"range": {"id": bound}}, "sort": "id", "size": _IDS_AT_ONCE}
            hits = self._search([body | {"stored_fields": "_none_"}])[0]["hits"]["hits"]
            found += (more := [hit["sort"][0] for hit in hits if hit["sort"][0].startswith(prefix)])
            if len(more) < _IDS_AT_ONCE:
                return found

    def search(self, queries: Sequence[Query]) -> list[list[Card]]:
        replies = self._search([_search_body(query) for query in queries])
        return [[_card(hit) for hit in reply["hits"]["hits"]] for reply in replies]

    def pages(self, cards: Sequence[Card]) -> list[Page]:
        if not cards:
            return []
        body = {"ids": [document_id(card.id) for card in cards]}
        reply = self._client.request(
            "POST", f"/{self._index}/_mget", body, stored_fields=",".join(PAGE_FIELDS)
        )
        for document in reply["docs"]:
            if not document.get("found"):
                raise RefusedError(self._client.location, 500, document.get("error"))
        return [stored_page(document) for document in reply["docs"]]

    def leads(self, names: Sequence[str], limit: int) -> dict[str, list[Page]]:
        names = [name for name in names if len(name) < MAX_KEY_CHARACTERS]
        starts = range(0, len(names), _NAMES_AT_ONCE)
        found = {}
        for reply in self._search([_leads_body(names[at : at + _NAMES_AT_ONCE], limit) for at in starts]):
            for bucket in reply["aggregations"]["names"]["buckets"]:
                name, hits = bucket["key"], bucket["pages"]["hits"]["hits"]
                hits.sort(key=lambda hit: -hit["sort"][1])
                # The server put first the exact titles for any of the names, and not just for this one.
                found[name] = sorted(map(stored_page, hits), key=lambda page: name_key(page.title) != name)
        return found

    def _search(self, bodies: Sequence[Json]) -> list[Json]:
        return search_all(self._client, self._index, bodies)


def _card(hit: Json) -> Card:
    fields = hit["fields"]
    return Card(fields["id"][0], fields["title"][0], fields.get("aliases", ()), hit["_score"])


def _search_body(query: Query) -> Json:
    text = " ".join(sorted(query.words, key=len, reverse=True)[:_MAX_WORDS])
    in_title = {"query": text, "boost": query.title_weight}
    clauses: Json = {"should": [{"match": {"body_words": text}}, {"match": {"title_words": in_title}}]}
    if query.names is not None:
        names = [name for name in query.names if len(name) < MAX_KEY_CHARACTERS]
        if query.match == "typo" and names:
            edit = {"fuzziness": 1, "rewrite": "constant_score"}
            near = [{"fuzzy": {"names": edit | {"value": name}}} for name in names]
            clauses["filter"] = {"bool": {"should": near}}
        else:
            clauses["filter"] = {"terms": {"title_key" if query.match == "title" else "names": names}}
    return {"query": {"bool": clauses}, "size": query.limit, "stored_fields": ["id", "title", "aliases"]}


def _leads_body(names: Sequence[str], limit: int) -> Json:
    pages = {"top_hits": {"size": limit, "sort": ["_score", {"size": "desc"}], "stored_fields": ["lead"]}}
    # The map hint spares the server from numbering every name in the index.
    by_name = {"field": "names", "include": names, "size": len(names), "execution_hint": "map"}
    return {
        "size": 0,
        "query": {"bool": {"filter": {"terms": {"names": names}}, "should": {"terms": {"title_key": names}}}},
        "aggs": {"names": {"terms": by_name, "aggs": {"pages": pages}}},
    }
