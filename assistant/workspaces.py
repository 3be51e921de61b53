"""A workspace that is ready for documents."""

from django.db import transaction

from accounts.actions import workspaces
from accounts.models import Member
from accounts.tenancy import as_worker
from search.defaults import default_index


def create_workspace(
    slug: str, admin_email: str, *, name: str = "", language: str = "en"
) -> Member:
    """Returns its first admin, who has no sign-in yet."""
    index = default_index(language)
    with transaction.atomic():
        admin = workspaces.create_workspace(slug, name or slug, admin_email)
        with as_worker(admin.workspace_id):
            index.workspace_id, index.is_live = admin.workspace_id, True
            index.save()
    return admin
