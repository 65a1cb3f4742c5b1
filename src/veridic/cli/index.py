"""`veridic index`, `remove` and `describe`."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from veridic.cli.console import note, out, plain
from veridic.cli.options import Index, Json
from veridic.cli.progress import progress
from veridic_core.errors import InvalidInputError

if TYPE_CHECKING:
    from veridic_retrieval.corpus import Entry
    from veridic_retrieval.options import RetrievalOptions

_SKIPS_SHOWN = 20


def index(
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="PATH...", help="Files, folders or zips; or 'fever', to download FEVER's dump."
        ),
    ] = None,
    index: Index = None,
    rebuild: Annotated[bool, typer.Option("--rebuild", help="Replace everything in the index.")] = False,
    prune: Annotated[bool, typer.Option("--prune", help="Remove documents that are gone from PATH.")] = False,
    skip_bad: Annotated[
        bool, typer.Option("--skip-bad", help="Report a bad document or row and go on, where it would stop.")
    ] = False,
    name: Annotated[str | None, typer.Option(help="What verdicts call this corpus.")] = None,
    as_of: Annotated[str | None, typer.Option(help="The corpus's date, such as 2024-06.")] = None,
    licence: Annotated[
        str | None, typer.Option("--licence", "--license", help="The corpus's licence.")
    ] = None,
    seed: Annotated[
        bool, typer.Option("--seed", help="Index the starter corpus, only if nothing was ever indexed.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Add documents to the index, each in place of its earlier version.

    Reads text, Markdown, HTML, PDF, DOCX, JSON Lines, CSV, Parquet, MediaWiki XML and FEVER's dump.
    """
    from veridic.settings import load_settings
    from veridic_retrieval.indexing import seed_index, write_index
    from veridic_retrieval.readers.formats import read_corpus
    from veridic_retrieval.readers.ids import ids_under, orphaned, outdated
    from veridic_retrieval.readers.reading import Reading

    settings = load_settings(index=index)
    if seed == bool(paths) or (seed and rebuild) or "" in (paths or ()):
        raise InvalidInputError("Give the files or folders to index, or 'fever', or else --seed alone.")
    if not paths:
        corpus = seed_index(settings)
        out.print(f"The index holds {_count(corpus.pages, 'page')}: {corpus.name}.", soft_wrap=True)
        return
    files = [
        _fever_dump(settings) if path == "fever" and not Path(path).exists() else Path(path) for path in paths
    ]
    earlier = [] if rebuild else [id for file in files for id in ids_under(settings, file)]
    reading = Reading(skip_bad=skip_bad, defer=True)
    try:
        with progress("Indexing", unit="bytes") as bar:

            def followed(entries: Iterable["Entry"]) -> Iterator["Entry"]:
                for entry in entries:
                    bar.update(reading.done_bytes, reading.total_bytes)
                    yield entry

            stream = read_corpus(files, name=name, reading=reading)
            stream = replace(stream, as_of=as_of or stream.as_of, licence=licence or stream.licence)
            drop = chain(outdated(earlier, reading), orphaned(earlier, reading) if prune else ())
            corpus = write_index(
                settings, replace(stream, entries=followed(stream.entries)), rebuild=rebuild, drop=drop
            )
    finally:
        _report(reading.skipped)
    if gone := len(set(orphaned(earlier, reading))):
        advice = "Removed" if prune else "Add --prune to remove"
        note(f"{advice} {_count(gone, 'page')} whose file is gone.", "yellow")
    if as_json:
        typer.echo(
            json.dumps({"indexed": reading.pages, "skipped": reading.skipped, "corpus": corpus.model_dump()})
        )
    else:
        summary = (
            f"Indexed {_count(reading.pages, 'page')}. The index now holds {corpus.pages:,}: {corpus.name}."
        )
        out.print(summary, soft_wrap=True)


def remove(
    targets: Annotated[
        list[str],
        typer.Argument(metavar="ID_OR_PATH...", help="Page ids, or files and folders that you indexed."),
    ],
    index: Index = None,
) -> None:
    """Remove documents from the index. The files themselves are left alone."""
    from veridic.settings import load_settings
    from veridic_retrieval.indexing import remove_pages
    from veridic_retrieval.readers.ids import ids_named

    settings = load_settings(index=index)
    removed = remove_pages(settings, (id for target in targets for id in ids_named(settings, target)))
    out.print(f"Removed {_count(removed, 'page')}.")


def describe(index: Index = None, as_json: Json = False) -> None:
    """Show what the index holds, and where it is."""
    from veridic.settings import load_settings
    from veridic_retrieval.indexing import describe_index

    found = describe_index(load_settings(index=index))
    if as_json:
        typer.echo(found.model_dump_json())
        return
    facts = {
        "Corpus": found.corpus.name,
        "Pages": f"{found.corpus.pages:,}",
        "As of": found.corpus.as_of,
        "Licence": found.corpus.licence,
        "Parts": ", ".join(part.name for part in found.parts) if len(found.parts) > 1 else None,
        "Location": f"{found.location} ({found.backend})",
        "Written": f"{found.written} (generation {found.generation}, format {found.format})",
    }
    for label, value in facts.items():
        if value:
            out.print(plain(f"{label:<10}", "dim") + plain(value), soft_wrap=True)
    if found.corpus.demo:
        note("A model wrote this demo corpus. `veridic index PATH` or `veridic index fever` replaces it.")


def _fever_dump(options: "RetrievalOptions") -> Path:
    from veridic_retrieval.download import download_zip

    with progress("Downloading FEVER", unit="bytes") as bar:
        dump = download_zip(options.fever_url, options.cache_dir / "downloads", bar.update)
    note(f"The download is kept at {dump}. You can delete it once it is indexed.", "dim")
    return dump


def _report(skipped: list[str]) -> None:
    for reason in skipped[:_SKIPS_SHOWN]:
        note(f"Skipped: {reason}", "yellow")
    if len(skipped) > _SKIPS_SHOWN:
        note(f"Skipped {len(skipped) - _SKIPS_SHOWN:,} more, which --json lists.", "yellow")


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
