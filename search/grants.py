"""A set of people, as it is stored for an audience's readers or a collection's managers."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self
from uuid import UUID

from accounts.errors import Refused
from accounts.models import Group, Member
from search.models import Audience, Collection, Manager, Reader


@dataclass(frozen=True)
class Grantees:
    everyone: bool = False
    groups: Iterable[UUID] = ()
    members: Iterable[UUID] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "groups", tuple(sorted(set(self.groups))))
        object.__setattr__(self, "members", tuple(sorted(set(self.members))))

    @classmethod
    def reading(cls, audience: Audience) -> Self:
        return cls._of(list(audience.readers.all()), audience.everyone)

    @classmethod
    def managing(cls, collection: Collection) -> Self:
        return cls._of(list(collection.managers.all()))

    @classmethod
    def _of(cls, grants: list[Reader] | list[Manager], everyone: bool = False) -> Self:
        groups = (grant.group_id for grant in grants if grant.group_id)
        return cls(everyone, groups, (grant.member_id for grant in grants if grant.member_id))

    def rows(self) -> list[dict[str, Any]]:
        groups = [{"group_id": group} for group in self.groups]
        return groups + [{"member_id": member} for member in self.members]

    def named(self) -> dict[str, object]:
        """With names, for the audit log. Refuses an id from outside the workspace."""
        named: dict[str, object] = {"everyone": self.everyone}
        for kind, model, ids in (("group", Group, self.groups), ("member", Member, self.members)):
            found = model.objects.in_bulk(list(ids))
            if unknown := set(ids) - found.keys():
                raise Refused(f"This workspace has no {kind} {min(unknown)}.")
            named[f"{kind}s"] = sorted(map(str, found.values()))
        return named


def write_readers(audience: Audience, readers: Grantees) -> None:
    audience.everyone = readers.everyone
    audience.save(update_fields=["everyone"])  # First, as its row lock orders rival changes.
    audience.readers.all().delete()
    Reader.objects.bulk_create(Reader(audience=audience, **row) for row in readers.rows())


def audience_for(collection_id: UUID, restriction: Grantees | None) -> Audience:
    """The collection's default audience, or the one for documents with just these readers."""
    key = ""
    if restriction:
        # Stored, so it must not depend on how the class happens to print.
        people = [restriction.everyone, *restriction.groups, "/", *restriction.members]
        key = hashlib.sha256(" ".join(map(str, people)).encode()).hexdigest()
    audience, created = Audience.objects.get_or_create(collection_id=collection_id, restriction=key)
    if created and restriction:
        write_readers(audience, restriction)
    return audience


def restriction_of(audience: Audience) -> Grantees | None:
    return Grantees.reading(audience) if audience.restriction else None
