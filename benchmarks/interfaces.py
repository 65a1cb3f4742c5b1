"""Each main job through the CLI, HTTP and Python, at one size and at ten times that, and start-up costs.

    python -m benchmarks.interfaces [--index INDEX] [--size 10] [--repeats 3] [--only start cli http python]

Fetch the models first. Claims, texts and sources are sentences of the starter corpus. A job's figure is the
median seconds at [size, 10 x size]: `verify` is size/10 claims asked one by one, `batch` and `check` are size
claims, and `sources` is one claim against size x 5 KB. The CLI's times include starting up.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import count, cycle, islice
from pathlib import Path

import httpx
import psutil

from loadtests.processes import ServiceProcess
from veridic import Veridic
from veridic_retrieval.starter.corpus import starter_corpus

CLAIM = "The Eiffel Tower is in Rome."
PAGES = list(starter_corpus().entries)
Jobs = dict[str, Callable[[int], object]]


def claims(number: int) -> list[str]:
    return [page.sentences[0].text for page in islice(cycle(PAGES), number)]


def text(number: int) -> str:
    return "\n\n".join(claims(number))


def source(size: int) -> str:
    articles = [f"# {page.title}\n\n{' '.join(line.text for line in page.sentences)}\n\n" for page in PAGES]
    parts, length = [], 0
    for article in cycle(articles):
        parts.append(article)
        if (length := length + len(article)) >= 5_000 * size:
            break
    return "".join(parts)


def singles(size: int) -> list[str]:
    return claims(max(size // 10, 1))


def seconds(job: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return round(statistics.median(times), 3)


def veridic(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "veridic", *map(str, arguments)], check=True, capture_output=True)


def cli_jobs(folder: Path, where: list[str]) -> Jobs:
    numbers = count()

    def saved(content: str) -> Path:
        (path := folder / f"{next(numbers)}.txt").write_text(content, "utf-8")
        return path

    return {
        "verify": lambda size: [veridic("verify", claim, *where) for claim in singles(size)],
        "batch": lambda size: veridic("verify", "--file", saved("\n".join(claims(size))), *where),
        "check": lambda size: veridic("check", saved(text(size)), *where),
        "sources": lambda size: veridic("verify", CLAIM, "--source", saved(source(size))),
    }


def http_jobs(client: httpx.Client) -> Jobs:
    def post(path: str, **body: object) -> object:
        return client.post(path, json=body).raise_for_status().json()

    return {
        "verify": lambda size: [post("/verify", claim=claim) for claim in singles(size)],
        "batch": lambda size: post("/verify/batch", claims=claims(size)),
        "check": lambda size: post("/check", text=text(size)),
        "sources": lambda size: post("/verify", claim=CLAIM, sources=[{"text": source(size)}]),
    }


def python_jobs(checker: Veridic) -> Jobs:
    return {
        "verify": lambda size: [checker.verify(claim) for claim in singles(size)],
        "batch": lambda size: checker.verify_many(claims(size)),
        "check": lambda size: checker.check(text(size)),
        "sources": lambda size: checker.verify(CLAIM, source(size)),
    }


def measure(arguments: argparse.Namespace, folder: Path) -> dict[str, object]:
    def timed(jobs: Jobs) -> dict[str, list[float]]:
        sizes = arguments.size, 10 * arguments.size
        return {
            name: [seconds(partial(job, n), arguments.repeats) for n in sizes] for name, job in jobs.items()
        }

    where = ["--index", arguments.index] if arguments.index else []
    figures: dict[str, object] = {"size": arguments.size}
    if "start" in arguments.only:
        importing = partial(subprocess.run, [sys.executable, "-c", "import veridic"], check=True)
        figures["import_s"] = seconds(importing, arguments.repeats)
        figures["help_s"] = seconds(partial(veridic, "--help"), arguments.repeats)
        figures["cold_verify_s"] = seconds(partial(veridic, "verify", CLAIM, *where), arguments.repeats)
    if "cli" in arguments.only:
        figures["cli"] = timed(cli_jobs(folder, where))
    if {"start", "http"} & set(arguments.only):
        with ServiceProcess("gateway", folder, {"VERIDIC_INDEX": arguments.index or ""}) as gateway:
            figures["serve_ready_s"] = seconds(gateway.wait_until_ready, 1)
            server = psutil.Process(gateway.child.pid)
            figures["serve_ready_mb"] = round(server.memory_info().rss / 1e6)
            if "http" in arguments.only:
                with httpx.Client(base_url=gateway.url, timeout=None, trust_env=False) as client:
                    figures["http"] = timed(http_jobs(client))
                figures["serve_after_mb"] = round(server.memory_info().rss / 1e6)
    if "python" in arguments.only:
        with Veridic(arguments.index) as checker:
            checker.verify(CLAIM)
            figures["python"] = timed(python_jobs(checker))
    return figures


def main() -> None:
    parts = ["start", "cli", "http", "python"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--index")
    parser.add_argument("--size", type=int, default=10)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    with tempfile.TemporaryDirectory() as folder:
        print(json.dumps(measure(parser.parse_args(), Path(folder))))


if __name__ == "__main__":
    main()
