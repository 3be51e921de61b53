from uuid import uuid4

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import IntegrityError
from django.utils.text import slugify

from accounts import audit
from accounts.access import require_admin
from accounts.errors import Conflict, Refused
from accounts.models import Member, Workspace
from accounts.tenancy import acting_as, as_worker


def create_workspace(slug: str, name: str, admin_email: str) -> Member:
    """Returns its first admin, who has no sign-in yet."""
    check_slug(slug)
    try:
        validate_email(admin_email)
    except ValidationError:
        raise Refused(f"{admin_email!r} is not an email address.") from None
    workspace = Workspace(id=uuid4(), slug=slug, name=name)
    try:
        with as_worker(workspace.id):
            workspace.save(force_insert=True)
            admin = Member.objects.create(
                workspace=workspace, email=admin_email.lower(), is_admin=True
            )
            audit.record(None, "workspace.created", workspace.id, admin=admin.email)
    except IntegrityError:
        raise Conflict(f"There is already a workspace called {slug}.") from None
    return admin


def change_workspace(actor: Member, **changes: object) -> Workspace:
    require_admin(actor)
    with acting_as(actor):
        old = Workspace.objects.values(*changes).get() if changes else {}
        Workspace.objects.update(**changes)
        audit.record(actor, "workspace.changed", actor.workspace_id, old=old, new=changes)
        return Workspace.objects.get()


def check_slug(slug: str) -> None:
    if not 0 < len(slug) <= 50 or slug != slugify(slug):
        raise Refused("A workspace's slug is up to 50 lower-case letters, digits and hyphens.")
