"""The models that an index names: how they are stored, and how they are reached."""

from dataclasses import asdict
from functools import cache

import httpx
from django.conf import settings

from accounts import outbound
from accounts.allowances import allowance_of
from accounts.sealing import seal, unseal
from search.inference import Embedder, ModelSpec, Reranker, load_embedder, load_reranker
from search.models import Index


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


def _client(index: Index, spec: ModelSpec) -> httpx.Client | None:
    if spec.provider == "local":
        return None
    return _shared_client(tuple(allowance_of(index.workspace_id).private_networks))


@cache
def _shared_client(private_networks: tuple[str, ...]) -> httpx.Client:
    return outbound.client(private_networks=private_networks)
