"""Turning a PyTorch model into an OpenVINO one, and checking that both say the same."""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import torch

from search.inference import telemetry
from search.inference.compiled import CompiledNetwork
from search.inference.interfaces import Input
from search.inference.original import OriginalNetwork
from search.inference.store import NETWORK, Kind, Manifest
from search.inference.tokens import Tokens

telemetry.switch_off()
import openvino  # noqa: E402

OUTPUTS = {"embedder": "sentence_embedding", "reranker": "scores"}
# Of the output's length. For an embedder, a cosine of 0.999.
TOLERANCE = 0.045
TEXTS = (
    "How many days of leave do I get?",
    "Staff get 25 days of paid leave a year, and may carry five over.",
    "Größe, coût, 年假, إجازة: ticket AZ-4471.",
    "ok",
    "The pump must be primed before the valve is opened. Keep the receipts for a year. " * 40,
)


def samples(kind: Kind) -> list[Input]:
    return [(TEXTS[0], text) if kind == "reranker" else text for text in TEXTS]


class Whole(torch.nn.Module):  # type: ignore[misc]
    """Every module of the model, pooling included, as one function of token ids."""

    def __init__(self, model: Any, input_names: list[str], output_name: str) -> None:
        super().__init__()
        self.model, self.input_names, self.output_name = model, input_names, output_name

    def forward(self, *tensors: torch.Tensor) -> Any:
        return self.model(dict(zip(self.input_names, tensors, strict=True)))[self.output_name]


def export_network(original: OriginalNetwork, manifest: Manifest, folder: Path) -> bool:
    """False when the model must run as it came."""
    inputs, tokens = samples(manifest.kind), Tokens(folder, manifest)
    expected = original.run(inputs, manifest.query_prompt)
    try:
        _trace(original.model, manifest, tokens, folder)
        network = CompiledNetwork(folder, tokens)
        # Neither run has the shape that was traced, so a size frozen into the graph shows up.
        together = network.run(inputs, manifest.query_prompt)
        alone = np.concatenate([network.run([item], manifest.query_prompt) for item in inputs])
        error = np.linalg.norm(np.stack([together, alone]) - expected, axis=2).max()
        if not error <= TOLERANCE * np.linalg.norm(expected, axis=1).max():
            raise ValueError(f"its export differs by {error:.3f}")
    except Exception as error:  # noqa: BLE001 - tracing fails in as many ways as there are models
        print(f"{manifest.name} will run on PyTorch, which is slower: {error}", file=sys.stderr)
        for path in folder.glob(f"{Path(NETWORK).stem}.*"):
            path.unlink()
        return False
    return True


def _trace(model: Any, manifest: Manifest, tokens: Tokens, folder: Path) -> None:
    arrays = tokens.pad([tokens.encode(item) for item in samples(manifest.kind)[:2]])
    names = [name for name in arrays if name in model.tokenizer.model_input_names]
    _skip_unread_tokens(model, manifest.kind)
    with torch.no_grad():
        network = openvino.convert_model(
            Whole(model, names, OUTPUTS[manifest.kind]).eval(),
            example_input=tuple(torch.from_numpy(arrays[name]) for name in names),
        )
    for port, name in zip(network.inputs, names, strict=True):
        port.get_tensor().set_names({name})
    network.reshape({name: [-1, -1] for name in names})
    openvino.save_model(network, folder / NETWORK, compress_to_fp16=True)


def _skip_unread_tokens(model: Any, kind: Kind) -> None:
    """Where only the first token's output is read, most of BERT's last layer can skip the rest."""
    transformer = model.transformers_model
    reads_first = kind == "reranker" or any(
        getattr(module, "pooling_mode", None) == "cls" for module in model
    )
    if reads_first and transformer.config.model_type in ("bert", "roberta", "xlm-roberta"):
        transformer.base_model.encoder.layer[-1].attention.output.register_forward_pre_hook(
            lambda _, tensors: tuple(tensor[:, :1] for tensor in tensors)
        )
