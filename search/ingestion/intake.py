"""Turns what was sent into new versions with jobs. Callers have checked the sender's rights."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any, NamedTuple, Self
from uuid import UUID

from django.core.files import File
from django.core.files.storage import default_storage

from accounts import audit
from accounts.access import find
from accounts.errors import NotFound, Refused, TooLarge
from accounts.models import AuditEvent, Member
from search import storage
from search.indexing import publishing
from search.indexing.lock import changing_documents
from search.ingestion import quotas
from search.models import Collection, Document, Job, Status, Version, VersionText
from search.parsing import MAX_FILE_BYTES, UnreadableFile, check_supported
from search.tasks import wake

MAX_NAME_LENGTH = 500
_QUICK_TYPES = {"md", "markdown", "txt"}


@dataclass
class Submission:
    """`metadata=None` leaves a known document's metadata as it is."""

    version: Version
    external_id: str | None = None
    metadata: dict[str, Any] | None = None
    text: str | None = None
    replaces: UUID | None = None  # For a document that has no external id to go by.
    readers_of: UUID | None = None  # A document whose readers a new one gets.

    @classmethod
    def of_text(
        cls,
        text: str,
        title: str = "",
        external_id: str | None = None,
        metadata: dict[str, Any] | None = None,
    ) -> Self:
        content = text.encode()
        digest = hashlib.sha256(title.encode() + b"\0" + content).hexdigest()
        fields = {
            "title": title[:MAX_NAME_LENGTH],
            "file_type": "text",
            "size": len(content),
            "digest": digest,
        }
        return cls(Version(workspace_id=None, **fields), external_id or None, metadata, text)


class Receipt(NamedTuple):
    document: Document
    changed: bool


def submit_file(
    collection: Collection,
    file: File[Any],
    *,
    author: Member | None,
    external_id: str | None = None,
    title: str = "",
    metadata: dict[str, Any] | None = None,
    priority: Job.Priority = Job.Priority.UPLOAD,
    replaces: UUID | None = None,
    readers_of: UUID | None = None,
) -> Receipt:
    name = PurePosixPath(file.name or "").name[-MAX_NAME_LENGTH:]
    check_file(file, name)
    version = Version(
        workspace_id=collection.workspace_id,
        title=title[:MAX_NAME_LENGTH],
        filename=name,
        file=storage.keep(collection.workspace_id, file),
        file_type=PurePosixPath(name).suffix.lstrip(".").lower(),
        size=file.size,
        digest=digest_of(file, title),
    )
    try:
        submission = Submission(
            version, external_id or None, metadata, replaces=replaces, readers_of=readers_of
        )
        [receipt] = submit(collection, [submission], author, priority)
    except Refused:
        default_storage.delete(version.file)
        raise
    if not receipt.changed:
        default_storage.delete(version.file)
    return receipt


def digest_of(file: File[Any], title: str = "") -> str:
    digest = hashlib.sha256(title.encode() + b"\0")
    for part in file.chunks():
        digest.update(part)
    return digest.hexdigest()


def check_file(file: File[Any], name: str) -> None:
    if not file.size:
        raise Refused(f"{name} is empty.")
    if file.size > MAX_FILE_BYTES:
        raise TooLarge(f"{name} is larger than the limit of {MAX_FILE_BYTES >> 20} MB.")
    try:
        check_supported(name)
    except UnreadableFile as error:
        raise Refused(str(error)) from None


