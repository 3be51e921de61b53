"""Look-ups and checks for the member in context. Postgres hides rows; these name the refusal."""

from uuid import UUID

from django.db.models import Model, QuerySet

from accounts.errors import Forbidden, NotFound
from accounts.models import Member


def find[Row: Model](rows: type[Row] | QuerySet[Row], id: UUID) -> Row:
    queryset = rows if isinstance(rows, QuerySet) else rows._default_manager.all()
    found = queryset.filter(pk=id).first()
    if found is None:
        raise NotFound(str(queryset.model._meta.verbose_name))
    return found


def require_admin(actor: Member) -> None:
    if not actor.is_admin:
        raise Forbidden("Only an admin of this workspace can do that.")
