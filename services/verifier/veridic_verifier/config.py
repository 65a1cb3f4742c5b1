"""What a folder of verifier weights says about its model."""

from pydantic import Field, PositiveInt

from veridic_core.pages import Record
from veridic_core.verdicts import EntityKnowledge, Label
from veridic_models.backbones import Backbone
from veridic_models.weights import WeightsConfig

LABELS = (Label.SUPPORTS, Label.NOT_ENOUGH_INFO, Label.REFUTES)
"""The order of the logits, which is the NLI backbones' entailment, neutral, contradiction."""


class Architecture(Record):
    """With `evidence_loss` in the recipe, `entity_knowledge` gives the five rows of Liu et al.'s ablation."""

    backbone: Backbone
    entity_knowledge: EntityKnowledge = "concatenated"
    entity_backbone: Backbone | None = None
    """The entity encoder's; by default the lower layers of `backbone`."""
    entity_layers: PositiveInt = 6
    """How many of the main encoder's lower layers attend to the entity encoder."""
    claim_first: bool = False
    """The paper's order. NLI backbones expect the claim last."""
    separators: bool = False
    """Whether a separator token stands before each evidence sentence."""
    read_all: bool = False
    """Read the best five sentences and every description, as the paper does, or only those that matter."""
    adapter_rank: int = Field(default=8, ge=0)
    """The rank of the LoRA adapters; with 0 every weight is trained."""
    frozen_layers: int = Field(default=0, ge=0)
    """How many of the lowest layers get no adapters, which makes training cheaper."""


class Calibration(Record):
    """A multinomial logistic regression from `calibration.features` to the probabilities of `LABELS`."""

    weights: tuple[tuple[float, ...], ...]
    biases: tuple[float, ...]


class VerifierConfig(WeightsConfig):
    architecture: Architecture
    calibrated_for: str | None = None
    """The ranker whose scores the calibrations were fitted on."""
    index_calibration: Calibration | None = None
    sources_calibration: Calibration | None = None
