"""The second stage: embed a few chunks, so that a long document holds nobody up."""

from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

from django.db.models.functions import Now

from accounts.database import execute
from accounts.tenancy import as_worker
from search.chunking import searchable_text
from search.indexing import sketches
from search.indexing.lock import changing_documents
from search.inference import ModelUnavailable
from search.ingestion import outcomes
from search.ingestion.queue import Batch
from search.model_choice import embedder_of
from search.models import Index, Job, Version
from search.vectors import literal

CHUNKS_AT_ONCE = 48

# One more than a batch, to learn whether the job ends with it.
_PENDING = f"""
    SELECT job.version, c.*
    FROM unnest(%s::uuid[], %s::bigint[]) AS job (version, embedded_to), LATERAL (
        SELECT id, index_id, heading, table_header, text FROM search_chunk
        WHERE version_id = job.version AND id > job.embedded_to AND embedding IS NULL
        ORDER BY id LIMIT {CHUNKS_AT_ONCE + 1}
    ) c
"""
_SAVE = """
    UPDATE search_chunk
    SET embedding = (%(vectors)s::halfvec[])[array_position(%(chunks)s::bigint[], id)]
    WHERE id = ANY (%(chunks)s::bigint[]) AND embedding IS NULL RETURNING id
"""
_INDEXED_IN = """
    SELECT version, index_id FROM unnest(%s::uuid[]) version,
    LATERAL (SELECT DISTINCT index_id FROM search_chunk WHERE version_id = version) _
"""


def embed(batch: Batch) -> None:
    versions = {job.version_id: job.version for job in batch.jobs}
    with as_worker(batch.workspace):
        indexes = Index.objects.in_bulk()
        rows = execute(_PENDING, [list(versions), [job.embedded_to for job in batch.jobs]])

    pending = defaultdict(list)
    for version, *chunk in rows:
        pending[version].append(chunk)
    texts: dict[int, dict[int, str]] = defaultdict(dict)
    for version, chunks in pending.items():
        for id, index, heading, table_header, text in chunks[:CHUNKS_AT_ONCE]:
            texts[index][id] = searchable_text(versions[version].title, heading, table_header, text)
    vectors: dict[int, str] = {}
    for index, passages in texts.items():
        try:
            embedded = embedder_of(indexes[index]).embed_passages(list(passages.values()))
        except ModelUnavailable:
            # A spare index must not hold up an upload, nor a live one its own replacement.
            if indexes[index].is_live != (batch.jobs[0].priority == Job.Priority.REBUILD):
                raise
            continue
        vectors |= zip(passages, map(literal, embedded), strict=True)

    with changing_documents(batch.workspace):
        saved = execute(_SAVE, {"chunks": list(vectors), "vectors": list(vectors.values())})
        sketches.add([chunk for (chunk,) in saved])
        complete = []
        for job in batch.held():
            if len(pending[job.version_id]) > CHUNKS_AT_ONCE:
                _continue_later(job, embedded_to=pending[job.version_id][CHUNKS_AT_ONCE - 1][0])
            else:
                complete.append(job)
        _finish(complete)


def indexed_in(versions: Sequence[Version]) -> dict[UUID, set[int]]:
    """The indexes that hold chunks of each version."""
    indexes = defaultdict(set)
    for version, index in execute(_INDEXED_IN, [[version.id for version in versions]]):
        indexes[version].add(index)
    return indexes


def _continue_later(job: Job, embedded_to: int) -> None:
    _release(job, embedded_to=embedded_to, priority=max(job.priority, Job.Priority.BULK))


def _finish(jobs: list[Job]) -> None:
    """An index that was added while a job ran sends it back to be chunked for that one too."""
    wanted = set(Index.objects.values_list("id", flat=True))
    present = indexed_in([job.version for job in jobs])
    for job in jobs:
        if wanted - present[job.version_id]:
            _release(job, stage=Job.Stage.READ)
    outcomes.finish([job for job in jobs if wanted <= present[job.version_id]])


def _release(job: Job, **changes: object) -> None:
    Job.objects.filter(id=job.id).update(lease=None, attempts=0, due_at=Now(), **changes)
