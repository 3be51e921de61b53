from typing import Any
from uuid import UUID

import httpx
from django.utils import timezone

from accounts import audit
from accounts.access import find, require_admin
from accounts.allowances import allowance_of
from accounts.errors import Refused
from accounts.models import Member
from accounts.sealing import seal
from accounts.tenancy import acting_as
from search import access
from search.models import Collection, Source
from search.sources.folder import Folder

MOST_MINUTES_BETWEEN = 50_000


def collection_with_sources(actor: Member, collection_id: UUID) -> Collection:
    collection = access.managed_collection(collection_id)
    require_admin(actor)
    return collection


def add_source(
    actor: Member, collection_id: UUID, kind: str, location: str, secret: str = "", **fields: Any
) -> Source:
    """The scheduler starts its first sync within seconds."""
    with acting_as(actor):
        collection = collection_with_sources(actor, collection_id)
        if kind == Source.Kind.FOLDER:
            Folder(location, allowance_of(actor.workspace_id).folders)
        else:
            _require_web_address(location)
        source = Source.objects.create(
            collection=collection,
            kind=kind,
            location=location,
            sealed_secret=seal(secret),
            **fields,
        )
        audit.record(
            actor, "source.added", source.id, collection=collection.name, location=location
        )
    return source


def sync_now(actor: Member, source_id: UUID) -> None:
    with acting_as(actor):
        source = find(Source, source_id)
        source.due_at = timezone.now()
        source.save(update_fields=["due_at"])


def remove_source(actor: Member, source_id: UUID) -> None:
    """Its documents stay."""
    with acting_as(actor):
        source = find(Source, source_id)
        audit.record(actor, "source.removed", source.id, location=source.location)
        source.delete()


def _require_web_address(location: str) -> None:
    try:
        url = httpx.URL(location)
    except (httpx.InvalidURL, UnicodeError) as error:
        raise Refused(f"That is not a web address: {error}") from None
    if url.scheme not in ("http", "https") or not url.raw_host or url.userinfo:
        raise Refused(
            "Give an address that starts with http:// or https://, with no password in it."
        )
