"""The end of a document."""

from datetime import timedelta
from uuid import UUID

from django.core.files.storage import default_storage
from django.utils import timezone

from accounts import audit
from accounts.models import Member
from search.indexing import publishing
from search.indexing.lock import changing_documents
from search.models import Audience, Document, Version

KEPT_FOR = timedelta(days=30)


def put_in(documents: list[Document], actor: Member | None) -> None:
    """Nobody finds them from now on. Belongs inside `changing_documents`."""
    publishing.withdraw(documents)
    Document.objects.filter(id__in=[document.id for document in documents]).update(
        trashed_at=timezone.now()
    )
    audit.record_each(actor, "document.deleted", documents)


def take_out(documents: list[Document], actor: Member | None) -> None:
    """Belongs inside `changing_documents`."""
    Document.objects.filter(id__in=[document.id for document in documents]).update(trashed_at=None)
    for document in documents:
        document.trashed_at = None
    publishing.publish(documents)
    audit.record_each(actor, "document.restored", documents)


def purge(documents: list[Document], actor: Member | None) -> None:
    """Erase trashed documents: text, vectors and files. Belongs inside `changing_documents`."""
    versions = Version.objects.filter(document__in=documents).exclude(file="")
    # Files go first: if this is cut short, the rows are still there to say what is left to do.
    for name in set(versions.values_list("file", flat=True)):
        default_storage.delete(name)
    audit.record_each(actor, "document.purged", documents)
    Document.objects.filter(id__in=[document.id for document in documents]).delete()


def purge_expired(workspace: UUID) -> None:
    while True:
        with changing_documents(workspace):
            expired = Document.objects.filter(trashed_at__lt=timezone.now() - KEPT_FOR)
            if not (documents := list(expired[:200])):
                Audience.objects.exclude(restriction="").filter(documents=None).delete()
                return
            purge(documents, None)
