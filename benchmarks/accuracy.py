"""Veridic's accuracy, one JSON line for each check. Percentages come with their 95% intervals.

    python -m benchmarks.accuracy DATA fever gold-removed --index INDEX --limit 500

DATA holds fever/, grounding/ and scifact/. With no check named, all of them run.
"""

import argparse
import asyncio
import json
from contextlib import AsyncExitStack
from pathlib import Path

from benchmarks.accuracy_checks import consistency, domains, fever, ranking
from benchmarks.accuracy_checks.bench import Bench
from veridic_core.verdicts import Preset

CHECKS = {
    check.__name__.replace("_", "-"): check
    for check in (
        fever.scorer,
        fever.fever,
        fever.gold_removed,
        fever.as_sources,
        fever.lower_case,
        fever.typo,
        ranking.whole_pages,
        domains.bridge,
        domains.grounding,
        domains.scifact,
        consistency.negation,
        consistency.conflicts,
    )
}


def rounded(number: str) -> float:
    """Percentages keep two decimals, and a calibration error four."""
    return round(float(number), 2 if float(number) >= 1 else 4)


async def run(arguments: argparse.Namespace) -> None:
    async with AsyncExitStack() as stack:
        bench = Bench(arguments, stack)
        for name in arguments.checks or CHECKS:
            line = json.dumps({"check": name, **await CHECKS[name](bench)})
            print(json.dumps(json.loads(line, parse_float=rounded)), flush=True)


def main() -> None:
    listing = "\n".join(f"  {name:<14}{check.__doc__}" for name, check in CHECKS.items())
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=f"checks:\n{listing}", formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("checks", nargs="*", metavar="CHECK")
    parser.add_argument("--index", help="the index of FEVER's pages")
    parser.add_argument("--split", choices=("dev", "tune"), default="dev", help="dev is for reporting only")
    parser.add_argument("--limit", type=int, help="the first N rows of each file")
    parser.add_argument("--preset", type=Preset, choices=list(Preset))
    parser.add_argument("--no-second-hop", action="store_true")
    parser.add_argument("--shuffle-descriptions", action="store_true", help="bridge: also judge with others'")
    parser.add_argument("--stock", type=Path, metavar="SCRIPT", help="grounding: the baseline to run beside")
    parser.add_argument("--errors", type=Path, metavar="FILE", help="write every error, as JSON Lines")
    arguments = parser.parse_intermixed_args()
    if unknown := [name for name in arguments.checks if name not in CHECKS]:
        parser.error(f"{unknown[0]} is not a check; choose from {', '.join(CHECKS)}")
    asyncio.run(run(arguments))


if __name__ == "__main__":
    main()
