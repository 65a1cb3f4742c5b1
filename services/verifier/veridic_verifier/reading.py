"""Which sentences and descriptions the verifier reads. Fewer and better ones are faster and more accurate."""

from collections.abc import Sequence
from dataclasses import dataclass

from veridic_core.contracts import Description, JudgeRequest, Passage
from veridic_core.text.names import stems
from veridic_core.verdicts import MAX_EVIDENCE
from veridic_verifier.config import Architecture
from veridic_verifier.quantities import spell_out

CLOSE_MARGIN = 1.0
"""A sentence this near the best one, in logits, is read."""
CLOSE_SENTENCES = 3
COVERING_MARGIN = 4.0
"""A sentence this near is read if it has a word of the claim that the better ones lack."""
SPARE_CHARACTERS = 240
"""Descriptions are added while the whole reading stays this short, where they cost little time."""


@dataclass(frozen=True)
class Reading:
    claim: str
    places: tuple[int, ...]
    """The positions of `passages` in the request's evidence."""
    passages: tuple[Passage, ...]
    descriptions: tuple[str, ...] = ()

    @property
    def sentences(self) -> list[str]:
        """The passages as text. A title is not repeated where it has just been read."""
        texts = []
        for place, passage in enumerate(self.passages):
            follows = place > 0 and self.passages[place - 1].page == passage.page
            untitled = follows or (not passage.context and passage.text.startswith(passage.title))
            texts.append(passage.model_copy(update={"title": ""}).reading if untitled else passage.reading)
        return [spell_out(self.claim, text) for text in texts]


def choose_reading(request: JudgeRequest, architecture: Architecture) -> Reading:
    everything = range(len(request.evidence))
    places = everything[:MAX_EVIDENCE] if architecture.read_all else choose_sentences(request, everything)
    if architecture.entity_knowledge == "none":
        descriptions = []
    elif architecture.read_all:
        descriptions = [" ".join(description.sentences) for description in request.descriptions]
    else:
        descriptions = _helpful_descriptions(request, places)
    return read(request, places, descriptions)


def read(request: JudgeRequest, places: Sequence[int], descriptions: Sequence[str] = ()) -> Reading:
    """The sentences of one page stand together, and a second hop follows the sentence that it came from."""
    passages = {place: request.evidence[place].passage for place in places}
    pages = [passage.page for passage in passages.values()]
    order = sorted(
        places, key=lambda p: (bool(passages[p].via), pages.index(passages[p].page), not passages[p].opening)
    )
    return Reading(
        request.claim, tuple(order), tuple(passages[place] for place in order), tuple(descriptions)
    )


def choose_sentences(request: JudgeRequest, among: Sequence[int]) -> list[int]:
    """Evidence as a set: the best sentence, its near rivals, and those that cover more of the claim."""
    best = request.evidence[among[0]].score
    missing = set(stems(request.claim))
    chosen: list[int] = []
    for place in among:
        passage, score = request.evidence[place].passage, request.evidence[place].score
        if any(passage.reading == request.evidence[other].passage.reading for other in chosen):
            continue
        covered = missing.intersection(stems(passage.reading))
        close = best - score <= CLOSE_MARGIN and len(chosen) < CLOSE_SENTENCES
        if close or (covered and best - score <= COVERING_MARGIN):
            chosen.append(place)
            missing -= covered
    origins = {request.evidence[place].passage.via for place in chosen}
    stepping_stones = [place for place in among if request.evidence[place].passage.text in origins]
    return list(dict.fromkeys(stepping_stones + chosen))[:MAX_EVIDENCE]


def choose_shown(request: JudgeRequest, used: Sequence[int]) -> list[int]:
    """What was read, then the next best. Of pages that a search only guessed at, each gets a turn first."""
    pages = [scored.passage.page for scored in request.evidence]

    def repeats(place: int) -> bool:
        guessed = not (request.from_sources or request.evidence[place].passage.named)
        return guessed and pages[place] in pages[:place]

    return sorted(list(dict.fromkeys([*used, *sorted(range(len(pages)), key=repeats)]))[:MAX_EVIDENCE])


def _helpful_descriptions(request: JudgeRequest, places: Sequence[int]) -> list[str]:
    passages = [request.evidence[place].passage for place in places]
    spare = SPARE_CHARACTERS - sum(len(passage.text) for passage in passages)
    already_read = {passage.page for passage in passages}
    texts = []
    for description in request.descriptions:
        new = description.page not in already_read and not description.in_claim
        if new and description.sentences and not set(places).isdisjoint(description.in_evidence):
            text = _opening(description)
            if len(text) <= spare:
                texts.append(text)
                spare -= len(text)
    return texts


def _opening(description: Description) -> str:
    text = description.sentences[0]
    return text if description.title in text else f"{description.title}: {text}"
