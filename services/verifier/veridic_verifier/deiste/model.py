"""DEISTE (Yin, Schütze and Roth, 2018): does one sentence support a claim, refute it, or neither?"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from veridic_core.verdicts import Label
from veridic_models.batching import Logits, Row, pad
from veridic_verifier.deiste.config import DeisteConfig
from veridic_verifier.deiste.vocabulary import BUCKETS, hashed_vectors

WIDTH = 3
SHARPNESS = 10.0
"""Scales cosines for the soft match, which would otherwise be nearly uniform."""
_MASKED = -1e4


class Deiste(nn.Module):
    unknown: Tensor

    def __init__(self, config: DeisteConfig, *, dropout: float = 0) -> None:
        super().__init__()
        size = config.dimensions
        self.vectors = nn.Embedding(len(config.words.split()) + 1, size, padding_idx=0)
        self.register_buffer("unknown", torch.from_numpy(hashed_vectors(BUCKETS, size)), persistent=False)
        self.positions = nn.Embedding(config.positions, config.position_dimensions)
        # The extra input is a constant, so that importance scales the bias along with the filter.
        self.dynamic = nn.Linear(WIDTH * (size + 1), config.filters)
        self.attentive = nn.Linear(WIDTH * (size + config.position_dimensions), config.filters)
        self.aligned = nn.Linear(size, config.filters, bias=False)
        self.dropout = nn.Dropout(dropout)
        self.classifier = nn.Linear(6 * config.filters, len(Label))

    def forward(self, claim: Tensor, tokens: Tensor) -> Tensor:
        """Word ids (batch, n) and (batch, m), padded with 0, to logits (batch, 3) in `Label`'s order."""
        claim_vectors, vectors = self._embed(claim), self._embed(tokens)
        cosines = functional.normalize(claim_vectors, dim=2) @ functional.normalize(vectors, dim=2).mT
        left = self._read(claim_vectors, claim > 0, vectors, tokens > 0, cosines)
        right = self._read(vectors, tokens > 0, claim_vectors, claim > 0, cosines.mT)
        logits: Tensor = self.classifier(self.dropout(torch.cat([left, right, left * right], dim=1)))
        return logits

    def logits(self, rows: Sequence[Row]) -> Tensor:
        device = self.unknown.device
        logits: Tensor = self(**{name: torch.from_numpy(ids).to(device) for name, ids in pad(rows).items()})
        return logits.float()

    @torch.inference_mode()
    def predict(self, rows: Sequence[Row]) -> Logits:
        """The probability of each label, (batch, 3)."""
        return self.logits(rows).softmax(dim=1).cpu().numpy()

    def _embed(self, ids: Tensor) -> Tensor:
        bucket = ids - self.vectors.num_embeddings
        known = self.vectors(ids.masked_fill(bucket >= 0, 0))
        return torch.where(bucket[..., None] < 0, known, self.unknown[bucket.clamp(min=0)])

    def _read(self, own: Tensor, real: Tensor, other: Tensor, other_real: Tensor, cosines: Tensor) -> Tensor:
        """One sentence (batch, n, size), in the light of the other, as (batch, 2 * filters)."""
        cosines = cosines.masked_fill(~other_real[:, None], _MASKED)
        best, position = cosines.max(dim=2)
        keep = real[..., None]
        importance = keep / (1 + best.relu()[..., None])
        constant = keep * own.shape[2] ** 0.5
        dynamic = self.dynamic(_windows(importance * torch.cat([own, constant], dim=2)))

        soft_match = (SHARPNESS * cosines).softmax(dim=2) @ other
        placed = keep * self.positions(position.clamp(max=self.positions.num_embeddings - 1))
        attentive = self.attentive(_windows(torch.cat([own, placed], dim=2))) + self.aligned(soft_match)

        # tanh only ever rises, so it may follow the pooling, where there is less to compute.
        features = torch.cat([dynamic, attentive], dim=2).masked_fill(~keep, _MASKED)
        return features.max(dim=1).values.tanh()


def _windows(sequence: Tensor) -> Tensor:
    """(batch, n, size) to (batch, n, WIDTH * size), so that a linear layer is a convolution."""
    padded = functional.pad(sequence, (0, 0, WIDTH // 2, WIDTH // 2))
    return torch.cat([padded[:, shift : shift + sequence.shape[1]] for shift in range(WIDTH)], dim=2)
