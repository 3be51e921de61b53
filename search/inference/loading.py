"""Loading each model once in a process."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from search.inference.interfaces import Classifier, Embedder, ModelUnavailable, Reranker
from search.inference.spec import ModelSpec
from search.inference.store import Kind, prepare

if TYPE_CHECKING:
    import httpx

    from search.inference.token_level import Expander


_loaded: dict[tuple[Any, ...], object] = {}
_locks: dict[tuple[Any, ...], threading.Lock] = {}


def load_embedder(
    spec: ModelSpec, models_dir: Path, *, client: httpx.Client | None = None
) -> Embedder:
    """A hosted model calls through `client`, which by default reaches only public addresses."""
    if spec.provider != "local":
        return _hosted_embedder(spec, client or _public_client())
    from search.inference.local import LocalEmbedder

    return _once(LocalEmbedder, "embedder", spec, models_dir)


def load_reranker(
    spec: ModelSpec, models_dir: Path, *, client: httpx.Client | None = None
) -> Reranker:
    if spec.provider == "colbert":
        return cast(Reranker, _token_level("LateInteraction", spec, models_dir))
    if spec.provider != "local":
        from search.inference.hosted import HostedReranker

        return HostedReranker(spec, client or _public_client())
    from search.inference.local import LocalCrossEncoder

    return _once(LocalCrossEncoder, "reranker", spec, models_dir)


def load_classifier(spec: ModelSpec, models_dir: Path) -> Classifier:
    from search.inference.local import LocalCrossEncoder

    return _once(LocalCrossEncoder, "reranker", spec, models_dir)


def load_expander(spec: ModelSpec, models_dir: Path) -> Expander:
    return cast("Expander", _token_level("Expander", spec, models_dir))


def pin(spec: ModelSpec, kind: str, models_dir: Path) -> ModelSpec:
    """Fetch an embedder, a reranker or a sparse model, and tie it to the revision fetched."""
    if kind == "sparse" and spec.provider == "local":
        return replace(spec, revision=load_expander(spec, models_dir).revision)
    if kind == "reranker" and spec.provider == "colbert":
        return replace(spec, revision=_token_level("LateInteraction", spec, models_dir).revision)
    if kind == "sparse" or spec.provider == "colbert":
        raise ModelUnavailable(f"The provider {spec.provider} offers no {kind} model.")
    return prepare(spec, cast(Kind, kind), models_dir)


@lru_cache(maxsize=4)
def _token_level(name: str, spec: ModelSpec, models_dir: Path) -> Any:
    from search.inference import token_level

    return getattr(token_level, name)(spec, models_dir)


@lru_cache(maxsize=256)
def _hosted_embedder(spec: ModelSpec, client: httpx.Client) -> Embedder:
    from search.inference.hosted import HostedEmbedder

    return HostedEmbedder(spec, client)


@cache
def _public_client() -> httpx.Client:
    from accounts import outbound

    return outbound.client()


def _once[Model](
    build: Callable[[ModelSpec, Path], Model], kind: Kind, spec: ModelSpec, models_dir: Path
) -> Model:
    key = build, spec, models_dir
    if key not in _loaded:
        # A lock for each model, so that one long download holds up no other.
        with _locks.setdefault(key, threading.Lock()):
            if key not in _loaded:
                pinned = prepare(spec, kind, models_dir)
                # Pinned or not, two names for one model share one copy.
                same = pinned == spec
                _loaded[key] = (
                    build(spec, models_dir) if same else _once(build, kind, pinned, models_dir)
                )
    return cast(Model, _loaded[key])
