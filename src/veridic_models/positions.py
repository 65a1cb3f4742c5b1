"""DeBERTa's relative-position scores (He et al. 2021, equation 4), without work that goes unused."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

MEMORY_DISTANCE = 48
"""States from another encoder have no position. They are read as if they stood this far back."""


class RelativePositions(nn.Module):
    buckets: Tensor

    def __init__(self, config: Any) -> None:
        super().__init__()
        self.reach = int(config.max_position_embeddings)
        self.span = int(config.position_buckets)
        self.heads = int(config.num_attention_heads)
        buckets = make_log_bucket_position(torch.arange(-self.reach, self.reach + 1), self.span, self.reach)
        self.register_buffer("buckets", (buckets.long() + self.span).clamp(0, 2 * self.span - 1), False)
        self.frozen = nn.ParameterList()

    def freeze(self, encoder: Any) -> None:
        """Projects the position embeddings once, for a model that will not be trained further."""
        tables = [table for depth in range(len(encoder.layer)) for table in self.tables(encoder, depth)]
        self.frozen = nn.ParameterList(nn.Parameter(table.detach().contiguous(), False) for table in tables)

    def tables(self, encoder: Any, depth: int) -> tuple[Tensor, Tensor]:
        """A layer's position keys and position queries, each (heads, buckets, head size)."""
        if self.frozen:
            return self.frozen[2 * depth], self.frozen[2 * depth + 1]
        attention, embeddings = encoder.layer[depth].attention.self, encoder.get_rel_embedding()
        keys, queries = (
            project(embeddings).unflatten(1, (self.heads, -1)).transpose(0, 1)
            for project in (attention.key_proj, attention.query_proj)
        )
        return keys, queries

    def rows(self, length: int) -> tuple[Tensor, Tensor]:
        """The buckets of the 2 * length distances from length - 1 downward, and of their opposites."""
        distances = length - 1 - torch.arange(2 * length, device=self.buckets.device)
        distances = distances.clamp(-self.reach, self.reach)
        return self.buckets[self.reach + distances], self.buckets[self.reach - distances]

    def scores(
        self, tables: tuple[Tensor, Tensor], rows: tuple[Tensor, Tensor], queries: Tensor, keys: Tensor
    ) -> Tensor:
        """(batch, heads, length, length), from queries and keys of (batch, heads, length, head size)."""
        to_position = _skew(queries @ tables[0].index_select(1, rows[0]).mT)
        from_position = _skew(keys @ tables[1].index_select(1, rows[1]).mT)
        return to_position + from_position.mT

    def memory_scores(self, tables: tuple[Tensor, Tensor], queries: Tensor, keys: Tensor) -> Tensor:
        row = slice(self.span + MEMORY_DISTANCE, self.span + MEMORY_DISTANCE + 1)
        return queries @ tables[0][:, row].mT + (keys @ tables[1][:, row].mT).mT


def _skew(scores: Tensor) -> Tensor:
    """Entry (i, j) of the result is entry (i, length - 1 - i + j): two slices, where a gather is slow."""
    batch, heads, length, _ = scores.shape
    flat = scores.reshape(batch, heads, -1).narrow(2, length - 1, length * (2 * length - 1))
    return flat.reshape(batch, heads, length, 2 * length - 1).narrow(3, 0, length)
