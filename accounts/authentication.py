"""From a key or a signed-in user to a member, before any tenant's rows can be read."""

import hashlib
import json
from uuid import UUID

from accounts.database import execute, load
from accounts.models import ApiKey, Member, Workspace


def digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()


def use_key(key: str) -> ApiKey | None:
    """The key with its member, unless it is unknown or expired, or its member is deactivated."""
    for member, row in execute("SELECT * FROM use_key(%s)", [digest(key)]):
        api_key = load(ApiKey, row)
        api_key.member = load(Member, member)
        return api_key
    return None


def memberships_of(
    user: UUID | None, since: float | None, signed_on: dict[str, float]
) -> list[Member]:
    """The members that a session may act as, each with its workspace.

    `since` is when it gave the password, and `signed_on` when a provider vouched for each member.
    """
    members = []
    asked = "SELECT * FROM memberships_of(%s, to_timestamp(%s), %s)"
    for row, workspace in execute(asked, [user, since, json.dumps(signed_on)]):
        members.append(load(Member, row))
        members[-1].workspace = load(Workspace, workspace)
    return members
