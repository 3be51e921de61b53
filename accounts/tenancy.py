"""Tells Postgres who is asking. Outside these blocks, no tenant table has any rows."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, NamedTuple
from uuid import UUID

from django.db import connection, transaction

from accounts.database import execute

if TYPE_CHECKING:
    from accounts.models import Member

# Settings are local to the transaction, so a pooled connection carries nobody's identity.
# Every query here is about one tenant, and so belongs on an index: a plan that was prepared while
# a table was still empty must not go on scanning it.
_STATE_IDENTITY = """
    SELECT set_config('citewell.member', %s, true), set_config('citewell.worker', %s, true),
           set_config('plan_cache_mode', 'force_generic_plan', true),
           set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true)
"""


class _Identity(NamedTuple):
    workspace: UUID
    member: UUID | None

    def state(self) -> None:
        execute(
            _STATE_IDENTITY, [str(self.member or ""), "" if self.member else str(self.workspace)]
        )


_current: ContextVar[_Identity | None] = ContextVar("identity", default=None)


def acting_as(member: Member) -> AbstractContextManager[None]:
    """A transaction that sees what this member may see. Never yield from inside one."""
    return _transaction(_Identity(member.workspace_id, member.id))


def as_worker(workspace: UUID) -> AbstractContextManager[None]:
    """A transaction that sees one whole workspace: the only way past a member's permissions."""
    return _transaction(_Identity(workspace, None))


@contextmanager
def _transaction(identity: _Identity) -> Iterator[None]:
    outer = _current.get()
    if outer == identity:
        with transaction.atomic():
            yield
        return
    token = _current.set(identity)
    try:
        with transaction.atomic():
            identity.state()
            yield
            # A rollback restores the outer identity by itself; a released savepoint does not.
            if outer and not connection.needs_rollback:
                outer.state()
    finally:
        _current.reset(token)


def current_workspace() -> UUID:
    identity = _current.get()
    if identity is None:
        raise RuntimeError("Tenant rows are made inside acting_as() or as_worker().")
    return identity.workspace


def all_workspaces() -> list[UUID]:
    """For scheduled work and operators' commands, which then enter each in turn."""
    return [workspace for (workspace,) in execute("SELECT all_workspaces()")]


def workspace_with_slug(slug: str) -> UUID | None:
    [(workspace,)] = execute("SELECT workspace_with_slug(%s)", [slug])
    return workspace  # type: ignore[no-any-return]


def release_connection() -> None:
    """Give the connection back to the pool before waiting on anything slow."""
    if not connection.in_atomic_block:
        connection.close()
