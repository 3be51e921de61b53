from typing import Any
from uuid import UUID

from django.db import IntegrityError
from django.utils import timezone

from accounts import audit
from accounts.access import find, require_admin
from accounts.database import execute
from accounts.errors import Conflict
from accounts.models import Invitation, Member, Workspace
from accounts.tenancy import acting_as, as_worker


def add_member(actor: Member, email: str, **fields: Any) -> Member:
    """They can be given access at once, and sign in by invitation or through the provider."""
    require_admin(actor)
    with acting_as(actor):
        member = _save(Member(email=email.lower(), **fields))
        audit.record(actor, "member.added", member.id, email=member.email, admin=member.is_admin)
    return member


def change_member(actor: Member, member_id: UUID, **changes: Any) -> Member:
    """Deactivating someone ends their sessions and keys for good."""
    with acting_as(actor):
        find(Member, member_id)
    require_admin(actor)
    # As the worker, because an admin who steps down could not finish.
    with as_worker(actor.workspace_id):
        Workspace.objects.select_for_update(no_key=True).get()  # Two may not step down at once.
        member = Member.objects.get(id=member_id)
        new = {name: value for name, value in changes.items() if value != getattr(member, name)}
        old = {name: getattr(member, name) for name in new}
        for name, value in new.items():
            setattr(member, name, value)
        if new.get("is_active") is False:
            member.deactivated_at = timezone.now()
            member.keys.all().delete()
            Invitation.objects.filter(member=member).delete()
        _save(member)
        if not Member.objects.filter(is_admin=True, is_active=True, is_service=False).exists():
            raise Conflict("A workspace needs an admin. Make someone else one first.")
        old.pop("scim", None)
        new.pop("scim", None)
        if new:
            audit.record(actor, "member.changed", member.id, member=str(member), old=old, new=new)
    return member


def retire_member(actor: Member, member_id: UUID, **changes: Any) -> None:
    """Deactivates them for good and frees their address: its next holder is someone else."""
    with acting_as(actor):
        changes |= {"name": str(find(Member, member_id)), "email": "", "subject": ""}
        detach_sign_in(change_member(actor, member_id, is_active=False, **changes))


def detach_sign_in(member: Member) -> None:
    """Their password, its second step and their sessions stop opening this workspace."""
    with as_worker(member.workspace_id):
        Member.objects.filter(id=member.id).update(user=None, deactivated_at=timezone.now())
        execute("SELECT forget_sign_ins(%s::uuid[])", [[member.user_id]])


def _save(member: Member) -> Member:
    try:
        member.save()
    except IntegrityError:
        raise Conflict(f"{member.email} is already a member.") from None
    return member
