"""Makes chunks readable and unreadable. All of it belongs inside `changing_documents`."""

from collections.abc import Iterable
from uuid import UUID

from django.db.models import QuerySet

from accounts.database import execute
from search.indexing import postings, sketches
from search.models import Chunk, Document

_PUBLISH = """
    UPDATE search_chunk c SET audience_id = d.audience_id
    FROM search_document d
    WHERE d.id = ANY (%s::uuid[]) AND d.trashed_at IS NULL
      AND c.version_id = d.live_version_id AND c.audience_id IS NULL
    RETURNING c.id
"""


def publish(documents: Iterable[Document]) -> None:
    """Give each document's live chunks to its audience, as the document is now saved."""
    rows = execute(_PUBLISH, [[document.id for document in documents]], prepare=False)
    index([chunk for (chunk,) in rows])


def index(chunks: list[int]) -> None:
    """Enter chunks that have just been given an audience."""
    if chunks:
        postings.add(chunks)
        sketches.add(chunks)


def withdraw(documents: Iterable[Document]) -> None:
    """Hide the documents' chunks from everyone, and from everyone's statistics."""
    chunks = Chunk.objects.filter(document__in=list(documents))
    _unindex(chunks)
    chunks.update(audience=None)


def discard(versions: Iterable[UUID]) -> None:
    """Delete the chunks of versions that will not be live, or no longer are."""
    chunks = Chunk.objects.filter(version__in=list(versions))
    _unindex(chunks)
    chunks.delete()


def _unindex(chunks: QuerySet[Chunk]) -> None:
    if readable := [id for id, audience in chunks.values_list("id", "audience") if audience]:
        postings.remove(readable)
        sketches.remove(readable)
