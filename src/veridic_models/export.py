"""Exports a model to ONNX. It runs as a process of its own, so that a server never holds torch."""

import pickle
import sys
from collections.abc import Sequence
from pathlib import Path

import onnx
import torch
from torch import nn

from veridic_core.errors import VeridicError
from veridic_models.batching import Row, pad
from veridic_models.quantise import quantise


def export(model: nn.Module, example: Sequence[Row], folder: Path, weight_limit: int | None) -> None:
    """Writes `model.onnx`; in 8 bits with weights up to `weight_limit`, or else in float32."""
    for module in model.modules():
        if isinstance(module, nn.Embedding) and module.num_embeddings > 10_000:
            module.half()  # Word embeddings are half of the model, and are only ever looked up.
    inputs = {name: torch.from_numpy(array) for name, array in pad(example).items()}
    shapes = {name: {0: torch.export.Dim.DYNAMIC, 1: torch.export.Dim.DYNAMIC} for name in inputs}
    program = torch.onnx.export(model, kwargs=inputs, dynamic_shapes=shapes, opset_version=20, verbose=False)
    assert program is not None
    graph = program.model_proto
    if weight_limit:
        quantise(graph, weight_limit=weight_limit)
    (folder / "model.data").touch()  # Left to onnx, only its owner could read it.
    onnx.save(graph, folder / "model.onnx", save_as_external_data=True, location="model.data")


def main() -> None:
    """Reads a job that `runner` pickled, from standard input."""
    source, folder, weight_limit = pickle.load(sys.stdin.buffer)
    try:
        export(source.build(), source.example, folder, weight_limit)
    except VeridicError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
