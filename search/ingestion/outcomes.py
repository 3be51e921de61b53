"""What becomes of a version and its document. All of it belongs inside `changing_documents`."""

from collections.abc import Sequence

from django.utils import timezone

from accounts.database import execute
from search.indexing import publishing
from search.models import Document, Job, Status, Version

_SET_STATUS = """
    WITH changed AS (
        UPDATE search_version SET status = %(status)s, error = %(error)s
        WHERE id = ANY (%(versions)s::uuid[]) RETURNING document_id, number
    )
    UPDATE search_document d SET status = %(status)s, error = %(error)s
    FROM changed WHERE d.id = changed.document_id AND d.newest_number = changed.number
"""
_GO_LIVE = """
    UPDATE search_document d
    SET live_version_id = v.id, title = v.title, file_type = v.file_type, updated_at = %s
    FROM search_version v WHERE v.id = ANY (%s::uuid[]) AND d.id = v.document_id
"""


def set_status(versions: Sequence[Version], status: Status, error: str = "") -> None:
    if versions:
        parameters = {"versions": [v.id for v in versions], "status": str(status), "error": error}
        execute(_SET_STATUS, parameters, prepare=False)


def begin(jobs: Sequence[Job]) -> None:
    set_status(
        [job.version for job in jobs if job.version.status == Status.QUEUED], Status.PROCESSING
    )


def make_live(versions: Sequence[Version]) -> list[Document]:
    """Point the documents at these versions, and drop the chunks of the ones they replace."""
    documents = [version.document for version in versions]
    if replaced := [document.live_version_id for document in documents if document.live_version_id]:
        publishing.discard(replaced)
        # One of them may still be embedding, and must not come back when it is done.
        Job.objects.filter(version__in=replaced).delete()
        Version.objects.filter(id__in=replaced, status=Status.PROCESSING).update(
            status=Status.READY
        )
    if versions:
        execute(_GO_LIVE, [timezone.now(), [version.id for version in versions]], prepare=False)
    for version in versions:
        version.document.live_version = version
    return documents


def finish(jobs: Sequence[Job]) -> None:
    """A replacement goes live here, in the transaction that takes the old version away."""
    versions = [job.version for job in jobs]
    if replacements := [v for v in versions if v.document.live_version_id != v.id]:
        publishing.publish(make_live(replacements))
    set_status([version for version in versions if version.status != Status.READY], Status.READY)
    Job.objects.filter(id__in=[job.id for job in jobs]).delete()


def fail(job: Job, reason: str) -> None:
    """Whatever was live stays live. A ready version that missed a new index is still ready."""
    version = job.version
    if version.document.live_version_id != version.id:
        publishing.discard([version.id])
    if version.status != Status.READY:
        set_status([version], Status.FAILED, reason)
    job.delete()
