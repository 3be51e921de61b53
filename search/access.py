"""Collections and documents as the member in context may see and change them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from uuid import UUID

from django.db.models import Count, QuerySet

from accounts.access import find
from accounts.database import execute, load
from accounts.errors import Conflict, Forbidden, NotFound
from accounts.models import Member
from accounts.tenancy import acting_as
from search.indexing.lock import changing_documents
from search.models import Collection, Document, Index, Status, VersionText


def live_index() -> Index:
    return Index.objects.get(is_live=True)


def live_index_of(member: Member) -> Index:
    """Every search begins here, so it takes one round trip and needs no transaction."""
    for (row,) in execute("SELECT * FROM live_index_of(%s)", [member.id]):
        return load(Index, row)
    raise NotFound("workspace")


def managed_collection_ids() -> set[UUID]:
    return {collection for (collection,) in execute("SELECT managed_collections()")}


def managed_collection(id: UUID) -> Collection:
    collection = find(Collection, id)
    _require_manager([collection.id])
    return collection


def shareable_collection(actor: Member, id: UUID) -> Collection:
    """Admins may change who reads any collection, though not what is in it."""
    return find(Collection, id) if actor.is_admin else managed_collection(id)


def documents() -> QuerySet[Document]:
    """Postgres shows managers their trash as well; here it is left out."""
    return Document.objects.filter(trashed_at=None)


def trashed_documents() -> QuerySet[Document]:
    return Document.objects.filter(trashed_at__isnull=False)


def managed_documents(among: QuerySet[Document], ids: Iterable[UUID]) -> list[Document]:
    wanted = set(ids)
    found = list(among.filter(id__in=wanted))
    if len(found) < len(wanted):
        raise NotFound("document")
    _require_manager(document.collection_id for document in found)
    return found


@contextmanager
def changing(
    actor: Member, among: QuerySet[Document], ids: Iterable[UUID]
) -> Iterator[list[Document]]:
    """Documents that the actor manages, to be changed with a worker's reach."""
    with changing_documents(actor.workspace_id):
        # Checked under the lock, so that they cannot be moved out of the actor's hands meanwhile.
        with acting_as(actor):
            found = managed_documents(among, ids)
        yield found


def require_free_ids(arrivals: Iterable[tuple[UUID, Document]]) -> None:
    """Refuse to put a document into a collection where another has its external id."""
    places: Counter[tuple[UUID, str | None]] = Counter(
        (collection, document.external_id)
        for collection, document in arrivals
        if document.external_id
    )
    present = documents().filter(
        collection__in={collection for collection, _ in places},
        external_id__in={id for _, id in places},
    )
    places.update(present.values_list("collection", "external_id"))
    for (_, external_id), count in places.items():
        if count > 1:
            raise Conflict(f"The collection would hold two documents called {external_id!r}.")


def live_text(document: Document) -> VersionText:
    text = VersionText.objects.filter(version=document.live_version_id).first()
    return text or VersionText(text="", blocks=[])


def status_counts(collection: Collection) -> dict[str, int]:
    counted = documents().filter(collection=collection).values_list("status").annotate(Count("id"))
    return dict.fromkeys(Status.values, 0) | dict(counted)


def _require_manager(collections: Iterable[UUID]) -> None:
    if not managed_collection_ids().issuperset(collections):
        raise Forbidden("Only a manager of the collection can do that.")
