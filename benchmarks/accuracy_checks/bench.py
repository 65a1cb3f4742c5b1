"""What the checks share: one copy of each model, and one pass over FEVER's claims."""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any

from veridic.cli.progress import progress
from veridic.evaluation.cases import Case, read_cases
from veridic.evaluation.estimates import share
from veridic.evaluation.mistakes import find_mistakes
from veridic.evaluation.outcomes import Outcome, verify_cases
from veridic.settings import load_settings
from veridic.wiring import Stages
from veridic_core.contracts import LOOKUP, SEARCH, Service, ServiceName
from veridic_core.gateway import VERIFY
from veridic_gateway.pipeline import Pipeline
from veridic_gateway.service import gateway_service
from veridic_retrieval.indexing import write_index
from veridic_retrieval.readers.formats import read_corpus

Figures = dict[str, Any]


def percent(scores: Iterable[float]) -> Figures | None:
    return estimate.model_dump() if (estimate := share(scores)) else None


def accuracy_by_label(outcomes: Sequence[Outcome]) -> Figures:
    labels = sorted({outcome.case.label for outcome in outcomes if outcome.case.label})
    by_label = {
        label: percent(outcome.label_right for outcome in outcomes if outcome.case.label == label)
        for label in labels
    }
    return {"label_accuracy": percent(outcome.label_right for outcome in outcomes), **by_label}


class Bench:
    def __init__(self, arguments: argparse.Namespace, stack: AsyncExitStack) -> None:
        self.arguments = arguments
        self._stack = stack
        self._settings = load_settings(index=arguments.index, preset=arguments.preset)
        self._scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self._errors = arguments.errors and stack.enter_context(arguments.errors.open("w", encoding="utf-8"))
        self._opened: dict[ServiceName, Service] = {}
        self._fever: list[Outcome] | None = None

    def cases(self, name: str) -> list[Case]:
        return read_cases(self.arguments.data / name, self.arguments.limit)

    def fever_cases(self) -> list[Case]:
        return self.cases(f"fever/{self.arguments.split}.jsonl")

    async def fever(self) -> list[Outcome]:
        """The pass over FEVER's claims that several checks read."""
        if self._fever is None:
            pipeline = await self.pipeline(await self.fever_index())
            self._fever = await self.run("fever", pipeline, self.fever_cases())
        return self._fever

    async def fever_index(self) -> Service:
        if self._settings.index is None:
            sys.exit("This check needs --index, a folder that holds FEVER's pages.")
        return await self._stage("retrieval")

    async def index_of(self, corpus: str | None) -> Service:
        """Retrieval on a new index of a corpus in the data folder, or on the starter corpus."""
        folder = tempfile.mkdtemp(dir=self._scratch)
        settings = load_settings(data_dir=folder, preset=self._settings.preset)
        settings = settings.model_copy(update={"index": corpus and f"{folder}/index"})
        if corpus:
            write_index(settings, read_corpus([self.arguments.data / corpus]))
        return await Stages(settings, self._stack).local("retrieval")

    async def pipeline(self, retrieval: Service | None = None) -> Pipeline:
        retrieval = retrieval or await self.index_of(None)
        return Pipeline(
            retrieval=retrieval,
            ranker=await self._stage("ranker"),
            linker=await Stages(self._settings, self._stack).local("linker", retrieval[LOOKUP]),
            verifier=await self._stage("verifier"),
            second_hop=self._settings.second_hop and not self.arguments.no_second_hop,
        )

    async def run(self, name: str, pipeline: Pipeline, cases: Iterable[Case]) -> list[Outcome]:
        """`cases` is read one at a time, each just before it is verified."""
        outcomes = []
        with progress(name, unit="claims") as bar:
            async for outcome in verify_cases(gateway_service(pipeline)[VERIFY], cases):
                outcomes.append(outcome)
                for mistake in await find_mistakes(
                    [outcome] if self._errors else [], pipeline.retrieval[SEARCH]
                ):
                    print(json.dumps({"check": name} | mistake.model_dump()), file=self._errors, flush=True)
                bar.advance()
        return outcomes

    async def _stage(self, name: ServiceName) -> Service:
        if name not in self._opened:
            self._opened[name] = await Stages(self._settings, self._stack).local(name)
        return self._opened[name]
