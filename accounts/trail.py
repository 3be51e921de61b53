"""Reads the audit log."""

import csv
import json
from collections.abc import Iterator
from datetime import date, timedelta
from io import StringIO
from uuid import UUID

from django.db.models import Q, QuerySet

from accounts.access import require_admin
from accounts.models import AuditEvent, Member
from accounts.tenancy import acting_as

_EXPORTED_AT_ONCE = 2000


def events(
    reader: Member,
    action: str = "",
    actor: str = "",
    target: UUID | None = None,
    since: date | None = None,
    until: date | None = None,
) -> QuerySet[AuditEvent]:
    """Newest first. `action` may be a prefix, such as "document"; `actor` is part of a name."""
    require_admin(reader)
    wanted = {
        "action__startswith": action,
        "actor_name__icontains": actor,
        "target": target,
        "created_at__date__gte": since,
        "created_at__date__lt": until and until < date.max and until + timedelta(days=1),
    }
    found = AuditEvent.objects.filter(**{name: value for name, value in wanted.items() if value})
    return found.order_by("-created_at", "-id")


def as_csv(reader: Member, found: QuerySet[AuditEvent]) -> Iterator[str]:
    """In pieces, with no transaction open between them."""
    yield "\ufefftime,actor,action,target,details\r\n"  # The mark tells Excel that it is UTF-8.
    rest = found
    while True:
        with acting_as(reader):
            part = list(rest[:_EXPORTED_AT_ONCE])
        if not part:
            return
        text = StringIO()
        csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(_cells, part))
        yield text.getvalue()
        time, id = part[-1].created_at, part[-1].id
        rest = found.filter(Q(created_at__lt=time) | Q(id__lt=id), created_at__lte=time)


def _cells(event: AuditEvent) -> list[str]:
    details = json.dumps(event.details, ensure_ascii=False)
    cells = [event.created_at.isoformat(), event.actor_name, event.action, event.target, details]
    return [_inert(str(cell or "")) for cell in cells]


def _inert(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula."""
    return f"'{cell}" if cell.lstrip().startswith(tuple("=+-@＝＋－＠")) else cell
