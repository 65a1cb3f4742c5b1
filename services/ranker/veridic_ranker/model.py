"""The cross-encoder that scores a sentence against a claim."""

from pathlib import Path

import torch
from torch import Tensor, nn

from veridic_models.adapters import load_trained
from veridic_models.encoder import Encoder
from veridic_models.options import ModelOptions
from veridic_ranker.config import RankerConfig
from veridic_ranker.inputs import KINDS, ROLES


class RankerModel(nn.Module):
    """It is told which tokens the two sides share, which a model this small finds hard to see by itself."""

    def __init__(self, config: RankerConfig, options: ModelOptions) -> None:
        super().__init__()
        self.encoder = Encoder(config.backbone.fetch(options), labels=1)
        # Words that training never shows must keep their place among those that it does.
        self.encoder.model.base_model.embeddings.word_embeddings.requires_grad_(False)
        self.matches = nn.Embedding(KINDS, self.encoder.width)
        self.roles = nn.Embedding(ROLES, self.encoder.width)
        nn.init.zeros_(self.matches.weight)
        nn.init.zeros_(self.roles.weight)

    def forward(self, tokens: Tensor, segments: Tensor, matches: Tensor, roles: Tensor) -> Tensor:
        """(batch, 1) logits, from inputs of (batch, length)."""
        embedded = self.encoder.embed(tokens, segments, self.matches(matches) + self.roles(roles))
        first = torch.zeros_like(tokens[:, :1])
        return self.encoder.classify(self.encoder(embedded, matches, keep=first)[-1])


def load_model(config: RankerConfig, folder: Path, options: ModelOptions) -> RankerModel:
    return load_trained(RankerModel(config, options), folder)
