"""The workspace, and what every table that belongs to one has in common."""

from typing import Any, Literal, TypeVar
from uuid import uuid4

from django.db import models
from django.utils import timezone

from accounts.tenancy import current_workspace

_Set = TypeVar("_Set", contravariant=True)
_Get = TypeVar("_Get", covariant=True)

# So that no admin can clear their tracks.
SHORTEST_AUDIT_DAYS = 90


class Workspace(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4)
    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=100)
    created_at = models.DateTimeField(default=timezone.now)
    conversation_days = models.PositiveIntegerField(null=True)  # How long they are kept.
    audit_days = models.PositiveIntegerField(null=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(audit_days__gte=SHORTEST_AUDIT_DAYS), name="audit_is_kept"
            )
        ]

    def __str__(self) -> str:
        return self.name


class TenantKey(models.ForeignKey[_Set, _Get]):
    """A foreign key that cannot point into another workspace.

    Postgres checks foreign keys without row-level security, so accounts.schema declares this one
    over (key, workspace). Postgres also does the cascading: Django would miss hidden rows.
    """

    def __init__(
        self,
        to: type[models.Model] | str,
        orphans: Literal["CASCADE", "SET NULL", "NO ACTION"] = "CASCADE",
        **options: Any,
    ) -> None:
        self.orphans = orphans
        options |= {"on_delete": models.DO_NOTHING, "db_constraint": False}
        super().__init__(to, **options)

    def deconstruct(self) -> Any:
        name, path, arguments, options = super().deconstruct()
        return name, path, arguments, options | {"orphans": self.orphans}


class WorkspaceKey(models.ForeignKey[_Set, _Get]):
    """New rows go to the workspace in context. A plain default would be called by migrations."""

    def get_default(self) -> Any:
        return current_workspace()


class TenantModel(models.Model):
    """Workers see their workspace's rows; members see none until a policy in sql/ says so."""

    workspace = WorkspaceKey(
        Workspace, models.DO_NOTHING, db_constraint=False, db_index=False, related_name="+"
    )

    class Meta:
        abstract = True


class TenantRecord(TenantModel):
    """A row that people refer to. Its id reveals nothing about how many others there are."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True
