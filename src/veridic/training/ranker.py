"""`veridic train ranker`."""

import asyncio
from collections.abc import Sequence
from random import Random

from veridic.cli.progress import progress
from veridic.settings import Settings
from veridic.training.gold import Labelled, read_labelled
from veridic.training.ranker_examples import rankings, sometimes_untitled
from veridic.training.runs import Run, remembered, write_card
from veridic.wiring import open_stage
from veridic_core.errors import InvalidInputError
from veridic_models.backbones import Backbone
from veridic_models.schedule import Schedule
from veridic_models.weights import read_config
from veridic_ranker.config import RankerConfig
from veridic_ranker.ranking import SHIPPED_WEIGHTS
from veridic_ranker.training import Ranking, train_ranker, with_hard_negatives

SCHEDULE = Schedule(batch_size=16, learning_rate=5e-4, evaluations=4)


def run_ranker_training(settings: Settings, run: Run, backbone: Backbone | None) -> float:
    """Returns the best recall@1 on tune."""
    config = RankerConfig(backbone=backbone or read_config(SHIPPED_WEIGHTS, RankerConfig).backbone)
    examples, tune = remembered(
        run, tuple[list[Ranking], list[Ranking]], lambda: asyncio.run(_build(settings, run))
    )
    schedule = run.adjusted(SCHEDULE)
    with progress("Training", unit="steps") as bar:
        scores = train_ranker(
            config, examples, tune, schedule=schedule, folder=run.out, options=settings, report=bar.update
        )
    facts = {
        "Backbone": config.backbone.name,
        "Examples": f"{len(examples):,} claims, each with gold sentences and hard negatives from retrieval",
        "Schedule": str(schedule),
        "Recall@1 on tune": f"{100 * max(scores):.1f}, on {len(tune):,} claims whose gold was retrieved",
    }
    write_card(run, "Sentence ranker", facts)
    return max(scores)


async def _build(settings: Settings, run: Run) -> tuple[list[Ranking], list[Ranking]]:
    random = Random(0)
    async with open_stage(settings, "retrieval") as retrieval, open_stage(settings, "linker") as linker:

        async def build(claims: Sequence[Labelled], limit: int | None, *, sampled: bool) -> list[Ranking]:
            verifiable = [labelled for labelled in claims if labelled.has_gold][:limit]
            built = []
            with progress("Retrieving", total=len(verifiable), unit="claims") as bar:
                async for ranking in rankings(verifiable, retrieval, linker, random):
                    built.append(
                        sometimes_untitled(with_hard_negatives(ranking, random), random)
                        if sampled
                        else ranking
                    )
                    bar.advance()
            if not built:
                raise InvalidInputError("The index holds none of these claims' gold evidence. Check --index.")
            return built

        examples = await build(read_labelled(run.claims, random), run.limit, sampled=True)
        return examples, await build(read_labelled([run.tune], random), run.tune_limit, sampled=False)
