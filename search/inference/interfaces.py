"""What the rest of Citewell may ask of a model, wherever it runs."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Floats = NDArray[np.float32]

# One text, or two that a cross-encoder reads together.
Input = str | tuple[str, str]


class ModelUnavailable(Exception):
    """`retry_after` is in seconds, and None when trying again cannot help."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Embedder(Protocol):
    @property
    def dimensions(self) -> int: ...

    @property
    def max_tokens(self) -> int:
        """The longest passage, as `count_tokens` counts, that the model reads to its end."""

    def count_tokens(self, texts: Sequence[str]) -> list[int]: ...

    def embed_query(self, text: str) -> Floats:
        """One vector of unit length."""

    def embed_passages(self, texts: Sequence[str]) -> Floats:
        """One row of unit length for each text."""


class Reranker(Protocol):
    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        """How well each text answers the query, from 0 to 1."""


class Classifier(Protocol):
    @property
    def labels(self) -> tuple[str, ...]: ...

    def probabilities(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """A row for each pair and a column for each label. Rows sum to 1."""


class Network(Protocol):
    """A local model's runtime: a row of raw output for each input."""

    def run(self, inputs: Sequence[Input], prompt: str = "") -> Floats: ...

    def run_query(self, text: str, prompt: str = "") -> Floats:
        """As `run` for one text, for a caller who is waiting."""
