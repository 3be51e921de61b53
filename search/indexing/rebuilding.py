"""Fills a second index while the live one serves. Ingestion then keeps both up to date."""

from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from search.ingestion import intake
from search.models import Chunk, Document, Index, Job, Status, Version


class Progress(NamedTuple):
    documents: int
    lacking: int
    is_moving: bool  # False with some lacking means that their jobs failed.


def lacking(index: Index) -> QuerySet[Version]:
    """Live versions, the trash's too, that the index would serve worse than a finished one."""
    chunks = Chunk.objects.filter(version=OuterRef("id"), index=index)
    unembedded = Exists(chunks.filter(embedding=None))
    live = Version.objects.filter(id__in=Document.objects.values("live_version"))
    return live.filter(~Exists(chunks)) | live.filter(unembedded, status=Status.READY)


def fill(index: Index) -> None:
    """Belongs inside `changing_documents`."""
    versions = list(lacking(index).order_by("created_at"))
    for start in range(0, len(versions), 2000):
        intake.enqueue(versions[start : start + 2000], Job.Priority.REBUILD)


def progress(index: Index) -> Progress:
    documents = Document.objects.exclude(live_version=None).count()
    missing = lacking(index).count()
    return Progress(documents, missing, Job.objects.exists())
