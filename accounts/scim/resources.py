"""Members and groups as SCIM resources. Changes go through the same actions as an admin's."""

from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Any
from uuid import UUID

import scim2_models as scim
from django.db.models import Q, QuerySet

from accounts.access import find
from accounts.actions import groups, members
from accounts.errors import Conflict
from accounts.models import Group, Member

User = scim.User[scim.EnterpriseUser]


class Kind(ABC):
    name: str
    model: Any
    columns: dict[str, str]  # Attributes that a filter can compare in the database.

    def __init__(self, actor: Member, base_url: str) -> None:
        self.actor, self.base_url = actor, base_url

    @abstractmethod
    def rows(self) -> QuerySet[Any]: ...

    @abstractmethod
    def fields(self, row: Any) -> dict[str, Any]: ...

    @abstractmethod
    def save(self, row: Any | None, resource: Any) -> Any: ...

    @abstractmethod
    def delete(self, row: Any) -> None: ...

    def matching(self, attribute: str, value: str) -> Q:
        return Q(**{self.columns[attribute]: value})

    def resource(self, row: Any) -> Any:
        meta = {
            "resourceType": self.name,
            "created": row.created_at,
            "location": f"{self.base_url}/{self.name}s/{row.id}",
        }
        return self.model.model_validate(self.fields(row) | {"id": str(row.id), "meta": meta})


class Users(Kind):
    name, model = "User", User
    columns = {"username": "scim__userName__iexact", "externalid": "scim__externalId"}

    def rows(self) -> QuerySet[Member]:
        return Member.objects.filter(is_service=False).exclude(scim__has_key="deleted")

    def matching(self, attribute: str, value: str) -> Q:
        """Someone whom an admin added is found by address, so that the directory adopts them."""
        by_address = Q(scim={}, email=value.lower()) if attribute == "username" else Q()
        return super().matching(attribute, value) | by_address

    def fields(self, row: Member) -> dict[str, Any]:
        own = {"userName": row.email, "displayName": row.name, "active": True}
        return (row.scim or own) | ({} if row.is_active else {"active": False})

    def save(self, row: Member | None, resource: Any) -> Member:
        namesakes = self.rows().filter(self.matching("username", resource.user_name))
        if namesakes.exclude(id__in=[row.id] if row else []).exists():
            raise Conflict(f"There is already a user called {resource.user_name}.")
        listed = sorted(resource.emails or [], key=lambda email: not email.primary)
        addresses = [str(each.value or "") for each in listed] + [resource.user_name]
        email = next((each.lower() for each in addresses if "@" in each and len(each) < 255), "")
        parts = resource.name and [resource.name.given_name, resource.name.family_name]
        stored = resource.model_dump(scim_ctx=None, by_alias=True, mode="json", exclude_none=True)
        fields = {
            "name": (resource.display_name or " ".join(filter(None, parts or [])))[:200],
            "is_active": resource.active is not False,
            "scim": {k: v for k, v in stored.items() if k not in ("id", "meta", "password")},
        }
        if row is None:
            return members.add_member(self.actor, email, **fields)
        return members.change_member(self.actor, row.id, email=email, **fields)

    def delete(self, row: Member) -> None:
        """The member stays, deactivated, because the audit log and documents name them."""
        for membership in row.memberships.all():
            groups.remove_from_group(self.actor, membership.group_id, row.id)
        members.retire_member(self.actor, row.id, scim={"deleted": True})


class Groups(Kind):
    name, model = "Group", scim.Group
    columns = {"displayname": "name__iexact", "externalid": "external_id"}

    def rows(self) -> QuerySet[Group]:
        return Group.objects.all()

    def fields(self, row: Group) -> dict[str, Any]:
        inside = [
            {"value": str(id), "type": "User", "$ref": f"{self.base_url}/Users/{id}"}
            for id in self._people_in(row)
        ]
        return {
            "displayName": row.name,
            "externalId": row.external_id or None,
            "members": inside or None,
        }

    def save(self, row: Group | None, resource: Any) -> Group:
        name = (resource.display_name or "")[:200]
        if not name:
            raise scim.InvalidValueException(detail="A group needs a displayName.")
        row = row or groups.create_group(self.actor, name)
        row = groups.change_group(self.actor, row.id, name, (resource.external_id or "")[:255])
        named = set()
        for each in resource.members or []:
            with suppress(ValueError):  # A nested group, or someone who was never sent.
                named.add(UUID(str(each.value)))
        wanted = set(Member.objects.filter(id__in=named).values_list("id", flat=True))
        present = set(self._people_in(row))
        for member in wanted - present:
            groups.add_to_group(self.actor, row.id, member)
        for member in present - wanted:
            groups.remove_from_group(self.actor, row.id, member)
        return find(Group, row.id)

    def delete(self, row: Group) -> None:
        groups.delete_group(self.actor, row.id)

    def _people_in(self, group: Group) -> list[UUID]:
        people = group.memberships.filter(member__is_service=False).order_by("id")
        return list(people.values_list("member", flat=True))
