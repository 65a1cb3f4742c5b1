"""The entity-aware verifier of Liu et al. 2021, equations 1 to 10."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from veridic_models.adapters import adapt_layers, add_adapters, load_trained
from veridic_models.encoder import Encoder, Memory
from veridic_models.options import ModelOptions
from veridic_verifier.config import LABELS, Architecture

IGNORED = 0
"""In `related`, padding; 1 is an unrelated sentence and 2 a related one."""


class EntityEncoder(nn.Module):
    """Reads descriptions alone (equations 9 and 10), and projects its states for each layer (equation 6)."""

    def __init__(self, folder: Path, layers: int, width: int) -> None:
        super().__init__()
        # Layer l of the main encoder reads the *input* of layer l here, so the last layer is never run.
        self.encoder = Encoder(folder, layers=max(1, layers - 1))
        self.projections = nn.ModuleList(_projection(self.encoder.width, width) for _ in range(layers))

    def forward(self, tokens: Tensor, mask: Tensor) -> Memory:
        history = self.encoder(self.encoder.embed(tokens), mask)
        return Memory(
            [project(states) for project, states in zip(self.projections, history, strict=False)], mask
        )


class VerifierModel(nn.Module):
    def __init__(self, architecture: Architecture, options: ModelOptions) -> None:
        super().__init__()
        self.encoder = Encoder(architecture.backbone.fetch(options), labels=len(LABELS))
        self.segments = nn.Embedding(3, self.encoder.width)
        nn.init.zeros_(self.segments.weight)
        self.segments.requires_grad_(not architecture.frozen_layers)  # Or gradients would pass through them.
        self.relatedness = nn.Linear(self.encoder.width, 1)
        self.entities = None
        if architecture.entity_knowledge == "encoder":
            folder = (architecture.entity_backbone or architecture.backbone).fetch(options)
            self.entities = EntityEncoder(folder, architecture.entity_layers, self.encoder.width)
        if architecture.adapter_rank:
            add_adapters(self.encoder, architecture.adapter_rank, architecture.frozen_layers)
        if architecture.adapter_rank and self.entities:
            add_adapters(self.entities.encoder, architecture.adapter_rank, architecture.frozen_layers)
            if not architecture.entity_backbone:  # The identity is then nearly right already.
                adapt_layers(self.entities.projections, architecture.adapter_rank, architecture.frozen_layers)

    def forward(
        self,
        tokens: Tensor,
        segments: Tensor,
        marks: Tensor,
        descriptions: Tensor | None = None,
        description_mask: Tensor | None = None,
    ) -> Tensor:
        """(batch, 3 + sentences): the labels' logits (equation 3), then each sentence's (equation 4).

        `segments` is 0 at padding, 1 in the claim and 2 in the evidence. `marks` holds the position of the
        first token, then that of each evidence sentence's separator.
        """
        memory = self.entities(descriptions, description_mask) if self.entities else None
        embedded = self.encoder.embed(tokens, extra=self.segments(segments))
        states = self.encoder(embedded, segments, keep=marks, memory=memory)[-1]
        return torch.cat([self.encoder.classify(states), self.relatedness(states)[:, 1:, 0]], 1)


def joint_loss(logits: Tensor, labels: Tensor, related: Tensor, claim_weight: float) -> Tensor:
    """Equation 5, where `claim_weight` is lambda."""
    logits = logits.float()
    claim_loss = functional.cross_entropy(logits[:, : len(LABELS)], labels)
    losses = functional.binary_cross_entropy_with_logits(
        logits.narrow(1, len(LABELS), related.shape[1]), (related == 2).float(), reduction="none"
    )
    known = related != IGNORED
    return claim_weight * claim_loss + (1 - claim_weight) * (losses * known).sum() / known.sum().clamp(min=1)


def load_model(architecture: Architecture, folder: Path, options: ModelOptions) -> VerifierModel:
    return load_trained(VerifierModel(architecture, options), folder)


def _projection(source: int, target: int) -> nn.Linear:
    """Starts as the identity, which suits an entity encoder cut from the main backbone."""
    projection = nn.Linear(source, target)
    nn.init.eye_(projection.weight)
    nn.init.zeros_(projection.bias)
    return projection
