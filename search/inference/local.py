"""Models that run on this machine."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from search.inference.interfaces import Input, ModelUnavailable, Network
from search.inference.spec import ModelSpec
from search.inference.store import Kind, Manifest, originals_folder, prepared_folder
from search.inference.tokens import Tokens
from search.inference.vectors import unit_length


class LocalModel:
    kind: Kind
    niceness = 0

    def __init__(self, spec: ModelSpec, models_dir: Path) -> None:
        folder = prepared_folder(spec, self.kind, models_dir)
        self._manifest = Manifest.read(folder)
        self._tokens = Tokens(folder, self._manifest)
        self._network = self._choose_runtime(folder, originals_folder(models_dir))

    def _choose_runtime(self, folder: Path, originals: Path) -> Network:
        if self._manifest.exported and not _has_gpu():
            from search.inference.compiled import CompiledNetwork

            return CompiledNetwork(folder, self._tokens, self.niceness)
        from search.inference.original import OriginalNetwork

        return OriginalNetwork(self.kind, self._manifest.name, self._manifest.revision, originals)

    def _run(self, inputs: Sequence[Input], prompt: str) -> NDArray[np.float32]:
        if not inputs:
            return np.empty((0, self._manifest.width), np.float32)
        return self._network.run(inputs, prompt)


class LocalEmbedder(LocalModel):
    kind = "embedder"
    niceness = 19  # Passages wait for the reading of others, which makes those findable sooner.

    @property
    def dimensions(self) -> int:
        return self._manifest.width

    @property
    def max_tokens(self) -> int:
        return self._tokens.room() - self._tokens.count([self._manifest.passage_prompt])[0]

    def count_tokens(self, texts: Sequence[str]) -> list[int]:
        return self._tokens.count(texts)

    def embed_query(self, text: str) -> NDArray[np.float32]:
        output = self._network.run_query(text.strip(), self._manifest.query_prompt)
        return unit_length(output.ravel())

    def embed_passages(self, texts: Sequence[str]) -> NDArray[np.float32]:
        stripped = [text.strip() for text in texts]
        return unit_length(self._run(stripped, self._manifest.passage_prompt))


class LocalCrossEncoder(LocalModel):
    """A reranker when it has one output, and a classifier when it has several."""

    kind = "reranker"

    @property
    def labels(self) -> tuple[str, ...]:
        return self._manifest.labels

    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        if self._manifest.width != 1:
            raise ModelUnavailable(f"{self._manifest.name} is a classifier, not a reranker.")
        logits = self._run([(query, text) for text in texts], self._manifest.query_prompt)
        return [float(score) for score in np.exp(-np.logaddexp(0, -logits[:, 0], dtype=float))]

    def probabilities(self, pairs: Sequence[tuple[str, str]]) -> NDArray[np.float32]:
        logits = self._run(pairs, self._manifest.query_prompt)
        total = np.logaddexp.reduce(logits, axis=1, keepdims=True)
        return np.asarray(np.exp(logits - total), np.float32)


def _has_gpu() -> bool:
    # Looking for the driver first spares other machines the import of PyTorch.
    if not Path("/dev/nvidiactl").exists():
        return False
    import torch

    return bool(torch.cuda.is_available())
