"""Distinct claims a second: one at a time over HTTP, from a file, and through the stock pipeline.

    python -m benchmarks.speed dev.jsonl --index INDEX --stock stock_pipeline.py [--limit 300]

The three run one after another on the same claims, each in a new process with empty caches.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path
from statistics import median, quantiles

import httpx

from benchmarks.accuracy_checks.stock import run_stock
from loadtests.processes import ServiceProcess
from veridic_core.tables import read_rows

_WARM_UP = "The Danube flows through Budapest."


def over_http(claims: list[str], index: str, folder: Path) -> dict[str, float]:
    seconds = []
    with ServiceProcess("gateway", folder, {"VERIDIC_INDEX": index}) as gateway:
        gateway.wait_until_ready()
        with httpx.Client(base_url=gateway.url, trust_env=False, timeout=60) as client:
            client.post("/verify", json={"claim": _WARM_UP}).raise_for_status()
            for claim in claims:
                start = time.perf_counter()
                client.post("/verify", json={"claim": claim}).raise_for_status()
                seconds.append(time.perf_counter() - start)
    return {
        "claims_per_s": round(len(claims) / sum(seconds), 2),
        "median_ms": round(1000 * median(seconds), 1),
        "p95_ms": round(1000 * quantiles(seconds, n=20, method="inclusive")[-1], 1),
    }


def from_file(claims: Path, count: int, index: str) -> dict[str, float]:
    """Start-up is timed by a run on one claim, and the rate is given with and without it."""
    one = claims.with_name("one.jsonl")
    one.write_text(json.dumps({"claim": _WARM_UP}), "utf-8")
    start_up, whole = _verify_file(one, index), _verify_file(claims, index)
    figures = {"start_up_s": round(start_up, 1), "claims_per_s_with_start_up": round(count / whole, 2)}
    if whole > 2 * start_up:  # In a shorter run, the difference is mostly noise.
        figures["claims_per_s"] = round((count - 1) / (whole - start_up), 2)
    return figures


def _verify_file(claims: Path, index: str) -> float:
    options = ["--file", str(claims), "--out", str(claims.with_suffix(".out.jsonl")), "--index", index]
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "veridic", "verify", *options], check=True)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("claims", type=Path)
    parser.add_argument("--index", required=True, help="the index of FEVER's pages")
    parser.add_argument("--stock", type=Path, metavar="SCRIPT", help="the baseline to run beside")
    parser.add_argument("--corpus", type=Path, help="the baseline's wiki-pages.zip, if not its default")
    parser.add_argument("--limit", type=int, default=300)
    parser.add_argument("--no-file", action="store_true", help="leave out `veridic verify --file`")
    arguments = parser.parse_args()
    distinct = {row.fields["claim"]: row.fields for row in read_rows(arguments.claims, ("claim",))}
    rows = list(islice(distinct.values(), arguments.limit))
    with tempfile.TemporaryDirectory() as folder:
        claims = Path(folder, "claims.jsonl")
        claims.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
        http = over_http([row["claim"] for row in rows], arguments.index, Path(folder))
        figures = {"claims": len(rows), "http": http}
        if arguments.stock:
            stock = run_stock(arguments.stock, claims, len(rows), arguments.corpus)
            figures |= {"stock": stock, "times_stock": round(http["claims_per_s"] / stock["claims_per_s"], 2)}
        if not arguments.no_file:
            figures["file"] = from_file(claims, len(rows), arguments.index)
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
