"""Embedders, rerankers and classifiers, local and hosted. Importing this loads no runtime."""

from search.inference.interfaces import Classifier, Embedder, ModelUnavailable, Reranker
from search.inference.loading import (
    load_classifier,
    load_embedder,
    load_expander,
    load_reranker,
    pin,
)
from search.inference.spec import ModelSpec, default_embedder, default_entailment, default_reranker
from search.inference.store import prepare

__all__ = [
    "Classifier",
    "Embedder",
    "ModelSpec",
    "ModelUnavailable",
    "Reranker",
    "default_embedder",
    "default_entailment",
    "default_reranker",
    "load_classifier",
    "load_embedder",
    "load_expander",
    "load_reranker",
    "pin",
    "prepare",
]
