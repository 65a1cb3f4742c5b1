"""Runs `veridic verify --file`."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path

from pydantic_core import to_json

from veridic.claims_file.results import open_results
from veridic.claims_file.rows import STANDARD_STREAM, ClaimRow, open_claims
from veridic_core.contracts import Service
from veridic_core.errors import InvalidInputError
from veridic_core.gateway import CLAIMS_IN_FLIGHT, VERIFY
from veridic_core.overlap import overlapped
from veridic_core.verdicts import Label, Source, Verdict


@dataclass
class Summary:
    total: int
    """The rows in the file of claims."""
    resumed: int = 0
    """Those that an earlier run had done."""
    bad: int = 0
    demo: bool = False
    """Whether any of this run's verdicts came from the starter corpus."""
    counts: dict[Label, int] = field(default_factory=lambda: dict.fromkeys(Label, 0))

    @property
    def done(self) -> int:
        return self.bad + sum(self.counts.values())


async def verify_file(
    open_service: Callable[[], AbstractAsyncContextManager[Service]],
    claims: Path,
    out: Path | None,
    *,
    sources: tuple[Source, ...] | None = None,
    setup: str = "",
    on_progress: Callable[[int, int], None] | None = None,
    on_bad_row: Callable[[str], None] | None = None,
) -> Summary:
    """Writes a record for each row, in order. An outage is raised and never recorded: run again to go on.

    `sources` serve the rows that bring none. `setup` names what checks the claims, such as the index,
    so that results from two set-ups never share a file. The service is opened only if rows remain.
    """
    with open_claims(claims) as rows:
        summary = Summary(total=sum(1 for _ in rows))
        if not summary.total:
            raise InvalidInputError(f"{rows.name} has no claims.")

        def count(row: ClaimRow, label: Label | None) -> None:
            if label:
                summary.counts[label] += 1
            else:
                summary.bad += 1
                if on_bad_row:
                    on_bad_row(f"{rows.name}, line {row.line}: {row.problem}.")
            if on_progress:
                on_progress(summary.done, summary.total)

        def write(result: tuple[ClaimRow, Verdict | None]) -> None:
            row, verdict = result
            results.add(row, verdict)
            summary.demo |= bool(verdict and verdict.corpus.demo)
            count(row, verdict.label if verdict else None)

        with open_results(out or STANDARD_STREAM, to_json([ascii(setup), sources])) as results:
            for row, label in results.resume(iter(rows)):
                count(row, label)
            summary.resumed = summary.done
            if summary.done < summary.total:
                async with open_service() as service:
                    remaining = islice(rows, summary.resumed, None)
                    await overlapped(
                        partial(_verify, service, sources), remaining, write, limit=CLAIMS_IN_FLIGHT
                    )
    return summary


async def _verify(
    service: Service, sources: tuple[Source, ...] | None, row: ClaimRow
) -> tuple[ClaimRow, Verdict | None]:
    request = row.request
    if request is None:
        return row, None
    if request.sources is None:
        request = request.model_copy(update={"sources": sources})
    return row, await service[VERIFY](request)
