"""The order of the stages: claim, pages, sentences, entities, verdict."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from veridic_core.contracts import (
    JUDGE,
    LINK,
    RANK,
    SEARCH,
    STATUS,
    Description,
    JudgeRequest,
    LinkRequest,
    RankRequest,
    Scored,
    SearchRequest,
    Service,
    ServiceName,
    Status,
    StatusRequest,
)
from veridic_core.text.language import foreign_language
from veridic_core.verdicts import MAX_EVIDENCE, Verdict
from veridic_gateway.findings import Findings, check_agreement
from veridic_gateway.hop import hop_candidates
from veridic_gateway.passages import Candidate, candidates_of_hits
from veridic_gateway.sources import SourceCorpus


@dataclass(frozen=True, kw_only=True)
class Pipeline:
    retrieval: Service
    ranker: Service
    linker: Service
    verifier: Service
    second_hop: bool = True

    async def verify(self, claim: str, sources: SourceCorpus | None = None) -> Verdict:
        found = await self.gather(claim, sources)
        if found.obstacle:
            for name in ("ranker", "linker", "verifier"):  # An outage is an error for these claims too.
                found.statuses[name] = await self._status(name)
            return found.abstention()
        with found.timing("verifier"):
            judgement = await self.verifier[JUDGE](judge_request(found))
        return found.verdict(judgement)

    async def gather(self, claim: str, sources: SourceCorpus | None = None) -> Findings:
        """Everything that the verifier will read."""
        found = Findings(claim, sources)
        with found.timing("retrieval"):
            candidates = await (
                asyncio.to_thread(sources.candidates, claim) if sources else self._search(found)
            )
        if language := foreign_language(claim):
            found.obstacle = f"The claim seems to be in {language}, and Veridic judges only English."
        elif not candidates:
            found.obstacle = (
                "The sources hold no text." if sources else "No page in the corpus matches the claim."
            )
        else:
            await self._rank(found, candidates)
            await self._link(found)
            if self.second_hop and found.statuses["ranker"].preset.hops:
                await self._rank(found, hop_candidates(claim, found.best, found.entities))
        return found

    async def ready(self) -> dict[ServiceName, Status]:
        names = get_args(ServiceName)
        statuses = dict(zip(names, await asyncio.gather(*map(self._status, names)), strict=True))
        check_agreement(statuses)
        return statuses

    async def _status(self, name: ServiceName) -> Status:
        status: Status = await getattr(self, name)[STATUS](StatusRequest())
        return status

    async def _search(self, found: Findings) -> list[Candidate]:
        reply = await self.retrieval[SEARCH](SearchRequest(claim=found.claim))
        found.corpus, found.generation, found.statuses["retrieval"] = (
            reply.corpus,
            reply.generation,
            reply.status,
        )
        return candidates_of_hits(reply.hits)

    async def _rank(self, found: Findings, candidates: Sequence[Candidate]) -> None:
        if not candidates:
            return
        with found.timing("ranker"):
            passages = tuple(candidate.passage for candidate in candidates)
            reply = await self.ranker[RANK](RankRequest(claim=found.claim, passages=passages))
        found.statuses["ranker"] = reply.status
        found.add((candidates[ranked.index], ranked.score) for ranked in reply.ranked)

    async def _link(self, found: Findings) -> None:
        found.linked = found.best[:MAX_EVIDENCE]
        request = LinkRequest(
            claim=found.claim,
            evidence=tuple(candidate.passage for candidate in found.linked),
            generation=found.generation,
            pages=found.sources.leads if found.sources else None,
        )
        with found.timing("linker"):
            reply = await self.linker[LINK](request)
        found.entities, found.statuses["linker"] = reply.entities, reply.status


def judge_request(found: Findings) -> JudgeRequest:
    descriptions = tuple(
        Description(
            page=entity.lead.id,
            title=entity.lead.title,
            sentences=tuple(sentence.text for sentence in entity.lead.sentences),
            in_claim=entity.in_claim,
            in_evidence=found.mentioning(entity),
        )
        for entity in found.entities
    )
    evidence = tuple(Scored(passage=candidate.passage, score=score) for candidate, score in found.ranked)
    return JudgeRequest(
        claim=found.claim,
        evidence=evidence,
        descriptions=descriptions,
        from_sources=found.sources is not None,
    )
