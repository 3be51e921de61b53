"""A workspace that is ready for documents."""

from django.conf import settings
from django.db import transaction

from accounts.actions import workspaces
from accounts.errors import Unavailable
from accounts.models import Member
from accounts.tenancy import as_worker
from search.defaults import default_index
from search.inference import ModelUnavailable, default_entailment, prepare
from search.models import Index


def prepare_models(language: str) -> Index:
    """Fetches all that a workspace in this language needs, so that it then works offline."""
    index = default_index(language)
    if entailment := default_entailment(index.language):
        try:
            prepare(entailment, "reranker", settings.MODELS_DIR)
        except ModelUnavailable as error:
            raise Unavailable(str(error)) from error
    return index


def create_workspace(
    slug: str, admin_email: str, *, name: str = "", language: str = "en"
) -> Member:
    """Returns its first admin, who has no sign-in yet."""
    index = prepare_models(language)
    with transaction.atomic():
        admin = workspaces.create_workspace(slug, name or slug, admin_email)
        with as_worker(admin.workspace_id):
            index.workspace_id, index.is_live = admin.workspace_id, True
            index.save()
    return admin
