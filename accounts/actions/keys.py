import secrets
from collections.abc import Iterable
from datetime import datetime
from uuid import UUID

from django.utils import timezone

from accounts import audit
from accounts.access import find, require_admin
from accounts.authentication import digest
from accounts.errors import Forbidden, Refused
from accounts.models import ApiKey, Member, Scope
from accounts.tenancy import acting_as


def create_key(
    actor: Member,
    holder: Member,
    name: str,
    scopes: Iterable[str] = tuple(Scope),
    expires_at: datetime | None = None,
) -> tuple[ApiKey, str]:
    """Returns the key's record and its secret, which can never be shown again."""
    if holder.id != actor.id and not (actor.is_admin and holder.is_service):
        raise Forbidden("Keys are made for oneself, or by an admin for a service account.")
    if expires_at and expires_at <= timezone.now():
        raise Refused("The expiry date has already passed.")
    secret = f"cw_{secrets.token_urlsafe(32)}"
    with acting_as(actor):
        key = ApiKey.objects.create(
            member=holder,
            name=name,
            digest=digest(secret),
            hint=secret[:7],
            scopes=sorted(set(map(str, scopes))),
            expires_at=expires_at,
        )
        audit.record(actor, "key.created", key.id, holder=str(holder), name=name, scopes=key.scopes)
    return key, secret


def revoke_key(actor: Member, key_id: UUID) -> None:
    with acting_as(actor):
        key = find(ApiKey, key_id)
        audit.record(actor, "key.revoked", key.id, holder=str(key.member), name=key.name)
        key.delete()


def create_service_account(
    actor: Member,
    name: str,
    scopes: Iterable[str] = tuple(Scope),
    is_admin: bool = False,
    expires_at: datetime | None = None,
) -> tuple[Member, str]:
    """Returns the account and its first key's secret."""
    require_admin(actor)
    with acting_as(actor):
        account = Member.objects.create(name=name, is_service=True, is_admin=is_admin)
        audit.record(actor, "member.service_account_created", account.id, name=name, admin=is_admin)
        return account, create_key(actor, account, name, scopes, expires_at)[1]
