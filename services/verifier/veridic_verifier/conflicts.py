"""Sources that disagree. Each page that could decide the claim alone is judged alone."""

from collections.abc import Mapping, Sequence
from itertools import permutations

from veridic_core.contracts import JudgeRequest
from veridic_core.text.names import base_title, name_key
from veridic_core.verdicts import Label
from veridic_verifier.calibration import aboutness, coverage
from veridic_verifier.reading import Reading, choose_sentences, read

INDEX_MARGIN = 5.0
SOURCES_MARGIN = 10.0
"""How far below the best sentence a witness may rank. One that disagrees shares fewer words."""
MAX_WITNESSES = 5
SURE = 0.72
"""How sure each side must be. Its square is over a half, so NOT ENOUGH INFO is then the likeliest label."""


def witnesses(request: JudgeRequest) -> list[Reading]:
    """A reading for each page that speaks of the claim; none unless two of them could disagree."""
    pages: dict[str, list[int]] = {}
    margin = SOURCES_MARGIN if request.from_sources else INDEX_MARGIN
    for place, scored in enumerate(request.evidence):
        if not scored.passage.via and request.evidence[0].score - scored.score <= margin:
            pages.setdefault(scored.passage.page, []).append(place)
    if len(pages) < 2:
        return []
    readings = (read(request, choose_sentences(request, places)[:2]) for places in pages.values())
    found = [reading for reading in readings if _speaks_of_claim(reading, request)][:MAX_WITNESSES]
    return found if any(not _namesakes(one, other) for one, other in permutations(found, 2)) else []


def disagreement(
    readings: Sequence[Reading], opinions: Sequence[Mapping[Label, float]]
) -> tuple[Reading, Reading, float] | None:
    """The surest supporting and refuting witnesses, and the chance that both are right."""
    pairs = [
        (one, other, said[Label.SUPPORTS] * replied[Label.REFUTES])
        for (one, said), (other, replied) in permutations(zip(readings, opinions, strict=True), 2)
        if said[Label.SUPPORTS] >= SURE and replied[Label.REFUTES] >= SURE and not _namesakes(one, other)
    ]
    return max(pairs, key=lambda pair: pair[2], default=None)


def _speaks_of_claim(reading: Reading, request: JudgeRequest) -> bool:
    """A search returns many pages that merely mention the subject; a caller's sources were chosen."""
    covered = coverage(reading.claim, reading.passages)
    if request.from_sources:
        return covered >= 1 / 3
    return covered >= 1 / 2 and aboutness(reading.claim, reading.passages) == 1


def _namesakes(one: Reading, other: Reading) -> bool:
    """Such as "Bones (film)" and "Bones (TV series)", or "Paris" and "Paris, Texas"."""
    titles = {reading.passages[0].title for reading in (one, other)}
    return len(titles) == 2 and len({name_key(base_title(title).partition(", ")[0]) for title in titles}) == 1
