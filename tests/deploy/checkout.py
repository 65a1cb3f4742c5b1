"""What the deployment tests know about the checkout and the machine."""

import tomllib
from pathlib import Path

from interfaces.programs import program

ROOT = Path(__file__).parents[2]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
VERSION = PYPROJECT["project"]["version"]
SERVICES = ("gateway", "retrieval", "ranker", "linker", "verifier")


def require(*names):
    for name in names:
        program(name)
