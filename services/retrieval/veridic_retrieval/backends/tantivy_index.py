"""One generation of the embedded index, as a tantivy folder: its schema, its queries and its writer."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import tantivy
from tantivy import Filter, Occur

from veridic_core.errors import UnavailableError
from veridic_core.pages import Page
from veridic_core.text.names import name_key
from veridic_core.text.stopwords import STOPWORDS
from veridic_retrieval.backends.fields import MAX_KEY_CHARACTERS, Fields
from veridic_retrieval.backends.interface import Card, Query
from veridic_retrieval.manifest import Manifest

_WRITER_BYTES = 400_000_000
_SEEN_BITS = 1 << 28
_SAME_KEY_LIMIT = 100


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("id", stored=True, tokenizer_name="raw", index_option="basic")
    for name in ("title_key", "names"):
        builder.add_text_field(name, tokenizer_name="raw", index_option="basic")
    for name in ("title_words", "body_words"):
        builder.add_text_field(name, tokenizer_name="stems", index_option="freq")
    for name in ("title", "aliases", "page", "lead"):
        builder.add_bytes_field(name, stored=True)
    builder.add_unsigned_field("size", fast=True)
    return builder.build()


def _analyzer() -> tantivy.TextAnalyzer:
    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.whitespace())
    return builder.filter(Filter.custom_stopword(sorted(STOPWORDS))).filter(Filter.stemmer("english")).build()


_SCHEMA = _schema()
_STEMS = _analyzer()


def _term(field: str, value: str, index_option: str = "basic") -> tantivy.Query:
    return tantivy.Query.term_query(_SCHEMA, field, value, index_option)


def _any_of(queries: Iterable[tantivy.Query]) -> tantivy.Query:
    return tantivy.Query.boolean_query([(Occur.Should, query) for query in queries])


def _stored(document: tantivy.Document, field: str) -> bytes:
    return document.get_first(field) or b""


def _searcher(folder: Path) -> tantivy.Searcher:
    index = tantivy.Index.open(str(folder))
    index.config_reader("manual")
    return index.searcher()


class TantivySnapshot:
    """Maps every file on opening, so it outlives the folder."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.manifest = manifest
        try:
            self._searcher = _searcher(folder)
        except ValueError:  # tantivy writes a lock file even to read, and the folder may be read-only.
            with tempfile.TemporaryDirectory() as links:
                for file in index_files(folder):
                    Path(links, file.name).symlink_to(file.absolute())
                self._searcher = _searcher(Path(links))

    def ids(self, prefix: str) -> list[str]:
        undeleted = tantivy.Query.all_query()
        return sorted(
            term for term, count in self._searcher.terms_with_prefix("id", prefix, undeleted) if count
        )

    def search(self, queries: Sequence[Query]) -> list[list[Card]]:
        documents: dict[tuple[int, int], tantivy.Document] = {}
        results = []
        for query in queries:
            cards = []
            for score, address in self._hits(query):
                if (key := (address.segment_ord, address.doc)) not in documents:
                    documents[key] = self._searcher.doc(address)
                document = documents[key]
                aliases = [alias.decode() for alias in document.get_all("aliases")]
                title = _stored(document, "title").decode()
                cards.append(Card(str(document.get_first("id")), title, aliases, score, document))
            results.append(cards)
        return results

    def pages(self, cards: Sequence[Card]) -> list[Page]:
        documents = [card.handle for card in cards if isinstance(card.handle, tantivy.Document)]
        return [Page.model_validate_json(_stored(document, "page")) for document in documents]

    def leads(self, names: Sequence[str], limit: int) -> dict[str, list[Page]]:
        found = {}
        for name in names:
            if not (count := self._searcher.doc_freq("names", name)):
                continue
            addresses: dict[tuple[int, int], tantivy.DocAddress] = {}
            for field in ("title_key", "names") if count > 1 else ("names",):
                hits = self._searcher.search(_term(field, name), limit, False, order_by_field="size").hits
                addresses |= {(address.segment_ord, address.doc): address for _, address in hits}
            if documents := [self._searcher.doc(address) for address in list(addresses.values())[:limit]]:
                stored = [_stored(document, "lead") or _stored(document, "page") for document in documents]
                found[name] = [Page.model_validate_json(lead) for lead in stored]
        return found

    def _hits(self, query: Query) -> list[tuple[float, tantivy.DocAddress]]:
        # A flat union of term queries is the one shape for which tantivy skips blocks that cannot win.
        stems = dict.fromkeys(_STEMS.analyze(" ".join(query.words)))
        clauses = [(Occur.Should, _term("body_words", stem, "freq")) for stem in stems]
        for stem in stems if query.title_weight else ():
            in_title = tantivy.Query.boost_query(_term("title_words", stem, "freq"), query.title_weight)
            clauses.append((Occur.Should, in_title))
        if query.names is not None:
            if query.match == "typo":
                named = _any_of(
                    tantivy.Query.fuzzy_term_query(_SCHEMA, "names", name) for name in query.names
                )
            else:
                field = "names" if query.match == "name" else "title_key"
                # Few of a claim's phrases are names, and asking is far cheaper than a term set's automaton.
                named = _any_of(
                    _term(field, name) for name in query.names if self._searcher.doc_freq(field, name)
                )
            clauses.append((Occur.Must, tantivy.Query.const_score_query(named, 0)))
        return self._searcher.search(tantivy.Query.boolean_query(clauses), query.limit, count=False).hits


