"""Page recall and latency of retrieval, on any index.

    python benchmarks/retrieval.py tune.jsonl --index FOLDER_OR_URL [--preset P] [--variant lower|typo]

Claims are FEVER's, or rows of {"claim", "pages"}, where any one of the pages will do. Latency covers every
claim, and recall those with gold pages.
"""

import argparse
import asyncio
import json
import random
import re
import resource
import statistics
import time
import unicodedata
from itertools import islice
from pathlib import Path

from veridic_core.contracts import LOOKUP, SEARCH, LookupRequest, SearchRequest
from veridic_core.text.names import name_key
from veridic_retrieval.options import RetrievalOptions
from veridic_retrieval.service import open_service

CAPITALISED_RUN = re.compile(r"[A-Z]\w+(?: [A-Z]\w+)*")


def gold_groups(row: dict) -> list[list[str]]:
    if "pages" in row:
        return [[page] for page in row["pages"]]
    groups = [[item[2] for item in group] for group in row["evidence"]]
    return [[unicodedata.normalize("NFC", page) for page in group] for group in groups if all(group)]


def with_typo(claim: str) -> str:
    """Drops, doubles, swaps or changes one letter, in the first capitalised word of five letters or more."""
    if not (word := re.search(r"[A-Z][a-z]{4,}", claim)):
        return claim
    chance = random.Random(claim)
    at = chance.randrange(word.start() + 1, word.end() - 1)
    one, two = claim[at : at + 2]
    return claim[:at] + chance.choice([two, one + one + two, two + one, "e" + two]) + claim[at + 2 :]


def percentiles(seconds: list[float]) -> dict[str, float]:
    cuts = statistics.quantiles(seconds, n=100)
    return {f"p{percent}": round(1000 * cuts[percent - 1], 2) for percent in (50, 95, 99)}


async def measure(arguments: argparse.Namespace, rows: list[dict]) -> dict:
    vary = {"plain": str, "lower": str.lower, "typo": with_typo}[arguments.variant]
    searches, lookups, sentences, pages, every, first, cpu = [], [], [], [], [], [], 0.0
    async with open_service(RetrievalOptions(index=arguments.index, preset=arguments.preset)) as service:
        for row in rows:
            start, cpu_start = time.perf_counter(), time.process_time()
            reply = await service[SEARCH](SearchRequest(claim=vary(row["claim"])))
            searches.append(time.perf_counter() - start)
            cpu += time.process_time() - cpu_start
            found = [unicodedata.normalize("NFC", hit.page.id) for hit in reply.hits]
            texts = [sentence.text for hit in reply.hits for sentence in hit.page.sentences]
            sentences.append(len(texts))
            pages.append(len(found))
            if groups := gold_groups(row):
                every.append(any(set(group) <= set(found) for group in groups))
                first.append(any(group[0] in found for group in groups))
            if arguments.lookups:
                names = CAPITALISED_RUN.findall(". ".join([row["claim"], *texts[:5]]))
                start = time.perf_counter()
                await service[LOOKUP](LookupRequest(names=tuple(map(name_key, names))))
                lookups.append(time.perf_counter() - start)
    return {
        "corpus_pages": reply.corpus.pages,
        "claims": len(rows),
        "every_gold_page": round(100 * statistics.mean(every), 2),
        "first_gold_page": round(100 * statistics.mean(first), 2),
        "mean_pages": round(statistics.mean(pages), 1),
        "mean_sentences": round(statistics.mean(sentences), 1),
        "search_ms": percentiles(searches),
        "search_cpu_ms": round(1000 * cpu / len(rows), 2),
        "lookup_ms": percentiles(lookups) if lookups else None,
        "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("claims", type=Path)
    parser.add_argument("--index", required=True)
    parser.add_argument("--preset", default="default")
    parser.add_argument("--variant", choices=["plain", "lower", "typo"], default="plain")
    parser.add_argument("--limit", type=int)
    parser.add_argument("--lookups", action="store_true", help="also time the look-up of the names found")
    arguments = parser.parse_args()
    with arguments.claims.open(encoding="utf-8") as file:
        rows = [json.loads(line) for line in islice(file, arguments.limit)]
    settings = {"preset": arguments.preset, "variant": arguments.variant}
    print(json.dumps(settings | asyncio.run(measure(arguments, rows))))


if __name__ == "__main__":
    main()
