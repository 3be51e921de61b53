"""Changing how documents are indexed: build a spare index, switch to it, and switch back."""

from dataclasses import replace
from typing import Any, NamedTuple

from django.conf import settings

from accounts import audit
from accounts.access import require_admin
from accounts.errors import Conflict, NotFound, Refused
from accounts.models import Member
from accounts.tenancy import acting_as, as_worker, release_connection
from search import model_choice
from search.access import live_index
from search.indexing import rebuilding
from search.indexing.lock import changing_documents
from search.inference import ModelSpec, ModelUnavailable, default_embedder, default_reranker, pin
from search.inference.spec import OFFERED_MODELS
from search.languages import LANGUAGES
from search.models import Index


class State(NamedTuple):
    live: Index
    spare: Index | None
    progress: rebuilding.Progress | None


def state(actor: Member) -> State:
    require_admin(actor)
    with as_worker(actor.workspace_id):
        spare = Index.objects.filter(is_live=False).first()
        return State(live_index(), spare, rebuilding.progress(spare) if spare else None)


def build(
    actor: Member,
    language: str = "",
    chunk_tokens: int | None = None,
    embedder: ModelSpec | None = None,
    sparse: ModelSpec | None = None,
) -> None:
    """What is not named stays as it is, or follows a new language. `sparse` is off unless named."""
    live, spare, _ = state(actor)
    if spare:
        raise Conflict("There is already a spare index. Switch to it or discard it first.")
    language = language or live.language
    if language not in LANGUAGES:
        raise Refused(f"{language!r} is not a known language.")
    index = Index(
        workspace_id=actor.workspace_id,
        language=language,
        chunk_tokens=chunk_tokens or live.chunk_tokens,
        embedder=_pinned(
            embedder or _kept(live.embedder, default_embedder, live, language), "embedder"
        ),
        reranker=_pinned(_kept(live.reranker, default_reranker, live, language), "reranker"),
        sparse=sparse and _pinned(sparse, "sparse"),
        ranking=live.ranking,
    )
    _try_out(lambda: model_choice.embedder_of(index).embed_query("test"))
    with changing_documents(actor.workspace_id):
        if Index.objects.count() > 1:
            raise Conflict("Someone else has just begun a spare index.")
        index.save()
        rebuilding.fill(index)
        audit.record(actor, "workspace.index_built", None, **described(index))


def resume(actor: Member) -> None:
    """After a model's failure has left documents out."""
    require_admin(actor)
    with changing_documents(actor.workspace_id):
        rebuilding.fill(_spare())


def switch(actor: Member) -> None:
    """The index that was live becomes the spare, so switching again is the way back."""
    require_admin(actor)
    with changing_documents(actor.workspace_id):
        spare, live = _spare(), live_index()
        if missing := rebuilding.progress(spare).lacking:
            raise Conflict(f"The spare index still lacks {missing:,} documents.")
        # Settings that were changed since the spare was built are not lost with the old index.
        carried = ["ranking", "ranking_by_kind", "earlier_ranking"]
        carried += ["reranker"] * (spare.language == live.language)
        Index.objects.filter(id=spare.id).update(**{name: getattr(live, name) for name in carried})
        for index, is_live in (live, False), (spare, True):
            Index.objects.filter(id=index.id).update(is_live=is_live)
        audit.record(
            actor, "workspace.index_switched", None, old=described(live), new=described(spare)
        )


def discard(actor: Member) -> None:
    require_admin(actor)
    with changing_documents(actor.workspace_id):
        spare = _spare()
        audit.record(actor, "workspace.index_discarded", None, **described(spare))
        spare.delete()


def set_reranker(actor: Member, reranker: ModelSpec) -> None:
    """Nothing is stored for a reranker, so it changes at once."""
    index = state(actor).live
    index.reranker = _pinned(reranker, "reranker")
    _try_out(lambda: model_choice.reranker_of(index).score("test", ["test"]))
    with acting_as(actor):
        index.save(update_fields=["reranker"])
        audit.record(actor, "workspace.reranker_changed", None, name=reranker.name)


def described(index: Index) -> dict[str, Any]:
    models = {"embedder": index.embedder, "reranker": index.reranker, "sparse": index.sparse}
    shown = {
        kind: spec and {name: spec[name] for name in ("provider", "name", "revision", "url")}
        for kind, spec in models.items()
    }
    return {"language": index.language, "chunk_tokens": index.chunk_tokens} | shown


def _spare() -> Index:
    if spare := Index.objects.filter(is_live=False).first():
        return spare
    raise NotFound("spare index")


def _kept(stored: dict[str, str], default: Any, live: Index, language: str) -> ModelSpec:
    spec = model_choice.spec_of(stored)
    was_default = replace(spec, revision="") == default(live.language)
    return default(language) if was_default and default(language).name != spec.name else spec


def _pinned(spec: ModelSpec, kind: str) -> dict[str, str]:
    """A local model is a download onto the operator's machine, so the operator lists them."""
    offered = [*OFFERED_MODELS[kind], *settings.EXTRA_MODELS]
    if spec.runs_here and spec.name not in offered:
        raise Refused(
            f"Choose one of {', '.join(offered)}. The operator can add to these with "
            "CITEWELL_EXTRA_MODELS."
        )
    release_connection()
    return model_choice.stored(_try_out(lambda: pin(spec, kind, settings.MODELS_DIR)))


def _try_out(attempt: Any) -> Any:
    try:
        return attempt()
    except ModelUnavailable as error:
        raise Refused(str(error)) from None
