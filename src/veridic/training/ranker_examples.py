"""What the ranker is trained on: the sentences that retrieval and the second hop really offer."""

from collections.abc import AsyncIterator, Iterable
from random import Random

from veridic.training.gold import Labelled
from veridic_core.contracts import LINK, SEARCH, LinkRequest, Passage, SearchRequest, Service
from veridic_gateway.hop import FROM_SENTENCES, hop_candidates
from veridic_gateway.passages import candidates_of_hits
from veridic_ranker.training import Ranking

UNTITLED_SHARE = 0.25
"""Users' sources often have no titles, or titles that no claim names."""


async def rankings(
    claims: Iterable[Labelled], retrieval: Service, linker: Service, random: Random
) -> AsyncIterator[Ranking]:
    """One for each claim whose gold evidence the search finds."""
    for labelled in claims:
        if not labelled.has_gold:
            continue
        claim = labelled.case.claim
        reply = await retrieval[SEARCH](SearchRequest(claim=claim))
        found = candidates_of_hits(reply.hits)
        gold = [candidate for candidate in found if labelled.is_gold(candidate)]
        if not gold or len(gold) == len(found):
            continue
        best = [random.choice(gold), random.choice(found)][:FROM_SENTENCES]
        request = LinkRequest(
            claim=claim, evidence=tuple(c.passage for c in best), generation=reply.generation
        )
        hops = hop_candidates(claim, best, (await linker[LINK](request)).entities)
        gold += [candidate for candidate in hops if labelled.is_gold(candidate)]
        passages = [candidate.passage for candidate in gold]
        yield Ranking(claim, passages, [c.passage for c in found + hops if c.passage not in passages])


def sometimes_untitled(ranking: Ranking, random: Random) -> Ranking:
    if random.random() >= UNTITLED_SHARE:
        return ranking
    keep_titles = random.random() < 0.4
    gold, others = (
        [unnamed(p, keep_title=keep_titles) for p in side] for side in (ranking.gold, ranking.others)
    )
    return Ranking(ranking.claim, gold, others)


def unnamed(passage: Passage, *, keep_title: bool = False) -> Passage:
    return passage.model_copy(
        update={"title": passage.title if keep_title else "", "named": False, "opening": False}
    )
