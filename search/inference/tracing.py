"""Turning a PyTorch model into an ONNX one, and checking that both say the same."""

import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch

from search.inference.compiled import CompiledNetwork
from search.inference.interfaces import Input
from search.inference.original import OriginalNetwork
from search.inference.quantising import quantised
from search.inference.store import NETWORK, Kind, Manifest
from search.inference.tokens import Tokens

OUTPUTS = {"embedder": "sentence_embedding", "reranker": "scores"}
# Of the output's length. For an embedder, cosines of 0.99 and 0.999 on the worst sample.
INTEGER_TOLERANCE, FLOAT_TOLERANCE = 0.14, 0.045
TEXTS = (
    "How many days of leave do I get?",
    "Staff get 25 days of paid leave a year, and may carry five over.",
    "Größe, coût, 年假, إجازة: ticket AZ-4471.",
    "ok",
    "The pump must be primed before the valve is opened. Keep the receipts for a year. " * 40,
)
_WEIGHTS = "network.weights"  # In a file of their own, which processes then share.


def samples(kind: Kind) -> list[Input]:
    return [(TEXTS[0], text) if kind == "reranker" else text for text in TEXTS]


def export_network(original: OriginalNetwork, manifest: Manifest, folder: Path) -> bool:
    """In integers if that is faithful, else in floats. False when the model must run as it came."""
    inputs, tokens = samples(manifest.kind), Tokens(folder, manifest)
    expected = original.run(inputs, manifest.query_prompt)
    try:
        traced = _trace(original.model, manifest, tokens)
        for network, tolerance in (quantised(traced), INTEGER_TOLERANCE), (traced, FLOAT_TOLERANCE):
            (folder / _WEIGHTS).unlink(missing_ok=True)
            onnx.save(network, folder / NETWORK, save_as_external_data=True, location=_WEIGHTS)
            # The samples differ in length, so a size frozen into the graph shows up.
            outputs = CompiledNetwork(folder, tokens).run(inputs, manifest.query_prompt)
            error = np.linalg.norm(outputs - expected, axis=1).max()
            if error <= tolerance * np.linalg.norm(expected, axis=1).max():
                return True
        cause = f"its export differs by {error:.3f}"
    except Exception as failure:  # noqa: BLE001 - tracing fails in as many ways as there are models
        cause = str(failure)
    print(f"{manifest.name} will run on PyTorch, which is slower: {cause}", file=sys.stderr)
    for name in NETWORK, _WEIGHTS:
        (folder / name).unlink(missing_ok=True)
    return False


class _Whole(torch.nn.Module):  # type: ignore[misc]
    """Every module of the model, pooling included, as one function of token ids."""

    def __init__(self, model: Any, input_names: list[str], output_name: str) -> None:
        super().__init__()
        self.model, self.input_names, self.output_name = model, input_names, output_name

    def forward(self, *tensors: torch.Tensor) -> Any:
        return self.model(dict(zip(self.input_names, tensors, strict=True)))[self.output_name]


def _trace(model: Any, manifest: Manifest, tokens: Tokens) -> onnx.ModelProto:
    arrays = tokens.arrays(samples(manifest.kind)[0])
    names = [name for name in arrays if name in model.tokenizer.model_input_names]
    if model.transformers_model.config.model_type in ("bert", "roberta", "xlm-roberta"):
        _streamline_bert(model, manifest.kind)
    with torch.no_grad(), tempfile.TemporaryDirectory() as scratch:
        torch.onnx.export(
            _Whole(model, names, OUTPUTS[manifest.kind]).eval(),
            tuple(torch.from_numpy(arrays[name]) for name in names),
            path := str(Path(scratch) / NETWORK),
            input_names=names,
            dynamic_axes={name: {1: "tokens"} for name in names},
            opset_version=20,
            dynamo=False,
        )
        network = onnx.load(path)
    if "com.microsoft" not in {each.domain for each in network.opset_import}:
        network.opset_import.append(onnx.helper.make_opsetid("com.microsoft", 1))
    return network


class _Attention(torch.autograd.Function):  # type: ignore[misc]
    """Exported as ONNX Runtime's fused operator, which never holds all the scores at once."""

    @staticmethod
    def forward(_: Any, query: Any, key: Any, value: Any, heads: int) -> Any:
        split = (each.unflatten(2, (heads, -1)).transpose(1, 2) for each in (query, key, value))
        return torch.nn.functional.scaled_dot_product_attention(*split).transpose(1, 2).flatten(2)

    @staticmethod
    def symbolic(graph: Any, query: Any, key: Any, value: Any, heads: int) -> Any:
        fused = graph.op("com.microsoft::MultiHeadAttention", query, key, value, num_heads_i=heads)
        return fused.setType(query.type())


def _streamline_bert(model: Any, kind: Kind) -> None:
    """Nothing is padded, so attention needs no mask. Where only the first token's output is
    read, the last layer skips the others."""
    layers = model.transformers_model.base_model.encoder.layer
    reads_first = kind == "reranker" or any(
        getattr(module, "pooling_mode", None) == "cls" for module in model
    )
    for layer in layers:

        def attend(states: Any, *_: Any, layer: Any = layer, **__: Any) -> tuple[Any, None]:
            asking = states[:, :1] if reads_first and layer is layers[-1] else states
            own = layer.attention.self
            projections = own.query(asking), own.key(states), own.value(states)
            attended = _Attention.apply(*projections, own.num_attention_heads)
            return layer.attention.output(attended, asking), None

        layer.attention.forward = attend
