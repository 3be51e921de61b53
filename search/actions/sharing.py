"""Who reads and manages what. Every change holds from the next request."""

from collections.abc import Iterable
from uuid import UUID

from accounts import audit
from accounts.errors import Refused
from accounts.models import Member
from accounts.tenancy import acting_as, as_worker
from search import access
from search.grants import Grantees, audience_for, restriction_of, write_readers
from search.indexing import publishing
from search.models import Audience, Collection, Document, Manager


def set_readers(actor: Member, collection_id: UUID, readers: Grantees) -> None:
    with acting_as(actor):
        collection = access.shareable_collection(actor, collection_id)
        audience = collection.default_audience
        old, new = Grantees.reading(audience).named(), readers.named()
        write_readers(audience, readers)
        audit.record(
            actor, "collection.shared", collection.id, name=collection.name, old=old, new=new
        )


def set_managers(actor: Member, collection_id: UUID, managers: Grantees) -> None:
    if managers.everyone or not managers.rows():
        raise Refused("A collection needs at least one named member or group to manage it.")
    with acting_as(actor):
        collection = access.shareable_collection(actor, collection_id)
        old, new = Grantees.managing(collection).named(), managers.named()
        # Midway, the actor manages nothing.
        with as_worker(actor.workspace_id):
            Collection.objects.select_for_update(no_key=True).get(id=collection.id)
            collection.managers.all().delete()
            Manager.objects.bulk_create(
                Manager(collection=collection, **row) for row in managers.rows()
            )
        audit.record(
            actor, "collection.managers_set", collection.id, name=collection.name, old=old, new=new
        )


def restrict_documents(
    actor: Member, document_ids: Iterable[UUID], readers: Grantees | None
) -> None:
    """Replace the collection's readers for these documents, or with None go back to them."""
    with access.changing(actor, access.documents(), document_ids) as documents:
        new = readers.named() if readers else None
        for audience, group in _by_audience(documents):
            old = restriction_of(audience)
            for document in group:
                audit.record(
                    actor, "document.shared", document.id, old=old and old.named(), new=new
                )
            _reassign(group, audience_for(audience.collection_id, readers))


def move_documents(actor: Member, document_ids: Iterable[UUID], collection_id: UUID) -> None:
    """A restricted document keeps its own readers; any other takes the new collection's."""
    with acting_as(actor):
        target = access.managed_collection(collection_id)
        with access.changing(actor, access.documents(), document_ids) as documents:
            documents = [document for document in documents if document.collection_id != target.id]
            access.require_free_ids((target.id, document) for document in documents)
            for audience, group in _by_audience(documents):
                for document in group:
                    audit.record(
                        actor,
                        "document.moved",
                        document.id,
                        old=audience.collection.name,
                        new=target.name,
                    )
                _reassign(group, audience_for(target.id, restriction_of(audience)))


def _by_audience(documents: list[Document]) -> list[tuple[Audience, list[Document]]]:
    groups: dict[int, list[Document]] = {}
    for document in documents:
        groups.setdefault(document.audience_id, []).append(document)
    return [(audience, groups[id]) for id, audience in Audience.objects.in_bulk(groups).items()]


def _reassign(documents: list[Document], audience: Audience) -> None:
    if documents[0].audience_id != audience.id:
        publishing.withdraw(documents)
        moved = Document.objects.filter(id__in=[document.id for document in documents])
        moved.update(audience=audience, collection=audience.collection_id)
        publishing.publish(documents)
