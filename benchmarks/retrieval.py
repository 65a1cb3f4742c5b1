"""Page recall and latency of retrieval, on any index.

    python -m benchmarks.retrieval tune.jsonl --index FOLDER_OR_URL [--preset P] [--variant lower|typo]

Claims are FEVER's, or rows of {"claim", "pages"}, where any one of the pages will do. Latency covers every
claim, and recall those with gold pages.
"""

import argparse
import asyncio
import json
import re
import resource
import statistics
import time
from pathlib import Path

from benchmarks.accuracy_checks.typos import with_typo
from veridic.evaluation.cases import Case, page_id, read_records
from veridic_core.contracts import LOOKUP, SEARCH, LookupRequest, SearchRequest
from veridic_core.text.names import name_key
from veridic_retrieval.options import RetrievalOptions
from veridic_retrieval.service import open_service

CAPITALISED_RUN = re.compile(r"[A-Z]\w+(?: [A-Z]\w+)*")

VARIANTS = {"plain": lambda case: case.claim, "lower": lambda case: case.claim.lower(), "typo": with_typo}


def percentiles(seconds: list[float]) -> dict[str, float]:
    cuts = statistics.quantiles(seconds, n=100)
    return {f"p{percent}": round(1000 * cuts[percent - 1], 2) for percent in (50, 95, 99)}


async def measure(arguments: argparse.Namespace, cases: list[Case]) -> dict:
    searches, lookups, sentences, pages, every, some, cpu = [], [], [], [], [], [], 0.0
    async with open_service(RetrievalOptions(index=arguments.index, preset=arguments.preset)) as service:
        for case in cases:
            request = SearchRequest(claim=VARIANTS[arguments.variant](case))
            start, cpu_start = time.perf_counter(), time.process_time()
            reply = await service[SEARCH](request)
            searches.append(time.perf_counter() - start)
            cpu += time.process_time() - cpu_start
            found = {page_id(hit.page.id) for hit in reply.hits}
            texts = [sentence.text for hit in reply.hits for sentence in hit.page.sentences]
            sentences.append(len(texts))
            pages.append(len(found))
            if case.gold_pages:
                groups = [{page for page, _ in group} for group in case.evidence]
                every.append(any(group <= found for group in groups) or not found.isdisjoint(case.pages))
                some.append(not found.isdisjoint(case.gold_pages))
            if arguments.lookups:
                names = CAPITALISED_RUN.findall(". ".join([case.claim, *texts[:5]]))
                start = time.perf_counter()
                await service[LOOKUP](LookupRequest(names=tuple(map(name_key, names))))
                lookups.append(time.perf_counter() - start)
    return {
        "corpus_pages": reply.corpus.pages,
        "claims": len(cases),
        "every_gold_page": round(100 * statistics.mean(every), 2),
        "any_gold_page": round(100 * statistics.mean(some), 2),
        "mean_pages": round(statistics.mean(pages), 1),
        "mean_sentences": round(statistics.mean(sentences), 1),
        "search_ms": percentiles(searches),
        "search_cpu_ms": round(1000 * cpu / len(cases), 2),
        "lookup_ms": percentiles(lookups) if lookups else None,
        "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("claims", type=Path)
    parser.add_argument("--index", required=True)
    parser.add_argument("--preset", default="default")
    parser.add_argument("--variant", choices=VARIANTS, default="plain")
    parser.add_argument("--limit", type=int)
    parser.add_argument("--lookups", action="store_true", help="also time the look-up of the names found")
    arguments = parser.parse_args()
    cases = read_records(Case, arguments.claims, "claim", arguments.limit)
    settings = {"preset": arguments.preset, "variant": arguments.variant}
    print(json.dumps(settings | asyncio.run(measure(arguments, cases))))


if __name__ == "__main__":
    main()
