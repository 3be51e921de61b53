"""The models that an index names: how they are stored, and how they are reached."""

from dataclasses import asdict
from typing import TYPE_CHECKING

import httpx
from django.conf import settings

from accounts.allowances import client_for
from accounts.sealing import seal, unseal
from search.inference import (
    Embedder,
    ModelSpec,
    Reranker,
    load_embedder,
    load_expander,
    load_reranker,
)
from search.models import Index

if TYPE_CHECKING:
    from search.inference.token_level import Expander


def stored(spec: ModelSpec) -> dict[str, str]:
    return asdict(spec) | {"key": seal(spec.key)}


def spec_of(stored: dict[str, str]) -> ModelSpec:
    return ModelSpec(**stored | {"key": unseal(stored["key"])})


def embedder_of(index: Index) -> Embedder:
    spec = spec_of(index.embedder)
    return load_embedder(spec, settings.MODELS_DIR, client=_client(index, spec))


def reranker_of(index: Index) -> Reranker:
    spec = spec_of(index.reranker)
    return load_reranker(spec, settings.MODELS_DIR, client=_client(index, spec))


def expander_of(index: Index) -> Expander:
    assert index.sparse
    return load_expander(spec_of(index.sparse), settings.MODELS_DIR)


def _client(index: Index, spec: ModelSpec) -> httpx.Client | None:
    return None if spec.runs_here else client_for(index.workspace_id)
