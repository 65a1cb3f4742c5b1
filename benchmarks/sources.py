"""Times claims against a request's own sources: a whole text, and one claim against a long source.

    python benchmarks/sources.py DATA/scifact/corpus.jsonl.gz [--scale 10]

The sources are real abstracts, from JSON Lines with a `text` field. Times are medians, with the models warm.
"""

import argparse
import asyncio
import json
import resource
import statistics
import time
from itertools import cycle
from pathlib import Path

from veridic.settings import load_settings
from veridic.wiring import open_gateway
from veridic_core.checks import CheckRequest
from veridic_core.gateway import CHECK, VERIFY
from veridic_core.tables import read_rows
from veridic_core.text.sentences import page_from_text
from veridic_core.verdicts import MAX_SOURCE_BYTES, Source, VerifyRequest

LAST_SENTENCE = "The Brenna viaduct was closed to traffic in 1994."


def prose(corpus: Path, size: int) -> str:
    """`size` bytes of paragraphs."""
    texts, data = cycle(row.fields["text"] for row in read_rows(corpus, ["text"])), bytearray()
    while len(data) < size:
        data += f"{next(texts)}\n\n".encode()
    return data[:size].decode(errors="ignore")


async def timed(stage, request, repeats: int):
    seconds, cpu_start = [], time.process_time()
    for _ in range(repeats):
        start = time.perf_counter()
        reply = await stage(request)
        seconds.append(time.perf_counter() - start)
    cpu = (time.process_time() - cpu_start) / repeats
    return {"wall": round(statistics.median(seconds), 3), "cpu": round(cpu, 3)}, reply


async def measure(corpus: Path, scale: float, repeats: int) -> dict[str, object]:
    short = prose(corpus, round(10_000 * scale))
    sentences, count = page_from_text("", "", short).sentences, max(1, round(10 * scale))
    draft = " ".join(sentences[n * len(sentences) // count].text for n in range(count))
    size = min(round(500_000 * scale), MAX_SOURCE_BYTES) - len(LAST_SENTENCE) - 2
    long = Source(text=f"{prose(corpus, size)}\n\n{LAST_SENTENCE}")

    async with open_gateway(load_settings()) as gateway:
        await gateway[VERIFY](VerifyRequest(claim=LAST_SENTENCE, sources=(Source(text=LAST_SENTENCE),)))
        check_s, reply = await timed(
            gateway[CHECK], CheckRequest(text=draft, sources=(Source(text=short),)), repeats
        )
        claim = VerifyRequest(claim="The Brenna viaduct closed in 1994.", sources=(long,))
        verify_s, verdict = await timed(gateway[VERIFY], claim, repeats)
    return {
        "check_seconds": check_s,
        "check_source_bytes": len(short.encode()),
        "check_parts": sum(len(claim.parts) or 1 for claim in reply.claims),
        "check_timings_ms": reply.claims[0].timings_ms,
        "check_counts": reply.counts,
        "verify_seconds": verify_s,
        "verify_source_bytes": len(long.text.encode()),
        "verify_found_last_sentence": verdict.evidence[0].text == LAST_SENTENCE,
        "verify_timings_ms": verdict.timings_ms,
        "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--scale", type=float, default=1, help="1 is 10 sentences on 10 KB, and 500 KB")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    print(json.dumps(asyncio.run(measure(options.corpus, options.scale, options.repeats))))
