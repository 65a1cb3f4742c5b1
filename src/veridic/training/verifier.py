"""`veridic train verifier`."""

import asyncio
from pathlib import Path
from random import Random

from veridic.cli.progress import progress
from veridic.settings import Settings
from veridic.training.calibration import calibrate
from veridic.training.gold import read_labelled
from veridic.training.runs import Run, remembered, write_card
from veridic.training.taniguchi import train_taniguchi
from veridic.training.verifier_examples import example_of, open_gatherer, training_examples
from veridic_core.errors import InvalidInputError
from veridic_core.pages import Record
from veridic_core.verdicts import EntityKnowledge, Preset
from veridic_models.backbones import Backbone
from veridic_verifier.deiste import fitting
from veridic_verifier.recipes import RECIPES, Recipe
from veridic_verifier.training import Example, train_verifier


class Choices(Record):
    """What the command changes in a recipe."""

    recipe: str | None = None
    backbone: str | None = None
    entity_backbone: str | None = None
    entity_knowledge: EntityKnowledge | None = None
    claim_weight: float | None = None
    start_from: Path | None = None
    glove: Path | None = None
    calibration_limit: int = 0

    def applied(self, recipe: Recipe) -> Recipe:
        changes = self.model_dump(
            include={"backbone", "entity_backbone", "entity_knowledge"}, exclude_none=True
        )
        changes |= {
            name: Backbone.parse(value) for name, value in changes.items() if name.endswith("backbone")
        }
        weight = recipe.claim_weight if self.claim_weight is None else self.claim_weight
        architecture = recipe.architecture.model_copy(update=changes)
        return recipe.model_copy(update={"architecture": architecture, "claim_weight": weight})


def train_preset(settings: Settings, run: Run, choices: Choices) -> str:
    """Returns a sentence on how well it did."""
    if settings.preset == Preset.TANIGUCHI2018:
        return f"FEVER score on tune: {100 * _train_deiste(settings, run, choices):.1f}."
    if choices.glove:
        raise InvalidInputError("--glove is for --preset taniguchi2018.")
    accuracy = _train(
        settings, run, choices.applied(RECIPES[choices.recipe or settings.preset]), choices.start_from
    )
    if choices.calibration_limit:
        trained = settings.model_copy(update={"verifier_weights": run.out})
        calibrate(trained, [run.tune], run.out, limit=choices.calibration_limit, command=run.command)
    return f"Label accuracy on tune, before calibration: {100 * accuracy:.1f}."


def _train_deiste(settings: Settings, run: Run, choices: Choices) -> float:
    if (
        len(run.claims) > 1
        or run.max_steps
        or choices.model_dump(exclude_none=True).keys() - {"glove", "calibration_limit"}
    ):
        raise InvalidInputError(
            "taniguchi2018 takes one file, --glove, --limit, --epochs, --batch-size and --learning-rate."
        )
    recipe = fitting.Recipe(
        **run.model_dump(include={"epochs", "batch_size", "learning_rate"}, exclude_none=True)
    )
    return train_taniguchi(
        settings,
        claims=run.claims[0],
        tune=run.tune,
        out=run.out,
        glove=choices.glove,
        recipe=recipe,
        limit=run.limit,
        command=run.command,
    )


def _train(settings: Settings, run: Run, recipe: Recipe, start_from: Path | None) -> float:
    """Returns the best label accuracy on tune, before calibration."""
    recipe = recipe.model_copy(update={"schedule": run.adjusted(recipe.schedule)})
    examples, tune = remembered(
        run, tuple[list[Example], list[Example]], lambda: asyncio.run(_build(settings, run, recipe))
    )
    with progress("Training", unit="steps") as bar:
        scores = train_verifier(
            recipe, examples, tune, folder=run.out, start_from=start_from, options=settings, report=bar.update
        )
    facts = {
        "Backbone": recipe.architecture.backbone.name,
        "Examples": f"{len(examples):,}. Added for each labelled claim, and model-labelled: {recipe.mix}",
        "Schedule": f"{recipe.schedule} lambda={recipe.claim_weight}",
        "Label accuracy on tune": f"{100 * max(scores):.1f} on {len(tune):,} claims, before calibration",
    }
    write_card(run, "Verifier", facts)
    return max(scores)


async def _build(settings: Settings, run: Run, recipe: Recipe) -> tuple[list[Example], list[Example]]:
    random = Random(recipe.schedule.seed)
    claims = read_labelled(run.claims, random)
    async with open_gatherer(settings) as gather:
        with progress("Building examples", total=run.limit, unit="claims") as bar:
            examples = await training_examples(
                claims, run.limit or 3 * len(claims), recipe, gather, bar.advance
            )
        tune = [
            example_of(labelled, found, recipe.architecture)
            for labelled in read_labelled([run.tune], random)[: run.tune_limit]
            if not (found := await gather(labelled)).obstacle
        ]
    if not examples or not tune:
        raise InvalidInputError("The index holds no evidence for these claims. Check --index.")
    return examples, tune
