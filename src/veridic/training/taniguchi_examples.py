"""What DEISTE learns from: gold evidence, and for NOT ENOUGH INFO the nearest page (Thorne et al., 2018)."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from veridic.evaluation.cases import Case, Place, page_id, read_cases
from veridic_core.contracts import RANK, SEARCH, RankRequest, SearchRequest, Service
from veridic_core.tables import read_rows
from veridic_core.text.names import name_key, stems
from veridic_core.verdicts import Label
from veridic_gateway.passages import Candidate, candidates_of
from veridic_retrieval.backends.interface import Backend, Query, Snapshot
from veridic_retrieval.readers.fever import detokenise, fever_title
from veridic_verifier.deiste.fitting import Example

_SAME_TITLE = 5


@dataclass(frozen=True)
class Finder:
    """The preset's own retrieval and ranker."""

    retrieval: Service
    ranker: Service

    async def nearest(self, claim: str) -> list[Candidate]:
        found = await self.retrieval[SEARCH](SearchRequest(claim=claim))
        candidates = [candidate for hit in found.hits for candidate in candidates_of(hit.page)]
        passages = tuple(candidate.passage for candidate in candidates)
        if not passages:
            return []
        reply = await self.ranker[RANK](RankRequest(claim=claim, passages=passages))
        return [candidates[ranked.index] for ranked in reply.ranked]


def read_claims(path: Path, limit: int | None = None) -> list[tuple[Case, list[str]]]:
    """Labelled claims, each with its gold sentences if the file gives their text and not their places."""
    claims = []
    for case, row in zip(read_cases(path), read_rows(path, ["claim"]), strict=True):
        if not isinstance(case.label, Label):
            raise row.error("needs a label: SUPPORTS, REFUTES or NOT ENOUGH INFO")
        evidence = [] if case.evidence else row.fields.get("evidence") or []
        texts = [evidence] if isinstance(evidence, str) else evidence
        claims.append((case, list(dict.fromkeys(text for text in texts if isinstance(text, str)))))
    return random.Random(0).sample(claims, limit) if limit and limit < len(claims) else claims


async def examples_of(case: Case, texts: Sequence[str], finder: Finder, index: Backend) -> list[Example]:
    label = Label(str(case.label))
    if label is Label.NOT_ENOUGH_INFO:
        evidence = _from_nearest_page(case.claim, await finder.nearest(case.claim))
    elif texts:
        evidence = [" ".join(needed_sentences(case.claim, [detokenise(text) for text in texts]))]
    else:
        evidence = index.read(lambda snapshot: _gold_groups(snapshot, case))
    return [Example(case.claim, text, label) for text in evidence]


def needed_sentences(claim: str, texts: Sequence[str]) -> list[str]:
    """A flat list of gold sentences mixes alternatives with groups. This keeps those that add claim words."""
    wanted = set(stems(claim))
    shared = {text: wanted.intersection(stems(text)) for text in texts}
    needed: list[str] = []
    while True:
        best = max(shared, key=lambda text: len(shared[text] & wanted))
        if needed and len(shared[best] & wanted) < 2:
            return needed
        needed.append(best)
        wanted -= shared[best]


def _from_nearest_page(claim: str, nearest: Sequence[Candidate]) -> list[str]:
    """The nearest sentence, which is the likeliest to mislead, and another of its page's at random."""
    if not nearest:
        return []
    best = nearest[0].sentence
    others = [sentence.text for sentence in nearest[0].page.sentences if sentence != best]
    return [best.text, *random.Random(claim).sample(others, min(1, len(others)))]


def _gold_groups(snapshot: Snapshot, case: Case) -> list[str]:
    """Each group of gold sentences that the index holds whole, as one text."""
    titles = [name_key(fever_title(page)) for page in sorted(case.gold_pages)]
    queries = [Query(words=(), limit=_SAME_TITLE, names=[title], match="title") for title in titles]
    pages = snapshot.pages([card for cards in snapshot.search(queries) for card in cards])
    texts: dict[Place, str] = {
        (page_id(page.id), sentence.line): sentence.text for page in pages for sentence in page.sentences
    }
    groups = (sorted(group) for group in case.evidence if group <= texts.keys())
    return list(dict.fromkeys(" ".join(texts[place] for place in group) for group in groups))
