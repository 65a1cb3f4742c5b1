"""Locust users who verify claims, and the shapes of their load. `loadtests.scenarios` runs it."""

import os
import random
from pathlib import Path

from locust import FastHttpUser, LoadTestShape, constant_throughput, events, task

from loadtests.claims import STARTER_CLAIMS, read_claims

BURST_FACTOR = 20
_claims: list[str] = []


@events.init_command_line_parser.add_listener
def add_options(parser) -> None:
    parser.add_argument("--scenario", choices=["steady", "burst", "soak"], default="steady")
    parser.add_argument("--claims", default=str(STARTER_CLAIMS))
    parser.add_argument("--rate", type=int, default=2, help="claims a second")
    parser.add_argument("--seconds", type=int, default=60)


@events.test_start.add_listener
def load_claims(environment, **_) -> None:
    _claims[:] = read_claims(Path(environment.parsed_options.claims), limit=10_000)


class Asker(FastHttpUser):
    wait_time = constant_throughput(1)
    default_headers = (
        {"Authorization": f"Bearer {key.split(',')[0]}"} if (key := os.getenv("VERIDIC_API_KEY")) else {}
    )

    @task
    def verify(self) -> None:
        with self.client.post(
            "/verify", json={"claim": random.choice(_claims)}, catch_response=True
        ) as reply:
            if reply.status_code == 429 and self.environment.parsed_options.scenario == "burst":
                reply.request_meta["name"] = "/verify (429)"
                reply.success()
            elif reply.status_code == 200 and "label" not in reply.json():
                reply.failure("no verdict")


class Shape(LoadTestShape):
    """Each user sends a claim a second. A burst has twenty times the users in the middle third of the run."""

    def tick(self) -> tuple[int, float] | None:
        options = self.runner.environment.parsed_options
        progress = self.get_run_time() / options.seconds
        if progress >= 1:
            return None
        bursting = options.scenario == "burst" and 1 / 3 <= progress < 2 / 3
        users = options.rate * (BURST_FACTOR if bursting else 1)
        return users, options.rate * BURST_FACTOR if options.scenario == "burst" else 1
