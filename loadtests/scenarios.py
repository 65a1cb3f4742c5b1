"""Runs a Locust scenario on a fleet of its own, and prints a JSON line. Exits 1 on any failed request,
or if a soak leaks memory or file handles.

python -m loadtests.scenarios soak [--claims FILE --index FOLDER]
"""

import argparse
import csv
import json
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from loadtests.claims import STARTER_CLAIMS
from loadtests.fleet import Fleet, running_fleet

SECONDS = {"steady": 60, "burst": 30, "soak": 900}
RATES = {"steady": 4, "burst": 4, "soak": 1}
_MEMORY_GROWTH = 1.05
_MEMORY_NOISE_MB = 5
_HANDLE_NOISE = 4


def _usage(process: psutil.Process) -> tuple[float, int]:
    memory = process.memory_info()
    # Pages of a mapped index count as resident once read, but are the kernel's to drop.
    return (memory.rss - getattr(memory, "shared", 0)) / 1e6, process.num_fds()


def _trend(samples: list[float]) -> list[int]:
    """The second fifth of the run, after the warm-up, and the last fifth."""
    fifth = max(len(samples) // 5, 1)
    return [round(median(samples[fifth : 2 * fifth] or samples)), round(median(samples[-fifth:]))]


def run_locust(fleet: Fleet, options: list[str]) -> dict:
    processes = {name: psutil.Process(service.child.pid) for name, service in fleet.services.items()}
    samples = {name: [] for name in processes}
    with TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "locust", "-f", str(Path(__file__).with_name("locustfile.py"))]
        command += [
            "--headless",
            "--only-summary",
            "--stop-timeout=40",
            f"--csv={folder}/run",
            f"--host={fleet.url}",
        ]
        with subprocess.Popen([*command, *options], stdout=sys.stderr) as locust:
            try:
                while locust.poll() is None:
                    for name, process in processes.items():
                        samples[name].append(_usage(process))
                    time.sleep(1)
            finally:
                locust.kill()
        rows = {
            row["Name"]: row for row in csv.DictReader(Path(folder, "run_stats.csv").read_text().splitlines())
        }
    answered = rows["/verify"]
    return {
        "locust_exit": locust.returncode,
        "requests": int(answered["Request Count"]),
        "errors": int(answered["Failure Count"]),
        "refused": int(rows.get("/verify (429)", {}).get("Request Count", 0)),
        "p50_ms": int(answered["50%"]),
        "p95_ms": int(answered["95%"]),
        "memory_mb": {name: _trend([memory for memory, _ in usage]) for name, usage in samples.items()},
        "handles": {name: _trend([handles for _, handles in usage]) for name, usage in samples.items()},
    }


def leaks(report: dict) -> list[str]:
    memory, handles = report["memory_mb"].items(), report["handles"].items()
    return [
        *(
            f"{name} memory"
            for name, (early, late) in memory
            if late > early * _MEMORY_GROWTH + _MEMORY_NOISE_MB
        ),
        *(f"{name} handles" for name, (early, late) in handles if late > early + _HANDLE_NOISE),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scenario", choices=SECONDS)
    parser.add_argument(
        "--claims", type=Path, default=STARTER_CLAIMS, help="CSV or JSON Lines, such as FEVER's"
    )
    parser.add_argument("--index", help="by default, the starter corpus")
    parser.add_argument("--rate", type=int, help="claims a second")
    parser.add_argument("--seconds", type=int)
    parser.add_argument("--one-process", action="store_true")
    parser.add_argument("--redis", action="store_true")
    arguments = parser.parse_args()
    scenario = arguments.scenario
    rate, seconds = arguments.rate or RATES[scenario], arguments.seconds or SECONDS[scenario]
    options = [
        f"--scenario={scenario}",
        f"--claims={arguments.claims}",
        f"--rate={rate}",
        f"--seconds={seconds}",
    ]

    with running_fleet(arguments.index, one_process=arguments.one_process, redis=arguments.redis) as fleet:
        report = run_locust(fleet, options)
    failures = ["requests failed"] if report.pop("locust_exit") or report["errors"] else []
    failures += leaks(report) if scenario == "soak" else []
    print(json.dumps({"scenario": scenario, "seconds": seconds, **report, "failures": failures}))
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
