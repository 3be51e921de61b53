from typing import Any

from accounts import audit
from accounts.access import require_admin
from accounts.errors import Refused
from accounts.models import Member
from accounts.sealing import seal
from accounts.tenancy import acting_as, release_connection
from assistant.endpoints import connection_of
from assistant.llm import EndpointFailure, Message
from assistant.models import LanguageModel

SHOWN = ("url", "model", "context_tokens", "monthly_tokens")
LEAST_CONTEXT, MOST_CONTEXT = 2048, 2_000_000
LARGEST_BUDGET = 10**15


def language_model(actor: Member) -> dict[str, Any]:
    require_admin(actor)
    with acting_as(actor):
        own = LanguageModel.objects.first() or LanguageModel()
    return {name: getattr(own, name) for name in SHOWN} | {"has_key": bool(own.sealed_key)}


def set_language_model(actor: Member, key: str = "", **changes: Any) -> None:
    """An empty key keeps the stored one, unless it would then go to another address."""
    old = language_model(actor)
    new = old | changes
    if new["url"] and not new["model"]:
        raise Refused("Name the model as well as its address.")
    if key or new["url"] != old["url"]:
        changes["sealed_key"] = seal(key)
    with acting_as(actor):
        LanguageModel.objects.update_or_create(defaults=changes)
        audit.record(actor, "workspace.language_model_changed", None, old=old, new=new)


def test_language_model(actor: Member) -> str:
    """Says that it works, or refuses with the reason."""
    require_admin(actor)
    model = connection_of(actor.workspace_id)
    release_connection()
    if model is None:
        raise Refused("No language model is set, so answers are quoted.")
    completion = model.complete([Message(role="user", content="Reply with the word OK.")])
    try:
        reply = completion.text()
    except EndpointFailure as failure:
        raise Refused(str(failure)) from None
    finally:
        model.charge(completion.usage)
    if not reply:
        raise Refused("The model answered with no text. It may spend its whole limit on reasoning.")
    return f"{model.endpoint.model} answered."
