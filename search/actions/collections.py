from uuid import UUID

from accounts import audit
from accounts.errors import Conflict
from accounts.models import Member
from accounts.tenancy import acting_as, as_worker
from search import access
from search.indexing.lock import changing_documents
from search.ingestion import trash
from search.models import Audience, Collection, Manager


def create_collection(actor: Member, name: str, description: str = "") -> Collection:
    """Any member may. Its creator manages it, and nobody else reads it yet."""
    with as_worker(actor.workspace_id):
        collection = Collection.objects.create(name=name, description=description)
        Audience.objects.create(collection=collection)
        Manager.objects.create(collection=collection, member=actor)
        audit.record(actor, "collection.created", collection.id, name=name)
    return collection


def describe_collection(
    actor: Member, collection_id: UUID, name: str | None = None, description: str | None = None
) -> Collection:
    with acting_as(actor):
        collection = access.shareable_collection(actor, collection_id)
        old = collection.name
        collection.name = name or old
        collection.description = collection.description if description is None else description
        collection.save()
        audit.record(actor, "collection.changed", collection.id, old=old, new=collection.name)
    return collection


def delete_collection(actor: Member, collection_id: UUID) -> None:
    """Its trash goes with it."""
    with acting_as(actor):
        collection = access.managed_collection(collection_id)
        with changing_documents(actor.workspace_id):
            if access.documents().filter(collection=collection).exists():
                raise Conflict("This collection still holds documents. Move or delete them first.")
            trash.purge(list(collection.documents.all()), actor)
            audit.record(actor, "collection.deleted", collection.id, name=collection.name)
            collection.delete()
