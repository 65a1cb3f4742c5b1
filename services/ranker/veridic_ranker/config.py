"""What a folder of ranker weights says about its model."""

from veridic_models.backbones import Backbone
from veridic_models.weights import WeightsConfig


class RankerConfig(WeightsConfig):
    backbone: Backbone
