from collections.abc import Iterable, Sequence
from typing import Any
from uuid import UUID, uuid4

from django.core.files import File
from django.utils import timezone

from accounts import audit
from accounts.errors import Conflict, NotFound
from accounts.models import Member
from accounts.tenancy import acting_as
from search import access
from search.ingestion import intake, outcomes, trash
from search.ingestion.intake import Receipt, Submission
from search.models import Document, Job, Status, VersionText


def upload_file(
    actor: Member,
    collection_id: UUID,
    file: File[Any],
    *,
    external_id: str | None = None,
    title: str = "",
    metadata: dict[str, Any] | None = None,
    priority: Job.Priority = Job.Priority.UPLOAD,
) -> Receipt:
    """A known `external_id` makes a new version of its document."""
    with acting_as(actor):
        collection = access.managed_collection(collection_id)
    return intake.submit_file(
        collection,
        file,
        author=actor,
        external_id=external_id,
        title=title,
        metadata=metadata,
        priority=priority,
    )


def replace_file(actor: Member, document_id: UUID, file: File[Any]) -> Receipt:
    with acting_as(actor):
        [document] = access.managed_documents(access.documents(), [document_id])
        collection = document.collection
    return intake.submit_file(collection, file, author=actor, replaces=document_id)


def upload_texts(actor: Member, collection_id: UUID, texts: Sequence[Submission]) -> list[Receipt]:
    with acting_as(actor):
        collection = access.managed_collection(collection_id)
    priority = Job.Priority.UPLOAD if len(texts) == 1 else Job.Priority.BULK
    return intake.submit(collection, texts, actor, priority)


def set_metadata(actor: Member, document_id: UUID, metadata: dict[str, Any]) -> None:
    with access.changing(actor, access.documents(), [document_id]) as documents:
        Document.objects.filter(id=document_id).update(metadata=metadata)
        audit.record_each(actor, "document.described", documents)


def retry_documents(actor: Member, document_ids: Iterable[UUID]) -> None:
    """Those that have not failed are left alone."""
    with access.changing(actor, access.documents(), document_ids) as documents:
        failed = [document for document in documents if document.status == Status.FAILED]
        versions = [document.versions.get(number=document.newest_number) for document in failed]
        outcomes.set_status(versions, Status.QUEUED)
        intake.enqueue(versions, Job.Priority.UPLOAD)


def roll_back(actor: Member, document_id: UUID, number: int) -> None:
    """The old content comes back as a new version, so that the history only ever grows."""
    with access.changing(actor, access.documents(), [document_id]) as [document]:
        version = document.versions.filter(number=number).first()
        if version is None:
            raise NotFound("version")
        if version.status != Status.READY:
            raise Conflict(f"Version {number} was never ready, so there is nothing to go back to.")
        text = VersionText.objects.get(version=version)
        version.id, version.created_at, version.author = uuid4(), timezone.now(), actor
        version.status = Status.QUEUED
        intake.add_versions([version], Job.Priority.UPLOAD)
        VersionText.objects.create(version=version, text=text.text, blocks=text.blocks)
        audit.record(actor, "document.rolled_back", document.id, to=number)


def trash_documents(actor: Member, document_ids: Iterable[UUID]) -> None:
    with access.changing(actor, access.documents(), document_ids) as documents:
        trash.put_in(documents, actor)


def restore_documents(actor: Member, document_ids: Iterable[UUID]) -> None:
    with access.changing(actor, access.trashed_documents(), document_ids) as documents:
        access.require_free_ids((document.collection_id, document) for document in documents)
        trash.take_out(documents, actor)


def purge_documents(actor: Member, document_ids: Iterable[UUID]) -> None:
    """Erase documents from the trash without waiting for their 30 days."""
    with access.changing(actor, access.trashed_documents(), document_ids) as documents:
        trash.purge(documents, actor)
