"""Five services, and the stores behind them, on loopback."""

import signal
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from loadtests.processes import OpenSearch, Process, Redis, ServiceProcess
from veridic_core.contracts import CONTRACTS
from veridic_core.pages import Page
from veridic_retrieval.indexing import write_index
from veridic_retrieval.options import RetrievalOptions
from veridic_retrieval.starter.corpus import starter_corpus

SERVICES = (*CONTRACTS, "gateway")


@dataclass(frozen=True)
class Fleet:
    services: Mapping[str, ServiceProcess]
    stores: Mapping[str, Process]
    index: str

    @property
    def url(self) -> str:
        return self.services["gateway"].url

    def __getitem__(self, name: str) -> Process:
        return {**self.services, **self.stores}[name]

    def wait_until_ready(self) -> None:
        for service in self.services.values():
            service.wait_until_ready()


def build_index(index: str, *extra: Page) -> None:
    """Rebuilds `index` from the starter corpus and any `extra` pages."""
    starter = starter_corpus()
    corpus = replace(starter, name="Load test", demo=False, entries=[*starter.entries, *extra])
    write_index(RetrievalOptions(index=index), corpus, rebuild=True)


@contextmanager
def running_fleet(
    index: str | None = None, *, one_process: bool = False, redis: bool = False, opensearch: bool = False
) -> Iterator[Fleet]:
    """With no `index`, builds a scratch one from the starter corpus. A given index is only read."""
    with ExitStack() as stack:
        # So that a command which is itself terminated leaves no server behind.
        stack.callback(signal.signal, signal.SIGTERM, signal.signal(signal.SIGTERM, lambda *_: sys.exit(143)))
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="veridic-load-")))
        stores = {}
        if redis:
            stores["redis"] = stack.enter_context(Redis(folder))
        if opensearch:
            stores["opensearch"] = stack.enter_context(OpenSearch(folder))
        if index is None:
            build_index(index := stores["opensearch"].url if opensearch else str(folder / "index"))

        services = {name: ServiceProcess(name, folder) for name in (["gateway"] if one_process else SERVICES)}
        # Every address is set, if only to nothing, so that the caller's environment cannot redirect the load.
        urls = {name: process.url for name, process in (services | stores).items()}
        shared = {f"VERIDIC_{name.upper()}_URL": urls.get(name, "") for name in (*CONTRACTS, "redis")}
        for service in services.values():
            service.variables |= {**shared, "VERIDIC_INDEX": index, "VERIDIC_API_KEY": ""}
            stack.enter_context(service)
        fleet = Fleet(services, stores, index)
        fleet.wait_until_ready()
        yield fleet
