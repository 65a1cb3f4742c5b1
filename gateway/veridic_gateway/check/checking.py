"""Verifies every claim in a text."""

import asyncio

from veridic_core.checks import MAX_TEXT_CLAIMS, CheckedClaim, CheckReply, CheckRequest, ClaimPart
from veridic_core.errors import TooLargeError
from veridic_core.gateway import CLAIMS_IN_FLIGHT
from veridic_core.overlap import overlapped
from veridic_core.verdicts import Label, Verdict
from veridic_gateway.check.claims import FoundClaim, find_claims
from veridic_gateway.check.combining import combined
from veridic_gateway.pipeline import Pipeline
from veridic_gateway.sources import SourceCorpus


async def check_text(pipeline: Pipeline, request: CheckRequest) -> CheckReply:
    found, skipped = await asyncio.to_thread(find_claims, request.text, request.question)
    if len(found) > MAX_TEXT_CLAIMS:
        raise TooLargeError(
            f"text has {len(found):,} claims, and the limit is {MAX_TEXT_CLAIMS:,}. Check it in parts."
        )
    sources = None if request.sources is None else await asyncio.to_thread(SourceCorpus, request.sources)

    distinct = list(dict.fromkeys(part for claim in found for part in claim.parts))
    results: list[Verdict] = []
    await overlapped(
        lambda part: pipeline.verify(part, sources), distinct, results.append, limit=CLAIMS_IN_FLIGHT
    )
    verdicts = dict(zip(distinct, results, strict=True))

    claims = tuple(_checked(request.text, claim, [verdicts[part] for part in claim.parts]) for claim in found)
    counts = {label: sum(claim.label is label for claim in claims) for label in Label}
    return CheckReply(claims=claims, skipped=tuple(skipped), counts=counts)


def _checked(text: str, found: FoundClaim, verdicts: list[Verdict]) -> CheckedClaim:
    parts = [ClaimPart(claim=part.claim, label=part.label, confidence=part.confidence) for part in verdicts]
    return CheckedClaim(
        **{**dict(combined(verdicts)), "claim": found.claim},
        text=text[found.start : found.end],
        start=found.start,
        end=found.end,
        parts=tuple(parts) if len(parts) > 1 else (),
    )
