"""The public contracts, answered by a pipeline."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from prometheus_client import Counter

from veridic_core.checks import CheckReply, CheckRequest
from veridic_core.contracts import Service
from veridic_core.gateway import BATCH, CHECK, CLAIMS_IN_FLIGHT, VERIFY, BatchReply, BatchRequest
from veridic_core.http.deadlines import within
from veridic_core.overlap import overlapped
from veridic_core.verdicts import Label, Source, Verdict, VerifyRequest
from veridic_gateway.pipeline import Pipeline
from veridic_gateway.sources import SourceCorpus

_VERDICTS = Counter("veridic_verdicts", "Verdicts given.", ["label"])
_COUNTS = {label: _VERDICTS.labels(label.value) for label in Label}


@dataclass(frozen=True, kw_only=True)
class TimedPipeline(Pipeline):
    """Gives each claim its own deadline, so a long batch has time and a frozen stage still shows soon."""

    timeout: float

    async def verify(self, claim: str, sources: SourceCorpus | None = None) -> Verdict:
        async with within(self.timeout, "the claim"):
            verdict = await super().verify(claim, sources)
        _COUNTS[verdict.label].inc()
        return verdict


async def _split(sources: Sequence[Source] | None) -> SourceCorpus | None:
    return None if sources is None else await asyncio.to_thread(SourceCorpus, sources)


async def _verify(pipeline: Pipeline, request: VerifyRequest) -> Verdict:
    return await pipeline.verify(request.claim, await _split(request.sources))


async def _verify_batch(pipeline: Pipeline, request: BatchRequest) -> BatchReply:
    corpora = {sources: await _split(sources) for sources in {claim.sources for claim in request.claims}}
    distinct = list(dict.fromkeys(request.claims))
    verdicts: list[Verdict] = []
    await overlapped(
        lambda claim: pipeline.verify(claim.claim, corpora[claim.sources]),
        distinct,
        verdicts.append,
        limit=CLAIMS_IN_FLIGHT,
    )
    answers = dict(zip(distinct, verdicts, strict=True))
    return BatchReply(results=tuple(answers[claim] for claim in request.claims))


async def _check(pipeline: Pipeline, request: CheckRequest) -> CheckReply:
    from veridic_gateway.check.checking import check_text  # A single claim starts sooner without it.

    return await check_text(pipeline, request)


def gateway_service(pipeline: Pipeline) -> Service:
    return {
        VERIFY: partial(_verify, pipeline),
        BATCH: partial(_verify_batch, pipeline),
        CHECK: partial(_check, pipeline),
    }
