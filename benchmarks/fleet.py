"""One process against five services: whether they agree, and what the hops cost.

    python -m benchmarks.fleet dev.jsonl --index FOLDER [--limit 200] [--redis]

Both run at once and take turns, claim by claim, so that a change in the machine's speed hits them alike.
"""

import argparse
import json
import sys
import time
from pathlib import Path
from statistics import median

import httpx

from loadtests.claims import read_claims
from loadtests.fleet import running_fleet

# A model's threads spin for a while after a call, and would slow the other side's turn.
_PAUSE_SECONDS = 0.05


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("claims", type=Path)
    parser.add_argument("--index", help="by default, the starter corpus")
    parser.add_argument("--limit", type=int, default=200)
    parser.add_argument("--redis", action="store_true", help="give the five services a Redis")
    arguments = parser.parse_args()
    claims = read_claims(arguments.claims, arguments.limit)
    verdicts, milliseconds = {"one": [], "five": []}, {"one": [], "five": []}

    with (
        running_fleet(arguments.index, one_process=True) as one,
        running_fleet(arguments.index, redis=arguments.redis) as five,
        httpx.Client(trust_env=False, timeout=60) as client,
    ):
        sides = [("one", one.url), ("five", five.url)]
        for _, url in sides:
            client.post(f"{url}/verify", json={"claim": "The first request opens the connections."})
        for claim in claims:
            sides.reverse()
            for side, url in sides:
                time.sleep(_PAUSE_SECONDS)
                start = time.perf_counter()
                reply = client.post(f"{url}/verify", json={"claim": claim})
                milliseconds[side].append((time.perf_counter() - start) * 1000)
                verdicts[side].append(reply.raise_for_status().json() | {"timings_ms": None})

    pairs = list(zip(verdicts["one"], verdicts["five"], strict=True))
    report = {
        "claims": len(claims),
        "same_labels": sum(alone["label"] == apart["label"] for alone, apart in pairs),
        "same_verdicts": sum(alone == apart for alone, apart in pairs),
        "one_p50_ms": round(median(milliseconds["one"]), 1),
        "five_p50_ms": round(median(milliseconds["five"]), 1),
        "overhead_p50_ms": round(median(map(float.__sub__, milliseconds["five"], milliseconds["one"])), 1),
    }
    print(json.dumps(report))
    sys.exit(report["same_labels"] != len(claims))


if __name__ == "__main__":
    main()
