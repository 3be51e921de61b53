"""Learned sparse terms and late interaction, which run on sentence-transformers itself."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from search.inference import telemetry
from search.inference.interfaces import ModelUnavailable
from search.inference.spec import ModelSpec
from search.inference.store import originals_folder

telemetry.switch_off()
import sentence_transformers  # noqa: E402

from search.inference.export import resolve  # noqa: E402

MOST_PASSAGE_TERMS = 256
MOST_QUERY_TERMS = 64


class _Model:
    library_class: str

    def __init__(self, spec: ModelSpec, models_dir: Path) -> None:
        originals = originals_folder(models_dir)
        try:
            self.revision = resolve(spec.name, spec.revision, originals)
            self._model: Any = getattr(sentence_transformers, self.library_class)(
                spec.name, revision=self.revision, cache_folder=str(originals)
            )
        except Exception as error:
            cause = str(error).strip().partition("\n")[0]
            raise ModelUnavailable(f"The model {spec.name} could not be loaded: {cause}") from error
        self._lock = threading.Lock()  # The tokenizer changes its own settings on every call.


class Expander(_Model):
    """SPLADE: a text's weights for the words of the model's vocabulary."""

    library_class = "SparseEncoder"

    def expand_query(self, text: str) -> dict[int, float]:
        return self._expand(self._model.encode_query, [text], MOST_QUERY_TERMS)[0]

    def expand_passages(self, texts: Sequence[str]) -> list[dict[int, float]]:
        return self._expand(self._model.encode_document, texts, MOST_PASSAGE_TERMS)

    def _expand(self, encode: Any, texts: Sequence[str], most: int) -> list[dict[int, float]]:
        with self._lock:
            rows = encode(list(texts), batch_size=4, max_active_dims=most, show_progress_bar=False)
        weights: list[dict[int, float]] = [{} for _ in texts]
        rows = rows.cpu().coalesce()
        for (row, term), weight in zip(
            rows.indices().T.tolist(), rows.values().tolist(), strict=True
        ):
            weights[row][term] = weight
        return weights


class LateInteraction(_Model):
    """ColBERT's MaxSim, as a mean over the query's tokens so that it lies between 0 and 1."""

    library_class = "MultiVectorEncoder"

    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        with self._lock:
            [asked] = self._model.encode_query([query], normalize_embeddings=True)
            passages = self._model.encode_document(list(texts), normalize_embeddings=True)
        return [max(0, float((asked @ each.T).max(1).values.mean())) for each in passages]
