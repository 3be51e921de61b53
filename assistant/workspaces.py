"""The beginning and the end of a workspace."""

from uuid import UUID

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import transaction

from accounts.actions import workspaces
from accounts.database import execute
from accounts.errors import Unavailable
from accounts.models import Member
from accounts.tenancy import as_worker
from search import storage
from search.defaults import default_index
from search.indexing.lock import changing_documents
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


def erase_workspace(workspace: UUID) -> None:
    """Everything of it, the audit log included, and sign-ins that opened nothing else."""
    with changing_documents(workspace):
        users = list(Member.objects.exclude(user=None).values_list("user", flat=True))
        # Files go first: if this is cut short, the rows are still there to say what is left to do.
        for name in storage.names_of(workspace):
            default_storage.delete(name)
        execute("SET CONSTRAINTS ALL DEFERRED")
        execute("DELETE FROM accounts_workspace WHERE id = %s", [workspace])
    execute("SELECT forget_sign_ins(%s::uuid[])", [users])
