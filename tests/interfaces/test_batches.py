from hypothesis import given, settings
from hypothesis import strategies as st

from veridic.api.batches import BATCH_CLAIMS, batches
from veridic_core.gateway import MAX_BODY_BYTES
from veridic_core.verdicts import Source, VerifyRequest

KINDS = [
    VerifyRequest(claim="No sources."),
    VerifyRequest(claim="Empty sources.", sources=()),
    VerifyRequest(claim="Large.", sources=(Source(text="a" * 3_000_000),)),
    VerifyRequest(claim="Large in bytes.", sources=(Source(text="é" * 1_400_000),)),
    VerifyRequest(claim="Large when escaped.", sources=(Source(text="\x01" * 1_500_000),)),
]


@settings(derandomize=True, max_examples=15, deadline=None, database=None)
@given(st.lists(st.integers(0, len(KINDS) - 1), max_size=10))
def test_batches_keep_every_claim_in_order_and_within_the_limits(kinds):
    requests = [KINDS[kind] for kind in kinds]
    made = list(batches(requests))
    assert [claim.claim for batch in made for claim in batch.claims] == [claim.claim for claim in requests]
    assert all(len(batch.model_dump_json().encode()) <= MAX_BODY_BYTES for batch in made)


def test_batches_are_as_full_as_they_may_be():
    assert [len(batch.claims) for batch in batches([KINDS[0]] * (BATCH_CLAIMS + 1))] == [BATCH_CLAIMS, 1]
    assert [len(batch.claims) for batch in batches([KINDS[2]] * 7)] == [6, 1]
