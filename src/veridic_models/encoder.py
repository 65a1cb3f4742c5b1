"""A BERT, RoBERTa or DeBERTa backbone, run layer by layer on transformers' own modules."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import Tensor, nn
from torch.nn import functional

from veridic_core.errors import InvalidInputError
from veridic_models.positions import RelativePositions

_MASKED = -1e4  # Finite in half precision.
_KINDS = ("bert", "roberta", "deberta-v2")


@dataclass(frozen=True)
class Memory:
    """States that the lower layers attend to beside their own, and that never attend back."""

    states: Sequence[Tensor]
    """For each of the lower layers, (batch, length, width)."""
    mask: Tensor


class Encoder(nn.Module):
    """Masks are (batch, length), and zero at padding."""

    def __init__(self, folder: Path, *, labels: int | None = None, layers: int | None = None) -> None:
        """With `labels` it has a classifier: the backbone's own, if that is the right size."""
        super().__init__()
        transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        config = transformers.AutoConfig.from_pretrained(folder, hidden_dropout_prob=0.0)
        if config.model_type not in _KINDS or getattr(config, "conv_kernel_size", None):
            raise InvalidInputError(f"{folder} is not a BERT, RoBERTa or DeBERTa-v3 model.")
        config.num_hidden_layers = layers or config.num_hidden_layers
        config.num_labels = labels or config.num_labels
        kind = transformers.AutoModelForSequenceClassification if labels else transformers.AutoModel
        self.model: Any = kind.from_pretrained(
            folder, config=config, dtype=torch.float32, ignore_mismatched_sizes=True
        )
        self.width, self.depth = int(config.hidden_size), int(config.num_hidden_layers)
        self.heads = int(config.num_attention_heads)
        self.positions = RelativePositions(config) if config.model_type == "deberta-v2" else None

    def freeze(self) -> None:
        if self.positions:
            self.positions.freeze(self.model.base_model.encoder)

    def embed(self, tokens: Tensor, segments: Tensor | None = None, extra: Tensor | None = None) -> Tensor:
        """`extra` is added to the word embeddings. Backbones with no segments ignore `segments`."""
        embeddings = self.model.base_model.embeddings
        vectors = embeddings.word_embeddings(tokens).to(embeddings.LayerNorm.weight.dtype)
        if extra is not None:
            vectors = vectors + extra
        if not self.positions:
            first = embeddings.padding_idx + 1 if self.model.config.model_type == "roberta" else 0
            places = torch.arange(tokens.shape[1], device=tokens.device) + first
            if segments is None or self.model.config.type_vocab_size < 2:
                segments = torch.zeros_like(tokens)
            vectors = vectors + embeddings.position_embeddings(places)
            vectors = vectors + embeddings.token_type_embeddings(segments)
        normalised: Tensor = embeddings.LayerNorm(vectors)
        return normalised

    def forward(
        self, states: Tensor, mask: Tensor, *, keep: Tensor | None = None, memory: Memory | None = None
    ) -> list[Tensor]:
        """The input to each layer, then the last one's output: only at positions `keep`, if given."""
        rows = self.positions.rows(states.shape[1]) if self.positions else None
        bias = _bias(mask, states)
        history = [states]
        for depth, layer in enumerate(self.model.base_model.encoder.layer):
            attended = self._attend(depth, states, bias, rows, memory)
            if keep is not None and depth == self.depth - 1:
                places = keep[:, :, None].expand(-1, -1, self.width)
                attended, states = attended.gather(1, places), states.gather(1, places)
            states = layer.attention.output(attended, states)
            states = layer.output(layer.intermediate(states), states)
            history.append(states)
        return history

    def classify(self, states: Tensor) -> Tensor:
        """(batch, labels), from the first position."""
        pooler = getattr(self.model, "pooler", None) or getattr(self.model.base_model, "pooler", None)
        logits: Tensor = self.model.classifier(pooler(states) if pooler else states)
        return logits

    def _attend(
        self,
        depth: int,
        states: Tensor,
        bias: Tensor,
        rows: tuple[Tensor, Tensor] | None,
        memory: Memory | None,
    ) -> Tensor:
        encoder = self.model.base_model.encoder
        attention = encoder.layer[depth].attention.self

        def project(name: str, inputs: Tensor) -> Tensor:
            projected: Tensor = getattr(attention, f"{name}_proj" if self.positions else name)(inputs)
            return torch.unflatten(projected, 2, (self.heads, -1)).transpose(1, 2)

        queries, keys, values = (project(name, states) for name in ("query", "key", "value"))
        scale = (self.width // self.heads * (3 if self.positions else 1)) ** -0.5
        bias = bias.to(queries.dtype)
        if self.positions and rows:
            tables = self.positions.tables(encoder, depth)
            bias = bias + self.positions.scores(tables, rows, queries, keys) * scale
        if memory and depth < len(memory.states):
            other_keys, other_values = (project(name, memory.states[depth]) for name in ("key", "value"))
            other = _bias(memory.mask, queries)
            if self.positions:
                other = other + self.positions.memory_scores(tables, queries, other_keys) * scale
            bias = torch.cat([bias, other], 3)
            keys, values = torch.cat([keys, other_keys], 2), torch.cat([values, other_values], 2)
        if states.is_cuda:
            mixed = functional.scaled_dot_product_attention(queries, keys, values, bias, scale=scale)
        else:  # The fused kernel exports with a NaN guard that costs more than it saves.
            mixed = (queries @ keys.mT * scale + bias).softmax(-1) @ values
        return mixed.transpose(1, 2).flatten(2)


def _bias(mask: Tensor, like: Tensor) -> Tensor:
    return ((mask == 0).to(like.dtype) * _MASKED)[:, None, None, :]
