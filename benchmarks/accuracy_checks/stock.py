"""Runs the baseline, a fact checker made of stock parts, in a process of its own."""

import json
import subprocess
import sys
from pathlib import Path


def run_stock(script: Path, claims: Path, limit: int, corpus: Path | None = None) -> dict[str, float]:
    command = [sys.executable, str(script), str(claims), "--limit", str(limit)]
    command += ["--corpus", str(corpus)] if corpus else []
    printed = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    figures: dict[str, float] = json.loads(printed.splitlines()[-1])
    return figures
