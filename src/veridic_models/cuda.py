"""Runs a model in torch: on a GPU in half precision, with captured graphs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from veridic_core.errors import OverloadedError
from veridic_models.batching import Logits, Row, pad, run_batched

TOKEN_BUDGET = 32_768
BUCKET = 32
"""Lengths are padded to a multiple of this, and row counts to a power of two, so that shapes repeat."""
MAX_GRAPHS = 128
MAX_CAPTURED_TOKENS = 4_096
"""Above this, launching kernels is a small part of the time."""


@dataclass(frozen=True)
class _Captured:
    graph: torch.cuda.CUDAGraph
    inputs: dict[str, Tensor]
    output: Tensor


class TorchRunner:
    def __init__(self, model: nn.Module, device: str) -> None:
        self._device = torch.device(device)
        self._on_gpu = self._device.type == "cuda"
        self._model = model.to(self._device, torch.float16 if self._on_gpu else torch.float32)
        self._graphs: dict[tuple[torch.Size, ...], _Captured] = {}
        self._pool = torch.cuda.graph_pool_handle() if self._on_gpu else None
        self.budget = TOKEN_BUDGET

    def __call__(self, rows: Sequence[Row]) -> list[Logits]:
        while True:
            try:
                return run_batched(self._run, rows, self.budget)
            except torch.OutOfMemoryError:
                if len(rows) == 1 or self.budget <= BUCKET:
                    raise OverloadedError("The GPU is out of memory.") from None
            self.budget //= 2
            self._graphs.clear()
            torch.cuda.empty_cache()

    @torch.inference_mode()
    def _run(self, rows: Sequence[Row]) -> Logits:
        filled = [*rows, *[rows[0]] * ((1 << (len(rows) - 1).bit_length()) - len(rows))]
        inputs = {
            name: torch.from_numpy(array).to(self._device) for name, array in pad(filled, BUCKET).items()
        }
        captured = self._captured(inputs)
        if captured:
            for name, tensor in inputs.items():
                captured.inputs[name].copy_(tensor)
            captured.graph.replay()
        output: Tensor = captured.output if captured else self._model(**inputs)
        return np.asarray(output[: len(rows)].float().cpu().numpy())

    def _captured(self, inputs: dict[str, Tensor]) -> _Captured | None:
        shape = tuple(tensor.shape for tensor in inputs.values())
        small = inputs["tokens"].numel() <= MAX_CAPTURED_TOKENS
        if self._on_gpu and small and shape not in self._graphs and len(self._graphs) < MAX_GRAPHS:
            self._model(**inputs)  # Libraries allocate on their first call, which a capture forbids.
            graph = torch.cuda.CUDAGraph()
            # The ranker and the verifier may share the GPU from different threads.
            with torch.cuda.graph(graph, self._pool, capture_error_mode="thread_local"):
                output = self._model(**inputs)
            self._graphs[shape] = _Captured(graph, inputs, output)
        return self._graphs.get(shape)
