"""The index on Elasticsearch or OpenSearch: an alias for the read-only index of the current generation."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress

from veridic_core.errors import InvalidInputError, UnavailableError, VeridicError
from veridic_core.pages import Page
from veridic_core.text.names import name_key
from veridic_retrieval.backends.fields import MAX_KEY_CHARACTERS, Fields
from veridic_retrieval.backends.interface import Draft, Snapshot, T, no_index
from veridic_retrieval.backends.server_bulk import WRITE_SECONDS, Bulk
from veridic_retrieval.backends.server_client import Json, RefusedError, ServerClient
from veridic_retrieval.backends.server_queries import (
    ANALYSIS,
    MAPPING,
    PAGE_FIELDS,
    ServerSnapshot,
    search_all,
    stored_page,
)
from veridic_retrieval.manifest import Manifest, new_generation, parse_manifest
from veridic_retrieval.options import RetrievalOptions

_TRUST_SECONDS = 1  # A reader learns of a write when its index is deleted, or after this if that never came.


class ServerIndex:
    """A server has no lock that dies with its holder, so of two writers the first to publish wins."""

    def __init__(self, options: RetrievalOptions) -> None:
        self._options = options
        self._client = ServerClient(options)
        self.kind, self.location = self._client.kind, self._client.location
        self._prefix = f"{self._client.name}-generation-"
        self._generation = re.compile(re.escape(self._prefix) + "[0-9a-f]{16}")
        self._snapshot: ServerSnapshot | None = None
        self._trusted_until = 0.0
        self._replacing: str | None = None
        self._published: str | None = None

    def manifest(self) -> Manifest | None:
        _, text = self._current()
        return parse_manifest(text, self.location) if text else None

    def read(self, work: Callable[[Snapshot], T]) -> T:
        snapshot = self._snapshot
        if snapshot is None or time.monotonic() > self._trusted_until:
            snapshot = self._open()
        while True:
            try:
                return work(snapshot)
            except UnavailableError:
                failed, snapshot = snapshot, self._open()
                if failed.manifest == snapshot.manifest:
                    raise

    def close(self) -> None:
        self._client.close()

    @contextmanager
    def writing(self) -> Iterator[None]:
        self._replacing, _ = self._current()
        try:
            yield
        except RefusedError:
            if self._current()[0] == self._replacing:
                raise
            message = f"Another process is writing the index at {self.location}, and finished first."
            raise UnavailableError(f"{message} Run this write again.") from None

    @contextmanager
    def draft(self, base: Manifest | None) -> Iterator[Draft]:
        generation = new_generation()
        index = self._prefix + generation
        try:
            self._create(index, base)
            with closing(Bulk(self._client, f"{index}-draft")) as bulk:
                yield ServerDraft(self._client, index, generation, bulk, self._publish)
        finally:
            if self._published != index:
                self._discard(index)

    def _discard(self, index: str) -> None:
        """Goes by way of the draft's alias, which publishing removes, so it never deletes a served index."""
        unpublished = {"remove": {"index": index, "alias": f"{index}-draft", "must_exist": True}}
        with suppress(VeridicError):
            self._client.request("POST", "/_aliases", {"actions": [unpublished]})
            self._client.request("DELETE", f"/{index}")

    def _current(self) -> tuple[str | None, str | None]:
        """The index behind the alias, and its manifest."""
        try:
            indexes = self._client.request("GET", f"/{self._client.name}/_mapping")
        except RefusedError as error:
            if error.kind == "index_not_found_exception":
                return None, None
            raise
        if len(indexes) != 1 or not self._generation.fullmatch(index := next(iter(indexes))):
            raise InvalidInputError(
                f"{self.location} is not an index that Veridic made. Choose another name."
            )
        return index, indexes[index]["mappings"].get("_meta", {}).get("veridic", "{}")

    def _open(self) -> ServerSnapshot:
        if (manifest := self.manifest()) is None:
            raise no_index(self.location)
        self._snapshot = snapshot = ServerSnapshot(self._client, self._prefix + manifest.generation, manifest)
        self._trusted_until = time.monotonic() + _TRUST_SECONDS
        return snapshot

    def _create(self, index: str, base: Manifest | None) -> None:
        replicas = self._options.search_replicas
        settings: Json = (
            {"auto_expand_replicas": "0-1"} if replicas is None else {"number_of_replicas": replicas}
        )
        body: Json = {"settings": settings, "aliases": {f"{index}-draft": {}}}
        if base:  # A clone links the base's files, so a small addition to a large index stays cheap.
            path = f"/{self._prefix}{base.generation}/_clone/{index}"
            settings["blocks.write"] = None
        else:
            path = f"/{index}"
            settings |= {"number_of_shards": self._options.search_shards, "refresh_interval": "-1"}
            settings["analysis"], body["mappings"] = ANALYSIS, MAPPING
        reply = self._client.request("PUT", path, body, wait=WRITE_SECONDS, timeout=f"{WRITE_SECONDS - 10}s")
        if not reply.get("shards_acknowledged"):
            raise UnavailableError(
                f"The search server at {self.location} could not start the new index's shards."
            )

    def _publish(self, manifest: Manifest) -> None:
        index, request = self._prefix + manifest.generation, self._client.request
        request("PUT", f"/{index}/_mapping", {"_meta": {"veridic": manifest.model_dump_json()}})
        request("PUT", f"/{index}/_settings", {"index.blocks.write": True})
        # The served index, and the drafts begun before this swap, which can never be published. They go only
        # once every node knows of the swap, so that a reader who finds its index gone also finds the next.
        listed = request("GET", f"/{self._prefix}*/_alias")
        doomed = [other for other in listed if self._generation.fullmatch(other) and other != index]
        actions: list[Json] = [
            # An alias has one write index, so this fails whole if another writer has published meanwhile.
            {"add": {"index": index, "alias": self._client.name, "is_write_index": True}},
            {"remove": {"index": index, "alias": f"{index}-draft", "must_exist": True}},
        ]
        if self._replacing:
            actions.append(
                {"remove": {"index": self._replacing, "alias": self._client.name, "must_exist": True}}
            )
        try:
            request("POST", "/_aliases", {"actions": actions}, wait=WRITE_SECONDS)
        except VeridicError:
            if self._current()[0] != index:  # Otherwise only the reply was lost.
                raise
        self._published = index
        for other in doomed:
            with suppress(VeridicError):
                request("DELETE", f"/{other}", ignore_unavailable="true")