class TantivyDraft:
    def __init__(self, folder: Path, generation: str, publish: Callable[[Manifest], None]) -> None:
        self.generation = generation
        self._folder = folder.parent
        self._publish = publish
        self._index = tantivy.Index(_SCHEMA, str(folder))
        self._index.config_reader("manual")
        self._index.register_tokenizer("stems", _analyzer())
        self._flushed = self._index.searcher()
        self._has_base = self._flushed.num_docs > 0
        self._writer: tantivy.IndexWriter | None = None
        self._seen = bytearray(_SEEN_BITS // 8)

    def add(self, fields: Fields) -> None:
        document = tantivy.Document()
        document.add_text("id", fields["id"])
        document.add_text("title_key", fields["title_key"])
        document.add_text("title_words", fields["title_words"])
        document.add_text("body_words", fields["body_words"])
        for name in fields["names"]:
            document.add_text("names", name)
        for alias in fields["aliases"]:
            document.add_bytes("aliases", alias.encode())
        document.add_bytes("title", fields["title"].encode())
        document.add_bytes("page", fields["page"].encode())
        if fields["lead"]:
            document.add_bytes("lead", fields["lead"].encode())
        document.add_unsigned("size", fields["size"])
        if self._may_hold(fields["id"]):
            self.remove(fields["id"])
        with write_errors(self._folder):
            self._open_writer().add_document(document)

    def remove(self, page_id: str) -> None:
        self._open_writer().delete_documents_by_term("id", page_id)

    def flush(self) -> int:
        with write_errors(self._folder):
            self._open_writer().commit()
            self.close()
            self._index.reload()
        self._flushed = self._index.searcher()
        return self._flushed.num_docs

    def titled(self, titles: Sequence[str]) -> list[Page]:
        pages = []
        for title in titles:
            query = _term("title_key", name_key(title)[:MAX_KEY_CHARACTERS])
            for _, address in self._flushed.search(query, _SAME_KEY_LIMIT, count=False).hits:
                if _stored(document := self._flushed.doc(address), "title").decode() == title:
                    pages.append(Page.model_validate_json(_stored(document, "page")))
        return pages

    def publish(self, manifest: Manifest) -> None:
        self._publish(manifest)

    def close(self) -> None:
        """Waits for tantivy's threads, after which nothing writes to the folder."""
        if (writer := self._writer) is not None:
            self._writer = None
            writer.wait_merging_threads()

    def _open_writer(self) -> tantivy.IndexWriter:
        if self._writer is None:
            # One thread keeps up with Python, and keeps the pages in order, so ties always break alike.
            self._writer = self._index.writer(_WRITER_BYTES, num_threads=1)
        return self._writer

    def _may_hold(self, page_id: str) -> bool:
        """A Bloom filter, since tantivy keeps every delete in memory and tries it on every segment."""
        byte, bit = divmod(hash(page_id) % _SEEN_BITS, 8)
        seen = self._seen[byte] >> bit & 1
        self._seen[byte] |= 1 << bit
        return bool(seen or (self._has_base and self._flushed.doc_freq("id", page_id)))


def index_files(folder: Path) -> list[Path]:
    """The files of a generation. tantivy never edits a file in place, so generations can share them."""
    return [file for file in folder.iterdir() if file.suffix != ".lock"]


@contextmanager
def write_errors(index: Path) -> Iterator[None]:
    """tantivy reports every failure, a full disk included, as a ValueError."""
    try:
        yield
    except (OSError, ValueError) as error:
        raise UnavailableError(f"Cannot write the index at {index}: {error}") from None