def submit(
    collection: Collection,
    submissions: Sequence[Submission],
    author: Member | None,
    priority: Job.Priority,
) -> list[Receipt]:
    external_ids = Counter(filter(None, (submission.external_id for submission in submissions)))
    for external_id, count in external_ids.items():
        if count > 1:
            raise Refused(f"The external_id {external_id!r} is in this request {count} times.")
        if len(external_id) > MAX_NAME_LENGTH:
            raise Refused(f"An external_id is at most {MAX_NAME_LENGTH} characters long.")

    with changing_documents(collection.workspace_id):
        present = collection.documents.filter(trashed_at=None)
        known = {each.external_id: each for each in present.filter(external_id__in=external_ids)}
        named = present.in_bulk([each.replaces for each in submissions if each.replaces])
        current = _current_digests([*known.values(), *named.values()])
        audience = collection.default_audience
        receipts, fresh = [], []
        for submission in submissions:
            version = submission.version
            if submission.replaces and submission.replaces not in named:
                raise NotFound("document")
            document = named.get(submission.replaces) or known.get(submission.external_id)
            document = document or Document(
                collection=collection,
                audience=find(collection.documents.all(), submission.readers_of).audience
                if submission.readers_of
                else audience,
                external_id=submission.external_id,
                title=version.title or PurePosixPath(version.filename).stem,
                file_type=version.file_type,
            )
            _describe(document, submission.metadata)
            receipts.append(Receipt(document, current.get(document) != version.digest))
            if receipts[-1].changed:
                version.document, version.author = document, author
                fresh.append(submission)
        add_versions([submission.version for submission in fresh], priority)
        VersionText.objects.bulk_create(
            VersionText(version=new.version, text=new.text) for new in fresh if new.text is not None
        )
    return receipts


def _current_digests(documents: list[Document]) -> dict[Document, str]:
    """Of each newest version that has not failed: sending that again changes nothing."""
    by_id = {document.id: document for document in documents}
    versions = Version.objects.filter(document__in=documents).exclude(status=Status.FAILED)
    return {
        by_id[document]: digest
        for document, number, digest in versions.values_list("document", "number", "digest")
        if number == by_id[document].newest_number
    }


def _describe(document: Document, metadata: dict[str, Any] | None) -> None:
    if metadata is not None and metadata != document.metadata:
        document.metadata = metadata
        if document.newest_number:
            document.save(update_fields=["metadata"])


def add_versions(versions: list[Version], priority: Job.Priority) -> None:
    """Save each as its document's newest, and queue it. Belongs inside `changing_documents`."""
    quotas.require_room(versions)
    documents = [version.document for version in versions]
    _overtake([document for document in documents if document.newest_number])
    for version, document in zip(versions, documents, strict=True):
        document.newest_number += 1
        document.status, document.error = Status.QUEUED, ""
        version.workspace_id, version.number = document.workspace_id, document.newest_number
    Document.objects.bulk_create(
        documents,
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=["newest_number", "status", "error"],
    )
    Version.objects.bulk_create(versions)
    AuditEvent.objects.bulk_create(
        audit.event(
            version.author, "document.uploaded", version.document_id, version=version.number
        )
        for version in versions
    )
    enqueue(versions, priority)


def enqueue(versions: Sequence[Version], priority: Job.Priority) -> None:
    """A version that already has a job keeps it. Belongs inside `changing_documents`."""
    jobs = [Job(version=version, priority=priority, cost=_cost(version)) for version in versions]
    if Job.objects.bulk_create(jobs, ignore_conflicts=True):
        wake(jobs[0].workspace_id, Job.Stage.READ)


def _overtake(documents: list[Document]) -> None:
    """Cancel replacements still on their way, so that an older one cannot go live last."""
    unfinished = Version.objects.filter(document__in=documents, jobs__isnull=False)
    live = {document.live_version_id for document in documents}
    if overtaken := [id for id in unfinished.values_list("id", flat=True) if id not in live]:
        Job.objects.filter(version__in=overtaken).delete()
        publishing.discard(overtaken)
        Version.objects.filter(id__in=overtaken).update(
            status=Status.FAILED, error="A newer version came before this one was ready."
        )


def _cost(version: Version) -> float:
    """Plain text is read in batches. Any other file may take minutes, and goes alone."""
    if not version.file:
        return 1 / 500 + version.size / 500_000
    return 1 / 50 + version.size / 500_000 if version.file_type in _QUICK_TYPES else 1
