"""Starts a fleet, breaks it under load, and prints a JSON line for each drill. Exits 1 if a rule is broken.

python -m loadtests.drills kill freeze --target verifier --target redis
"""

import argparse
import asyncio
import json
import sys

from loadtests.claims import read_claims
from loadtests.faults import Drills
from loadtests.fleet import SERVICES, running_fleet

TARGETS = (*SERVICES, "opensearch", "redis")
DRILLS = {"kill": TARGETS, "freeze": TARGETS, "sigterm": SERVICES, "rebuild": (), "overload": ()}


async def run(drills: Drills, names: list[str], targets: list[str]) -> bool:
    passed = True
    for name in names:
        for chosen in [[target] for target in targets if target in DRILLS[name]] if DRILLS[name] else [[]]:
            report = await getattr(drills, name)(*chosen)
            print(json.dumps({"drill": " ".join([name, *chosen]), **report}), flush=True)
            passed &= not report["failures"]
    return passed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("drills", nargs="+", choices=[*DRILLS, "all"])
    parser.add_argument("--target", action="append", choices=TARGETS, help="by default, each in turn")
    parser.add_argument("--embedded", action="store_true", help="use the embedded index, not OpenSearch")
    parser.add_argument("--rate", type=float, default=2, help="claims a second during a fault")
    parser.add_argument("--seconds", type=float, default=3, help="how long a fault lasts")
    parser.add_argument(
        "--deadline", type=float, default=3, help="VERIDIC_TIMEOUT while killing and freezing"
    )
    arguments = parser.parse_args()
    names = list(DRILLS) if "all" in arguments.drills else arguments.drills
    targets = arguments.target or [name for name in TARGETS if name != "opensearch" or not arguments.embedded]
    if arguments.embedded and "opensearch" in targets:
        parser.error("there is no OpenSearch to drill with --embedded")
    if any(DRILLS[name] and not set(targets) & set(DRILLS[name]) for name in names):
        parser.error("sigterm is for Veridic's own services")

    with running_fleet(redis=True, opensearch=not arguments.embedded) as fleet:
        drills = Drills(fleet, read_claims(limit=12), arguments.rate, arguments.seconds, arguments.deadline)
        sys.exit(0 if asyncio.run(run(drills, names, targets)) else 1)


if __name__ == "__main__":
    main()
