"""The built-in linker's precision and recall on ELEVANT's benchmarks, and its time on FEVER's claims.

    python benchmarks/linking.py INDEX wiki-fair.jsonl news-fair.jsonl --claims tune.jsonl

A link is a sentence and an entity. Recall counts the entities that have a page in the corpus, and every link
to another is an error. The labels give names and no titles, so any page of the right name is right.
"""

import argparse
import asyncio
import json
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from veridic_core.contracts import (
    LINK,
    LOOKUP,
    SEARCH,
    LinkRequest,
    LookupRequest,
    Passage,
    SearchRequest,
    Service,
)
from veridic_core.pages import Page
from veridic_core.tables import read_rows
from veridic_core.text.names import name_key, name_keys
from veridic_core.text.sentences import page_from_text
from veridic_core.verdicts import MAX_CLAIM_CHARACTERS, MAX_EVIDENCE
from veridic_gateway.passages import candidates_of
from veridic_linker import service as linker_service
from veridic_linker.options import LinkerOptions
from veridic_retrieval import service as retrieval_service
from veridic_retrieval.options import RetrievalOptions

Gold = dict[str, Any]


def labelled_sentences(path: Path, limit: int | None) -> Iterator[tuple[str, list[Gold]]]:
    for row in islice(read_rows(path, ["text"]), limit):
        article, (first, last) = row.fields, row.fields["evaluation_span"]
        text = article["text"]
        for sentence in page_from_text("", "", text).sentences:
            start, end = sentence.span or (0, 0)
            if first <= start and end <= last and end - start <= MAX_CLAIM_CHARACTERS:
                labels = [
                    label | {"text": text[slice(*label["span"])]}
                    for label in article["labels"]
                    if start <= label["span"][0] < end and label["name"] != "Unknown"
                ]
                yield text[start:end], labels


def is_page_of(label: Gold, page: Page) -> bool:
    """Wikidata's name may be the longer one that the lead opens with: "United States of America"."""
    name = name_key(label["name"])
    opening = name_key(page.sentences[0].text).removeprefix("the ") if page.sentences else ""
    return name in name_keys(page) or (" " in name and opening.startswith(f"{name} "))


async def has_page(label: Gold, retrieval: Service) -> bool:
    names = (name_key(label["name"]), name_key(label["text"]))
    found = await retrieval[LOOKUP](LookupRequest(names=names))
    return any(is_page_of(label, page) for pages in found.pages.values() for page in pages)


async def accuracy(path: Path, limit: int | None, retrieval: Service, linker: Service) -> dict[str, Any]:
    counts: dict[str, Counter[str]] = {"evidence": Counter(), "claim": Counter(), "lower_case": Counter()}
    for text, labels in labelled_sentences(path, limit):
        required = [label for label in labels if "parent" not in label and not label.get("optional")]
        wanted = {label["entity_id"]: label for label in required if await has_page(label, retrieval)}
        requests = {
            "evidence": LinkRequest(claim="It is so.", evidence=(Passage(page="", text=text),)),
            "claim": LinkRequest(claim=text, evidence=()),
            "lower_case": LinkRequest(claim=text.lower(), evidence=()),
        }
        for mode, request in requests.items():
            pages = [entity.lead for entity in (await linker[LINK](request)).entities]
            counts[mode]["links"] += len(pages)
            counts[mode]["right"] += sum(any(is_page_of(label, page) for label in labels) for page in pages)
            for label in wanted.values():
                found = any(is_page_of(label, page) for page in pages)
                for kind in ["all"] if label["text"].islower() else ["all", "named"]:
                    counts[mode].update({kind: 1, f"{kind} found": found})
    return {
        mode: {
            "links": count["links"],
            "precision": round(count["right"] / count["links"], 3),
            "recall_of_names": round(count["named found"] / count["named"], 3),
            "recall_with_common_nouns": round(count["all found"] / count["all"], 3),
        }
        for mode, count in counts.items()
    }


async def speed(claims: Path, limit: int, retrieval: Service, linker: Service) -> dict[str, float]:
    """Each claim goes with the first five sentences that a search finds: once new, then from the cache."""
    requests = []
    for row in islice(read_rows(claims, ["claim"]), limit):
        found = await retrieval[SEARCH](SearchRequest(claim=row.fields["claim"]))
        passages = [candidate.passage for hit in found.hits for candidate in candidates_of(hit.page)]
        evidence = tuple(passages[:MAX_EVIDENCE])
        requests.append(
            LinkRequest(claim=row.fields["claim"], evidence=evidence, generation=found.generation)
        )
    figures = {}
    for state in ("first", "cached"):
        times, started = [], time.process_time()
        for request in requests:
            before = time.perf_counter()
            await linker[LINK](request)
            times.append(time.perf_counter() - before)
        figures[f"{state}_median_ms"] = round(1000 * statistics.median(times), 2)
        figures[f"{state}_mean_cpu_ms"] = round(1000 * (time.process_time() - started) / len(requests), 2)
    return figures


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("index")
    parser.add_argument("benchmarks", nargs="*", type=Path)
    parser.add_argument("--claims", type=Path, help="claims to time the linker on")
    parser.add_argument("--limit", type=int, help="articles of each benchmark, and claims (500 by default)")
    arguments = parser.parse_args()
    figures: dict[str, Any] = {}
    async with (
        retrieval_service.open_service(RetrievalOptions(index=arguments.index)) as retrieval,
        linker_service.open_service(LinkerOptions(), retrieval[LOOKUP]) as linker,
    ):
        if arguments.claims:
            figures["speed"] = await speed(arguments.claims, arguments.limit or 500, retrieval, linker)
        for path in arguments.benchmarks:
            figures[path.name] = await accuracy(path, arguments.limit, retrieval, linker)
    print(json.dumps(figures))


if __name__ == "__main__":
    asyncio.run(main())