class ServerDraft:
    def __init__(
        self,
        client: ServerClient,
        index: str,
        generation: str,
        bulk: Bulk,
        publish: Callable[[Manifest], None],
    ) -> None:
        self.generation = generation
        self._client = client
        self._index = index
        self._bulk = bulk
        self._publish = publish

    def add(self, fields: Fields) -> None:
        self._bulk.add(fields)

    def remove(self, page_id: str) -> None:
        self._bulk.remove(page_id)

    def flush(self) -> int:
        self._bulk.finish()
        shards = self._client.request("POST", f"/{self._index}/_refresh", wait=WRITE_SECONDS)["_shards"]
        if shards["failed"]:
            raise UnavailableError(f"The search server at {self._client.location} failed to refresh a shard.")
        return int(self._search({"size": 0, "track_total_hits": True})["total"]["value"])

    def titled(self, titles: Sequence[str]) -> list[Page]:
        query = {"terms": {"title_key": [name_key(title)[:MAX_KEY_CHARACTERS] for title in titles]}}
        hits = self._search({"query": query, "size": 10_000, "stored_fields": PAGE_FIELDS})["hits"]
        return [page for page in map(stored_page, hits) if page.title in titles]

    def publish(self, manifest: Manifest) -> None:
        self._publish(manifest)

    def _search(self, body: Json) -> Json:
        hits: Json = search_all(self._client, self._index, [body], WRITE_SECONDS)[0]["hits"]
        return hits
