from typing import Any
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from accounts import audit
from accounts.access import require_admin
from accounts.errors import Forbidden, Refused
from accounts.models import Group, GroupMember, Invitation, Member, SignOn
from accounts.sealing import seal
from accounts.tenancy import acting_as, as_worker

_AUDITED = ("issuer", "client_id", "groups_claim", "admits_newcomers", "is_required")


def set_sign_on(actor: Member, client_secret: str = "", **fields: Any) -> SignOn:
    """An empty secret keeps the stored one, unless it would then go to another provider."""
    require_admin(actor)
    with acting_as(actor):
        provider = SignOn.objects.first() or SignOn()
        old = {name: getattr(provider, name) for name in _AUDITED}
        for name, value in fields.items():
            setattr(provider, name, value)
        if provider.issuer != old["issuer"]:
            Member.objects.exclude(subject="").update(subject="")
            provider.trusted_since = timezone.now()
        if client_secret or provider.issuer != old["issuer"]:
            provider.sealed_secret = seal(client_secret)
        proven = Member.objects.filter(is_admin=True, is_active=True).exclude(subject="")
        if provider.is_required and not proven.exists():
            raise Refused("Before requiring this provider, an admin must sign in through it once.")
        provider.save()
        new = {name: getattr(provider, name) for name in _AUDITED}
        audit.record(actor, "sign_on.changed", None, old=old, new=new)
    return provider


def remove_sign_on(actor: Member) -> None:
    require_admin(actor)
    with acting_as(actor):
        if SignOn.objects.all().delete()[0]:
            Member.objects.exclude(subject="").update(subject="")
            audit.record(actor, "sign_on.removed", None)


def admit(provider: SignOn, claims: dict[str, Any]) -> Member:
    """The member whom verified claims name. An address is trusted once; after that, `sub` is."""
    with as_worker(provider.workspace_id):
        member = Member.objects.filter(subject=claims["sub"]).first()
        member = member or _first_visit(provider, claims)
        if not member.is_active:
            raise Forbidden("Your access to this workspace has been turned off.")
        if provider.groups_claim:
            named = claims.get(provider.groups_claim) or []
            _follow_groups(
                member, {str(n) for n in (named if isinstance(named, list) else [named])}
            )
    return member


def _first_visit(provider: SignOn, claims: dict[str, Any]) -> Member:
    email = str(claims.get("email") or "").lower()
    if not 0 < len(email) <= 254 or str(claims.get("email_verified")).lower() == "false":
        raise Forbidden("The provider did not send a verified email address.")
    member = Member.objects.filter(email=email).first()
    if member and member.subject:
        raise Forbidden(f"{email} belongs to another of the provider's accounts here.")
    if member is None and not provider.admits_newcomers:
        raise Forbidden(f"{email} is not a member of this workspace. Ask an admin to add you.")
    member = member or Member(email=email)
    member.subject, member.name = claims["sub"], member.name or str(claims.get("name", ""))[:200]
    member.save()
    Invitation.objects.filter(member=member).delete()
    audit.record(member, "member.joined", member.id, email=email)
    return member


def _follow_groups(member: Member, claimed: set[str]) -> None:
    """A claim names a group by its name or its external id. Admins' own additions stay."""
    groups = Group.objects.filter(Q(name__in=claimed) | Q(external_id__in=claimed - {""}))
    wanted: dict[UUID, Group] = groups.in_bulk()
    for held in member.memberships.select_related("group"):
        if wanted.pop(held.group_id, None) is None and held.from_claim:
            held.delete()
            _record("group.member_removed", held.group, member)
    for group in wanted.values():
        GroupMember.objects.create(group=group, member=member, from_claim=True)
        _record("group.member_added", group, member)


def _record(action: str, group: Group, member: Member) -> None:
    audit.record(None, action, group.id, group=str(group), member=str(member))
