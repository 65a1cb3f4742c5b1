"""How long and how fast a model is trained."""

from pydantic import Field, PositiveFloat, PositiveInt

from veridic_core.pages import Record


class Schedule(Record):
    batch_size: PositiveInt
    learning_rate: PositiveFloat
    warmup: float = Field(default=0.1, ge=0, le=1)
    """The share of steps over which the rate rises. It then falls to zero."""
    epochs: PositiveInt = 1
    max_steps: PositiveInt | None = None
    evaluations: PositiveInt = 2
    checkpoint_every: PositiveInt = 100
    seed: int = 0
