"""Rewrites an ONNX graph to multiply in 8 bits, with one scale for each token and each weight column.

A scale for each token keeps a result independent of whatever else is in the batch, and keeps one token's
outliers from costing the others their precision, so every product can be quantised.
"""

from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

MIN_WIDTH = 256
"""Narrower products are as fast in float32."""


def quantise(model: onnx.ModelProto, *, weight_limit: int) -> None:
    graph = model.graph
    tensors = {tensor.name: tensor for tensor in graph.initializer}
    constants: dict[str, NDArray[Any]] = {"q.zero": np.array(128, np.uint8), "q.one": np.array(1, np.float32)}
    constants |= {"q.step": np.array(1 / 127, np.float32), "q.floor": np.array(1e-8, np.float32)}
    constants |= {"q.last": np.array([-1], np.int64)}
    nodes: list[onnx.NodeProto] = []
    quantised: set[str] = set()
    for node in graph.node:
        weight = tensors.get(node.input[1]) if node.op_type == "MatMul" else None
        if weight is None or len(weight.dims) != 2 or min(weight.dims) < MIN_WIDTH:
            nodes.append(node)
            continue
        source, name, target = node.input[0], weight.name, node.output[0]
        matrix = numpy_helper.to_array(weight)
        scales = np.maximum(np.abs(matrix).max(0), 1e-8) / weight_limit
        constants[f"{name}.int8"] = np.round(matrix / scales).astype(np.int8)
        constants[f"{name}.scales"] = scales.astype(np.float32)
        if source not in quantised:
            quantised.add(source)
            nodes += _quantise_rows(source)
        inputs = [f"{source}.uint8", f"{name}.int8", "q.one", f"{name}.scales", "q.zero"]
        nodes += [
            helper.make_node("MatMulIntegerToFloat", inputs, [f"{target}.raw"], domain="com.microsoft"),
            helper.make_node("Mul", [f"{target}.raw", f"{source}.scales"], [target]),
        ]
    used = {name for node in nodes for name in node.input}
    for place in reversed(range(len(graph.initializer))):
        if graph.initializer[place].name not in used:
            del graph.initializer[place]
    graph.initializer.extend(
        numpy_helper.from_array(array, name) for name, array in constants.items() if name in used
    )
    del graph.node[:]
    graph.node.extend(nodes)
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))


def _quantise_rows(source: str) -> list[onnx.NodeProto]:
    steps = [
        ("Abs", [source], "sizes"),
        ("ReduceMax", [f"{source}.sizes", "q.last"], "peaks"),
        ("Add", [f"{source}.peaks", "q.floor"], "nonzero"),
        ("Mul", [f"{source}.nonzero", "q.step"], "scales"),
        ("Reciprocal", [f"{source}.scales"], "factors"),
        ("Mul", [source, f"{source}.factors"], "scaled"),
        ("QuantizeLinear", [f"{source}.scaled", "q.one", "q.zero"], "uint8"),
    ]
    return [helper.make_node(kind, inputs, [f"{source}.{output}"]) for kind, inputs, output in steps]
