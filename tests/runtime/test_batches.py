"""A batch's order, overlap and deadline, with a verifier that the test slows down."""

import asyncio
from dataclasses import replace

import pytest

from veridic_core.contracts import JUDGE
from veridic_core.errors import DeadlineExceededError, UnavailableError
from veridic_core.gateway import BATCH, CLAIMS_IN_FLIGHT, BatchRequest
from veridic_core.http.deadlines import seconds_left
from veridic_gateway.service import gateway_service

BATCH_OF_TEN = BatchRequest(claims=[f"Paris has {count} bridges." for count in range(10)])


def verify_batch(pipeline, judge, **changes):
    changed = replace(pipeline, verifier={**pipeline.verifier, JUDGE: judge}, **changes)
    return gateway_service(changed)[BATCH](BATCH_OF_TEN)


async def test_claims_overlap_and_each_has_a_deadline_of_its_own(pipeline):
    judged, deadlines, all_waiting = [], [], asyncio.Event()

    async def judge(request):
        deadlines.append(asyncio.get_running_loop().time() + seconds_left())
        if len(deadlines) == CLAIMS_IN_FLIGHT:
            all_waiting.set()
        await all_waiting.wait()
        if not judged:
            judged.append(await pipeline.verifier[JUDGE](request))
            await asyncio.sleep(0.3)
        return judged[0]

    reply = await verify_batch(pipeline, judge)
    assert [verdict.claim for verdict in reply.results] == [body.claim for body in BATCH_OF_TEN.claims]
    assert max(deadlines) - min(deadlines) > 0.25


async def test_a_frozen_stage_ends_the_whole_batch_at_the_first_deadline(pipeline):
    asked = []

    async def judge(request):
        asked.append(request.claim)
        await asyncio.Future()

    with pytest.raises(DeadlineExceededError):
        await verify_batch(pipeline, judge, timeout=0.5)
    assert len(asked) <= CLAIMS_IN_FLIGHT


async def test_an_outage_fails_the_batch_with_its_own_error(pipeline):
    async def judge(_):
        raise UnavailableError("down")

    with pytest.raises(UnavailableError, match="down"):
        await verify_batch(pipeline, judge)
