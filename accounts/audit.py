"""Leaves the trail. Each call belongs in the transaction of what it records."""

from collections.abc import Iterable
from uuid import UUID

from accounts.database import execute
from accounts.models import AuditEvent, Member, TenantRecord


def event(actor: Member | None, action: str, target: UUID | None, **details: object) -> AuditEvent:
    """An unsaved event. Admins read these, so `details` holds no document's title or text."""
    return AuditEvent(
        actor=actor.id if actor else None,
        actor_name=str(actor or "Citewell"),
        action=action,
        target=target,
        details=details,
    )


def record(actor: Member | None, action: str, target: UUID | None, **details: object) -> None:
    event(actor, action, target, **details).save(force_insert=True)


def record_each(actor: Member | None, action: str, targets: Iterable[TenantRecord]) -> None:
    AuditEvent.objects.bulk_create(event(actor, action, target.id) for target in targets)


def record_exposure(
    member: Member, via: str, versions: Iterable[UUID], *, wait: bool = True
) -> None:
    """Without waiting for the disk, only a crash of Postgres at this moment loses the row."""
    if shown := ",".join({version.hex for version in versions}):
        execute(
            """INSERT INTO accounts_exposure (workspace_id, created_at, member, via, versions)
               SELECT %s, now(), %s, %s, %s::uuid[]
               WHERE %s OR set_config('synchronous_commit', 'off', true) IS NOT NULL""",
            [member.workspace_id, member.id, via, f"{{{shown}}}", wait],
        )
