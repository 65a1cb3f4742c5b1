"""What the verifier is trained on: what the real stages hand it, and some harder kinds."""

from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from random import Random

from veridic.evaluation.hiding import HiddenPages
from veridic.settings import Settings
from veridic.training.bridges import Bridge, bridge_example, find_bridges
from veridic.training.contrasts import contrast_cases
from veridic.training.gold import Labelled
from veridic.training.ranker_examples import unnamed
from veridic.wiring import open_stage
from veridic_core.contracts import LOOKUP
from veridic_core.verdicts import Label
from veridic_gateway.findings import Findings
from veridic_gateway.pipeline import Pipeline, judge_request
from veridic_gateway.sources import SourceCorpus
from veridic_linker.service import open_service as open_linker
from veridic_verifier.calibration import coverage
from veridic_verifier.config import Architecture
from veridic_verifier.reading import Reading, choose_reading
from veridic_verifier.recipes import Recipe
from veridic_verifier.training import Example

_USES_OF_A_BRIDGE = 12


@dataclass(frozen=True)
class Gatherer:
    """The pipeline short of its verifier, which can also run as if a claim's gold pages did not exist."""

    pipeline: Pipeline
    hidden: HiddenPages

    async def __call__(self, labelled: Labelled, *, gold_removed: bool = False) -> Findings:
        case = labelled.case
        self.hidden.pages = case.gold_pages if gold_removed else frozenset()
        return await self.pipeline.gather(
            case.claim, None if case.sources is None else SourceCorpus(case.sources)
        )


@asynccontextmanager
async def open_gatherer(settings: Settings) -> AsyncIterator[Gatherer]:
    async with open_stage(settings, "retrieval") as retrieval, open_stage(settings, "ranker") as ranker:
        hidden = HiddenPages(retrieval)
        async with open_linker(settings, hidden.service[LOOKUP]) as linker:
            stages = {"retrieval": hidden.service, "ranker": ranker, "linker": linker}
            yield Gatherer(Pipeline(**stages, verifier={}, second_hop=settings.second_hop), hidden)


def example_of(labelled: Labelled, found: Findings, architecture: Architecture) -> Example:
    reading = choose_reading(judge_request(found), architecture)
    related = tuple(labelled.is_gold(found.best[place]) for place in reading.places)
    return Example(reading, Label(labelled.case.label or ""), related)


async def training_examples(
    claims: Sequence[Labelled], count: int, recipe: Recipe, gather: Gatherer, advance: Callable[[], None]
) -> list[Example]:
    """Up to `count` from the claims, with no label above a third of that, and then the recipe's mix."""
    random, mix = Random(recipe.schedule.seed), recipe.mix
    examples: list[Example] = []
    bridges: dict[tuple[str, str], Bridge] = {}
    taken: Counter[object] = Counter()
    for labelled in claims:
        if labelled.case.gold_pages and taken["removed"] < mix.gold_removed * count:
            found = await gather(labelled, gold_removed=True)
            example = None if found.obstacle else example_of(labelled, found, recipe.architecture)
            # Another page that has most of the claim's words may really decide it.
            if example and coverage(found.claim, example.reading.passages) < 0.8:
                examples.append(replace(example, label=Label.NOT_ENOUGH_INFO))
                taken["removed"] += 1
        wanted = labelled.case.label in list(Label) and taken[labelled.case.label] < count / len(Label)
        if not wanted and len(bridges) >= mix.bridges * count / _USES_OF_A_BRIDGE:
            continue
        found = await gather(labelled)
        if found.obstacle:
            continue
        for bridge in find_bridges([candidate.passage for candidate in found.linked], found.entities):
            bridges[bridge.stem, bridge.mention] = bridge
        if not wanted:
            continue
        example = example_of(labelled, found, recipe.architecture)
        if any(example.related) or not labelled.has_gold:  # A label without its evidence teaches guessing.
            examples.append(example)
            taken[example.label] += 1
            advance()
    examples = [_roughened(e, random) if random.random() < mix.roughened else e for e in examples]
    brevity = [len(stem.split()) ** -2 for stem, _ in bridges]  # People write short claims.
    drawn = random.choices(list(bridges.values()), brevity, k=round(mix.bridges * count)) if bridges else []
    examples += [bridge_example(bridge, random) for bridge in drawn]
    return [*examples, *_contrasts(round(mix.contrasts * count), recipe.schedule.seed)]


def _contrasts(count: int, seed: int) -> Iterator[Example]:
    for contrast in contrast_cases(count, seed):
        reading = Reading(contrast.claim, tuple(range(len(contrast.evidence))), contrast.evidence)
        yield Example(
            reading, contrast.label, (contrast.label != Label.NOT_ENOUGH_INFO,) * len(contrast.evidence)
        )


def _roughened(example: Example, random: Random) -> Example:
    reading, choice = example.reading, random.random()
    if choice < 0.55:
        reading = replace(reading, passages=tuple(unnamed(passage) for passage in reading.passages))
    elif choice < 0.85:
        reading = replace(reading, claim=reading.claim.lower())
    elif len(reading.claim.partition(" ")[0]) > 4:
        place, claim = random.randrange(1, 4), reading.claim
        reading = replace(reading, claim=claim[:place] + claim[place + 1] + claim[place] + claim[place + 2 :])
    return replace(example, reading=reading)
