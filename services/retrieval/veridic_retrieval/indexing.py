"""Writes, trims and describes an index, on either backend. Everything here blocks."""

from collections.abc import Iterable
from contextlib import closing
from datetime import UTC, datetime

from veridic_core.errors import InvalidInputError, UnavailableError
from veridic_core.pages import Corpus, Record
from veridic_retrieval.backends.choice import open_backend, starter_backend
from veridic_retrieval.backends.interface import Backend, Draft, no_index
from veridic_retrieval.corpus import CorpusStream, Redirect
from veridic_retrieval.manifest import FORMAT, Manifest, Part
from veridic_retrieval.options import RetrievalOptions
from veridic_retrieval.preparation import prepared
from veridic_retrieval.redirects import Redirects


class IndexDescription(Record):
    backend: str
    location: str
    corpus: Corpus
    parts: tuple[Part, ...]
    """The corpora that were added since the last rebuild."""
    format: int
    generation: str
    written: str


def write_index(
    options: RetrievalOptions, stream: CorpusStream, *, rebuild: bool = False, drop: Iterable[str] = ()
) -> Corpus:
    """Adds the stream's pages, each in place of any with its id; `rebuild` also drops all others.

    `drop` is read after the stream, and holds ids to remove in the same atomic write.
    """
    with closing(open_backend(options)) as backend, backend.writing():
        base = None if rebuild else backend.manifest()
        if base and stream.demo and not base.demo:
            raise InvalidInputError(f"The starter corpus is never mixed with the one at {backend.location}.")
        return _write(backend, stream, None if base and base.demo else base, drop).corpus


def remove_pages(options: RetrievalOptions, ids: Iterable[str]) -> int:
    """Removes the pages with these ids, and returns how many of them there were."""
    with closing(open_backend(options)) as backend:
        _existing(backend)  # Before `writing`, which would create a mistyped folder.
        with backend.writing(), backend.draft(base := _existing(backend)) as draft:
            for page_id in ids:
                draft.remove(page_id)
            if (pages := draft.flush()) != base.pages:
                _publish(draft, pages, base.parts, demo=base.demo)
            return base.pages - pages


def page_ids(options: RetrievalOptions, prefix: str = "") -> list[str]:
    """The ids that start with `prefix`, in order; none if nothing was ever indexed."""
    with closing(open_backend(options)) as backend:
        return backend.read(lambda snapshot: snapshot.ids(prefix)) if backend.manifest() else []


def describe_index(options: RetrievalOptions) -> IndexDescription:
    """The index that a service with these options would search."""
    with closing(open_backend(options)) as named:
        backend = open_starter(options) if options.index is None and named.manifest() is None else named
        manifest = _existing(backend)
    details = manifest.model_dump(include={"parts", "format", "generation", "written"})
    return IndexDescription(
        backend=backend.kind, location=backend.location, corpus=manifest.corpus, **details
    )


def seed_index(options: RetrievalOptions) -> Corpus:
    """Indexes the starter corpus if nothing was ever indexed, and returns what the index holds."""
    with closing(open_backend(options)) as backend:
        return _seed(backend).corpus


def open_starter(options: RetrievalOptions) -> Backend:
    """The starter corpus, indexed in the cache folder on first use."""
    backend = starter_backend(options)
    _seed(backend)
    return backend


def _seed(backend: Backend) -> Manifest:
    if manifest := backend.manifest():
        return manifest
    from veridic_retrieval.starter.corpus import starter_corpus

    try:
        with backend.writing():
            return backend.manifest() or _write(backend, starter_corpus(), None)
    except UnavailableError:
        if manifest := backend.manifest():  # Another writer got there first, which does as well.
            return manifest
        raise


def _existing(backend: Backend) -> Manifest:
    if manifest := backend.manifest():
        return manifest
    raise no_index(backend.location)


def _write(
    backend: Backend, stream: CorpusStream, base: Manifest | None, drop: Iterable[str] = ()
) -> Manifest:
    with backend.draft(base) as draft, closing(Redirects()) as redirects:
        added = 0
        with closing(prepared(stream.entries)) as entries:
            for entry in entries:
                if isinstance(entry, Redirect):
                    redirects.add(entry)
                else:
                    draft.add(entry)
                    added += 1
        if not added and not (base and redirects.count):
            raise InvalidInputError(f"{stream.name} holds no pages, so the index was left as it was.")
        for page_id in drop:
            draft.remove(page_id)
        pages = draft.flush()
        if redirects.count:
            redirects.apply(draft)
            pages = draft.flush()
        parts = {part.name: part for part in (base.parts if base and base.pages else ())}
        parts[stream.name] = Part(name=stream.name, as_of=stream.as_of, licence=stream.licence)
        return _publish(draft, pages, tuple(parts.values()), demo=stream.demo)


def _publish(draft: Draft, pages: int, parts: tuple[Part, ...], *, demo: bool) -> Manifest:
    written = datetime.now(UTC).isoformat(timespec="seconds")
    manifest = Manifest(
        format=FORMAT, generation=draft.generation, written=written, pages=pages, parts=parts, demo=demo
    )
    draft.publish(manifest)
    return manifest
