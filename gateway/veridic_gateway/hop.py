"""The second hop: from the best sentences to what the corpus says about the entities that they mention."""

from collections.abc import Iterator, Sequence
from itertools import islice

from veridic_core.contracts import LinkedEntity
from veridic_core.text.names import stems
from veridic_gateway.passages import Candidate, candidates_of

FROM_SENTENCES = 2
MAX_CANDIDATES = 10


def hop_candidates(
    claim: str, best: Sequence[Candidate], entities: Sequence[LinkedEntity]
) -> list[Candidate]:
    return list(islice(_reachable(claim, best, entities), MAX_CANDIDATES))


def _reachable(
    claim: str, best: Sequence[Candidate], entities: Sequence[LinkedEntity]
) -> Iterator[Candidate]:
    """Each entity's opening sentence, and one other with a word of the claim that the first hop lacks."""
    seen = {best[0].page.id} | {candidate.page.id for candidate in best if candidate.passage.named}
    for place, origin in enumerate(best[:FROM_SENTENCES]):
        missing = set(stems(claim)).difference(stems(origin.passage.reading))
        for entity in entities:
            if place not in entity.in_evidence or entity.lead.id in seen | {origin.page.id}:
                continue
            seen.add(entity.lead.id)
            candidates = candidates_of(entity.lead, named=entity.in_claim, via=origin.passage.text)
            yield from islice(candidates, 1)
            yield from islice((c for c in candidates if not missing.isdisjoint(stems(c.passage.text))), 1)
