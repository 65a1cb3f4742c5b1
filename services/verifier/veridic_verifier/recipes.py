"""Named ways to train a verifier."""

from pydantic import Field

from veridic_core.pages import Record
from veridic_models.backbones import Backbone
from veridic_models.schedule import Schedule
from veridic_verifier.config import Architecture


class Mix(Record):
    """Examples to add, for each one made from a labelled claim as it is."""

    gold_removed: float = 0
    contrasts: float = 0
    bridges: float = 0
    roughened: float = 0
    """The share of examples that lose their titles, or whose claim loses its capitals or gains a typo."""


class Recipe(Record):
    architecture: Architecture
    schedule: Schedule
    claim_weight: float = Field(ge=0, le=1)
    """Lambda in equation 5. At 1 there is no evidence loss."""
    mix: Mix = Mix()


_NLI = Backbone(
    name="MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli", revision="6f5cf0a2b59cabb106aca4c287eed12e357e90eb"
)

RECIPES = {
    "default": Recipe(
        architecture=Architecture(backbone=_NLI, adapter_rank=16, frozen_layers=5),
        schedule=Schedule(batch_size=16, learning_rate=4e-4, warmup=0.05, checkpoint_every=25),
        claim_weight=1,
        mix=Mix(gold_removed=0.2, contrasts=0.45, bridges=0.2, roughened=0.3),
    ),
    "liu2021": Recipe(
        architecture=Architecture(
            backbone=_NLI,
            entity_knowledge="encoder",
            entity_layers=9,
            separators=True,
            read_all=True,
            adapter_rank=16,
            frozen_layers=5,
        ),
        schedule=Schedule(batch_size=8, learning_rate=4e-4, evaluations=1, checkpoint_every=25),
        claim_weight=0.5,
        mix=Mix(bridges=5),
    ),
    "paper": Recipe(
        architecture=Architecture(
            backbone=Backbone(name="FacebookAI/roberta-large"),
            entity_backbone=Backbone(
                name="distilbert/distilroberta-base", revision="fb53ab8802853c8e4fbdbcd0529f21fc6f459b2b"
            ),
            entity_knowledge="encoder",
            claim_first=True,
            separators=True,
            read_all=True,
            adapter_rank=0,
        ),
        schedule=Schedule(batch_size=32, learning_rate=1e-5, warmup=0.1, epochs=10, evaluations=10),
        claim_weight=0.5,
    ),
}
