"""The claims that a load is made of."""

from itertools import islice
from pathlib import Path

from veridic_core.tables import read_rows

STARTER_CLAIMS = Path(__file__).with_name("claims.csv")
"""Model-written claims about the starter corpus."""


def read_claims(path: Path = STARTER_CLAIMS, limit: int | None = None) -> list[str]:
    return [row.fields["claim"] for row in islice(read_rows(path, keys=("claim",)), limit)]
