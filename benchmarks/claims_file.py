"""Compares `verify --file` with verifying the same claims one at a time, in one warm process.

python benchmarks/claims_file.py DATA/fever/tune.jsonl --index INDEX [--limit 200]
"""

import argparse
import asyncio
import json
import tempfile
import time
from contextlib import nullcontext
from itertools import islice
from pathlib import Path

from veridic.claims_file.verifying import verify_file
from veridic.settings import load_settings
from veridic.wiring import open_gateway
from veridic_core.gateway import VERIFY
from veridic_core.tables import read_rows
from veridic_core.verdicts import VerifyRequest


async def measure(claims: list[str], index: str | None, folder: Path) -> dict[str, object]:
    file, out = folder / "claims.jsonl", folder / "results.jsonl"
    file.write_text("".join(f"{json.dumps(claim)}\n" for claim in claims))
    async with open_gateway(load_settings(index=index)) as gateway:
        for claim in claims[:5]:
            await gateway[VERIFY](VerifyRequest(claim=claim))
        # The file goes first, so that any warm cache favours its rival.
        start = time.perf_counter()
        await verify_file(lambda: nullcontext(gateway), file, out)
        middle = time.perf_counter()
        labels = [(await gateway[VERIFY](VerifyRequest(claim=claim))).label for claim in claims]
        end = time.perf_counter()
    return {
        "claims": len(claims),
        "file_per_second": round(len(claims) / (middle - start), 2),
        "singly_per_second": round(len(claims) / (end - middle), 2),
        "speed_up": round((end - middle) / (middle - start), 2),
        "same_labels": labels == [row.fields["label"] for row in read_rows(out, ["label"])],
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claims", type=Path)
    parser.add_argument("--index")
    parser.add_argument("--limit", type=int, default=200)
    options = parser.parse_args()
    chosen = [row.fields["claim"] for row in islice(read_rows(options.claims, ["claim"]), options.limit)]
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(asyncio.run(measure(chosen, options.index, Path(scratch)))))
