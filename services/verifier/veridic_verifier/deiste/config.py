"""What is stored beside DEISTE's tensors."""

from pydantic import Field, PositiveFloat, PositiveInt

from veridic_core.pages import Record
from veridic_models.weights import WeightsConfig


class Rule(Record):
    """How the sentences' labels become the claim's. The defaults are the paper's."""

    sentences: PositiveInt = 15
    """How many of the nearest sentences are read: the paper's K."""
    threshold: float = Field(default=0.93, ge=0.5, lt=1)
    """The probability that SUPPORTS or REFUTES has to pass on some sentence."""
    temperature: PositiveFloat = 1
    """Softens the verdict's probabilities, and never changes its label."""


class DeisteConfig(WeightsConfig):
    rule: Rule = Rule()
    vectors: str
    """Where the word vectors came from."""
    dimensions: PositiveInt
    filters: PositiveInt
    positions: PositiveInt = 50
    """How many positions have an embedding of their own; later ones share the last."""
    position_dimensions: PositiveInt = 16
    words: str = Field(repr=False)
    """The vocabulary, with spaces between the words."""
