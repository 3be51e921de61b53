"""From a key or a signed-in user to a member, before any tenant's rows can be read."""

import hashlib
from datetime import datetime
from typing import Any, TypeVar
from uuid import UUID

from django.db.models import Model

from accounts.database import execute
from accounts.models import ApiKey, Member, Workspace

_Row = TypeVar("_Row", bound=Model)


def digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()


def use_key(key: str) -> ApiKey | None:
    """The key with its member, unless it is unknown or expired, or its member is deactivated."""
    for member, row in execute("SELECT * FROM use_key(%s)", [digest(key)]):
        api_key = _load(ApiKey, row)
        api_key.member = _load(Member, member)
        return api_key
    return None


def memberships_of(user: UUID | None, signed_on: list[str], since: datetime) -> list[Member]:
    """The members that a session begun at `since` may act as, each with its workspace."""
    members = []
    asked = "SELECT * FROM memberships_of(%s, %s::uuid[], %s)"
    for row, workspace in execute(asked, [user, signed_on, since]):
        members.append(_load(Member, row))
        members[-1].workspace = _load(Workspace, workspace)
    return members


def _load(model: type[_Row], row: dict[str, Any]) -> _Row:
    fields = model._meta.concrete_fields
    values = [field.to_python(row[field.attname]) for field in fields]
    return model.from_db("default", [field.attname for field in fields], values)
