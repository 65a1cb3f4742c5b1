"""What the gateway offers its users, in process and over HTTP alike."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field
from pydantic_core import PydanticCustomError

from veridic_core.checks import CheckReply, CheckRequest
from veridic_core.contracts import Contract
from veridic_core.pages import Record
from veridic_core.verdicts import Claim, Request, Verdict, VerifyRequest, _within_size

MAX_BATCH_CLAIMS = 1_000
MAX_BODY_BYTES = 20_000_000
"""Room for 5 MB of sources in any script, even when JSON escapes or a form's encoding triple them."""
CLAIMS_IN_FLIGHT = 4
"""How many of one request's claims are verified at a time: one for each stage, so that the stages overlap."""


def _as_body(claim: object) -> object:
    return {"claim": claim} if isinstance(claim, str) else claim


def within_batch_size(claims: object) -> object:
    if isinstance(claims, list | tuple) and len(claims) > MAX_BATCH_CLAIMS:
        limit = {"size": len(claims), "limit": MAX_BATCH_CLAIMS}
        raise PydanticCustomError("too_large", "has {size} items, and the limit is {limit}", limit)
    return claims


def _sources_within_size(claims: tuple[VerifyRequest, ...]) -> tuple[VerifyRequest, ...]:
    distinct = {claim.sources for claim in claims if claim.sources}
    _within_size(tuple(source for sources in distinct for source in sources))
    return claims


class BatchRequest(Request):
    """Many claims to verify. Their sources may hold 5 MB in all, and a repeated list counts once."""

    claims: Annotated[
        tuple[
            Annotated[VerifyRequest, BeforeValidator(_as_body, json_schema_input_type=Claim | VerifyRequest)],
            ...,
        ],
        Field(max_length=MAX_BATCH_CLAIMS),
        BeforeValidator(within_batch_size),
        AfterValidator(_sources_within_size),
    ]


class BatchReply(Record):
    """A verdict for each claim, in the request's order."""

    results: tuple[Verdict, ...]


VERIFY = Contract("/verify", VerifyRequest, Verdict)
BATCH = Contract("/verify/batch", BatchRequest, BatchReply)
CHECK = Contract("/check", CheckRequest, CheckReply)
