from uuid import UUID

from django.db import IntegrityError

from accounts import audit
from accounts.access import find, require_admin
from accounts.errors import Conflict
from accounts.models import Group, GroupMember, Member
from accounts.tenancy import acting_as


def create_group(actor: Member, name: str) -> Group:
    require_admin(actor)
    with acting_as(actor):
        group = _save(Group(name=name))
        audit.record(actor, "group.created", group.id, name=name)
    return group


def change_group(actor: Member, group_id: UUID, name: str, external_id: str | None = None) -> Group:
    with acting_as(actor):
        group = _managed_group(actor, group_id)
        if name != group.name:
            audit.record(actor, "group.renamed", group.id, old=group.name, new=name)
        group.name = name
        group.external_id = group.external_id if external_id is None else external_id
        return _save(group)


def delete_group(actor: Member, group_id: UUID) -> None:
    with acting_as(actor):
        group = _managed_group(actor, group_id)
        audit.record(actor, "group.deleted", group.id, name=group.name)
        group.delete()


def add_to_group(actor: Member, group_id: UUID, member_id: UUID) -> None:
    with acting_as(actor):
        group, member = _managed_group(actor, group_id), find(Member, member_id)
        kept = {"from_claim": False}
        if GroupMember.objects.update_or_create(kept, group=group, member=member)[1]:
            audit.record(
                actor, "group.member_added", group.id, group=str(group), member=str(member)
            )


def remove_from_group(actor: Member, group_id: UUID, member_id: UUID) -> None:
    with acting_as(actor):
        group, member = _managed_group(actor, group_id), find(Member, member_id)
        if group.memberships.filter(member=member).delete()[0]:
            audit.record(
                actor, "group.member_removed", group.id, group=str(group), member=str(member)
            )


def _managed_group(actor: Member, group_id: UUID) -> Group:
    group = find(Group, group_id)
    require_admin(actor)
    return group


def _save(group: Group) -> Group:
    try:
        group.save()
    except IntegrityError:
        raise Conflict(f"There is already a group called {group.name}.") from None
    return group
