"""Short runs of the commands in loadtests/."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from interfaces.programs import program
from loadtests.scenarios import leaks


def reports(module, *arguments):
    command = [sys.executable, "-m", f"loadtests.{module}", *arguments]
    result = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.full
def test_the_fleet_survives_every_fault():
    program("redis-server")
    if not os.environ.get("OPENSEARCH_PREFIX"):
        program("micromamba")
    found = reports("drills", "kill", "freeze", "sigterm", "rebuild", "--seconds=2")
    assert [report["failures"] for report in found] == [[]] * (7 + 7 + 5 + 1)


@pytest.mark.full
def test_an_overload_gets_only_verdicts_and_429():
    """Its throughput is a benchmark's business, so only the command's other rules count here."""
    program("redis-server")
    command = [sys.executable, "-m", "loadtests.drills", "overload", "--embedded", "--seconds=1"]
    result = subprocess.run(command, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE, text=True)
    assert set(json.loads(result.stdout)["failures"]) <= {"85% of the peak is served"}


@pytest.mark.full
def test_a_burst_from_locust_fails_no_request():
    [report] = reports("scenarios", "burst", "--seconds=6", "--rate=2", "--one-process")
    assert (report["errors"], report["requests"] > 20) == (0, True)


def test_a_soak_tells_a_leak_from_noise():
    report = {
        "memory_mb": {"flat": [100, 104], "rising": [100, 130]},
        "handles": {"flat": [20, 22], "open": [20, 40]},
    }
    assert leaks(report) == ["rising memory", "open handles"]
