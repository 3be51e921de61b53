"""Rewrites an ONNX network to multiply in 8-bit integers, which is about twice as fast.

ONNX Runtime's own quantiser gives all tokens one scale, so that a few outliers blur the rest: an
embedding then has a cosine of 0.95 with the original. With a scale for each token it has 0.997.
"""

import numpy as np
import onnx
from numpy.typing import ArrayLike, NDArray

# Without VNNI, a processor adds pairs of products in 16 bits, which larger weights would overflow.
_LARGEST_WEIGHT = 63
_LARGEST_INPUT = 127


def quantised(network: onnx.ModelProto) -> onnx.ModelProto:
    rewritten = onnx.ModelProto()
    rewritten.CopyFrom(network)
    graph = _Graph(rewritten.graph)
    matrices = {each.name: each for each in network.graph.initializer if len(each.dims) == 2}
    for node in network.graph.node:
        if node.op_type == "MatMul" and node.input[1] in matrices:
            graph.multiply(node, onnx.numpy_helper.to_array(matrices[node.input[1]]))
        elif node.op_type == "Gather" and node.input[0] in matrices:
            graph.look_up(node, onnx.numpy_helper.to_array(matrices[node.input[0]]))
        else:
            rewritten.graph.node.append(node)
    used = {name for node in rewritten.graph.node for name in node.input}
    rewritten.graph.initializer.extend(t for t in network.graph.initializer if t.name in used)
    return rewritten


class _Graph:
    """Starts empty, and is filled again node by node."""

    def __init__(self, graph: onnx.GraphProto) -> None:
        del graph.node[:], graph.initializer[:]
        self._graph = graph
        self._step = self._constant(np.float32(1 / _LARGEST_INPUT))
        self._zero = self._constant(np.uint8(128))
        self._rounded: dict[str, tuple[str, str]] = {}

    def multiply(self, node: onnx.NodeProto, weights: NDArray[np.float32]) -> None:
        integers, token_scales = self._round(node.input[0])
        scales = np.maximum(np.abs(weights).max(axis=0), 1e-12) / _LARGEST_WEIGHT
        rounded = self._constant(np.round(weights / scales).astype(np.int8))
        operands = integers, rounded, self._step, self._constant(scales), self._zero
        product = self._add("MatMulIntegerToFloat", *operands, domain="com.microsoft")
        self._add("Mul", product, token_scales, output=node.output[0])

    def look_up(self, node: onnx.NodeProto, table: NDArray[np.float32]) -> None:
        """The table of tokens is most of a small model's size."""
        rows = self._add("Gather", self._constant(table.astype(np.float16)), node.input[1])
        self._graph.node[-1].attribute.extend(node.attribute)
        self._add("Cast", rows, output=node.output[0], to=onnx.TensorProto.FLOAT)

    def _round(self, values: str) -> tuple[str, str]:
        if values not in self._rounded:
            scales = self._add("ReduceMax", self._add("Abs", values), self._constant([-1]))
            scales = self._add("Max", scales, self._constant(np.float32(1e-12)))
            fractions = self._add("Div", values, scales)
            integers = self._add("QuantizeLinear", fractions, self._step, self._zero)
            self._rounded[values] = integers, scales
        return self._rounded[values]

    def _constant(self, value: ArrayLike) -> str:
        name = f"constant {len(self._graph.initializer)}"
        self._graph.initializer.append(onnx.numpy_helper.from_array(np.asarray(value), name))
        return name

    def _add(
        self, kind: str, *inputs: str, output: str = "", domain: str = "", to: int | None = None
    ) -> str:
        output = output or f"value {len(self._graph.node)}"
        self._graph.node.append(onnx.helper.make_node(kind, inputs, [output], domain=domain, to=to))
        return output
