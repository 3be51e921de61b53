"""Lists of what the member in context may see, for pages and the API alike."""

from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import Count, Max, Q, QuerySet
from django.db.models.functions import Lower

from accounts import directory
from accounts.access import find, require_admin
from accounts.errors import Forbidden
from accounts.models import Exposure, Member
from accounts.tenancy import as_worker
from search import access
from search.models import Audience, Collection, Document, Manager, Reader

ORDERS = {
    "newest": ("-updated_at", "id"),
    "oldest": ("updated_at", "id"),
    "title": ("title", "id"),
    "type": ("file_type", "title", "id"),
}


def collections(words: str = "") -> QuerySet[Collection]:
    return Collection.objects.filter(name__icontains=words).order_by(Lower("name"), "id")


def document_counts(among: list[Collection]) -> dict[UUID, int]:
    counted = access.documents().filter(collection__in=among).values_list("collection")
    return dict(counted.annotate(count=Count("*")))


def documents(
    collection: UUID | None = None,
    q: str = "",
    status: str = "",
    external_id: str = "",
    order: str = "",
    trashed: bool = False,
) -> QuerySet[Document]:
    wanted = {
        "collection": collection,
        "title__icontains": q,
        "status": status,
        "external_id": external_id,
    }
    found = access.trashed_documents() if trashed else access.documents()
    found = found.filter(**{name: value for name, value in wanted.items() if value})
    return found.order_by(*ORDERS[order or "newest"])


class Reach(NamedTuple):
    """One reason why a member can read a collection, or some of its documents."""

    collection: Collection
    reason: str
    is_partial: bool


def reach_of(admin: Member, member_id: UUID) -> list[Reach]:
    member = find(Member, member_id)
    if member != admin:
        require_admin(admin)
    theirs = Q(member=member) | Q(group__memberships__member=member)

    def how(grant: Reader | Manager) -> str:
        return f"through the group {grant.group}" if grant.group else "by name"

    with as_worker(admin.workspace_id):
        reach = [
            Reach(grant.collection, f"Manages it {how(grant)}", False)
            for grant in Manager.objects.filter(theirs).select_related("collection", "group")
        ]
        grants = Reader.objects.filter(theirs).select_related("audience__collection", "group")
        audiences = [(grant.audience, f"Reads it {how(grant)}") for grant in grants]
        shared = Audience.objects.filter(everyone=True).select_related("collection")
        audiences += [(audience, "Reads it as everyone does") for audience in shared]
        in_use = set(access.documents().values_list("audience", flat=True).distinct())
    reach += [
        Reach(audience.collection, reason, bool(audience.restriction))
        for audience, reason in audiences
        if not audience.restriction or audience.id in in_use
    ]
    return sorted(set(reach), key=lambda each: (each.collection.name.casefold(), *each[1:]))


class Sighting(NamedTuple):
    member: Member
    times: int
    last: datetime


def sightings(asker: Member, document_id: UUID) -> list[Sighting]:
    """Who was shown any text of a document. For its managers, and for admins who have its id."""
    if not asker.is_admin:
        document = find(Document, document_id)
        if document.collection_id not in access.managed_collection_ids():
            raise Forbidden("Only an admin or a manager of the collection can see that.")
    with as_worker(asker.workspace_id):
        versions = list(find(Document, document_id).versions.values_list("id", flat=True))
        shown = Exposure.objects.filter(versions__overlap=versions).values_list("member")
        rows = list(shown.annotate(times=Count("*"), last=Max("created_at")).order_by("-last"))
        people = directory.members().in_bulk([member for member, _, _ in rows])
    return [Sighting(people[member], times, last) for member, times, last in rows]
