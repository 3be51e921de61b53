"""Divides an index's vectors into cells, and again each time that they have doubled."""

import math
from uuid import UUID

import numpy as np

from accounts.database import execute
from accounts.tenancy import as_worker
from search.indexing import sketches
from search.indexing.lock import changing_documents
from search.models import Cell, Chunk, Index, Sketch
from search.vectors import Vectors, from_sent

FEWEST_VECTORS = 2000  # Below this, comparing them all is as quick.
_SAMPLES_PER_CELL = 64
_ROUNDS = 8
_FILED_AT_ONCE = 20_000


def train_grown_indexes(workspace: UUID) -> None:
    with as_worker(workspace):
        indexes = list(Index.objects.all())
    for index in indexes:
        wanted = max(FEWEST_VECTORS, 2 * index.vectors_at_training)
        if index.chunks_numbered >= wanted:
            with as_worker(workspace):
                chunks = _embedded_chunks(index)
            if len(chunks) >= wanted:
                train(index, chunks)


def train(index: Index, chunks: list[int]) -> None:
    random = np.random.default_rng(0)
    count = round(1.5 * math.sqrt(len(chunks)))
    chosen = random.permutation(chunks)[: count * _SAMPLES_PER_CELL].tolist()
    with as_worker(index.workspace_id):
        rows = execute(
            "SELECT halfvec_send(embedding) FROM search_chunk WHERE id = ANY (%s::bigint[])",
            [chosen],
        )
    if len(rows) < count:
        return  # They were deleted meanwhile.
    sample = random.permutation(from_sent(vector for (vector,) in rows))
    centre = sample.mean(axis=0)
    centroids = _cluster(sample - centre, count)

    # Searches go on reading the old cells until this commits.
    with changing_documents(index.workspace_id):
        unchanged = Index.objects.filter(id=index.id, vectors_at_training=index.vectors_at_training)
        if not unchanged.update(centre=centre, vectors_at_training=len(chunks)):
            return
        Sketch.objects.filter(index=index).delete()
        Cell.objects.filter(index=index).delete()
        Cell.objects.bulk_create(
            Cell(index=index, number=number, centroid=centroid)
            for number, centroid in enumerate(centroids)
        )
        chunks = _embedded_chunks(index)
        for start in range(0, len(chunks), _FILED_AT_ONCE):
            sketches.add(chunks[start : start + _FILED_AT_ONCE])


def _embedded_chunks(index: Index) -> list[int]:
    chunks = Chunk.objects.filter(index=index, embedding__isnull=False).order_by("number")
    return list(chunks.values_list("id", flat=True))


def _cluster(vectors: Vectors, count: int) -> Vectors:
    """Spherical k-means, started from the first `count` vectors."""
    centroids = vectors[:count].copy()
    for _ in range(_ROUNDS):
        centroids /= np.linalg.norm(centroids, axis=1, keepdims=True) + 1e-9
        parts = np.array_split(vectors, len(vectors) // 4096 + 1)
        nearest = np.concatenate([(part @ centroids.T).argmax(axis=1) for part in parts])
        for cell in np.unique(nearest):
            centroids[cell] = vectors[nearest == cell].mean(axis=0)
    centroids /= np.linalg.norm(centroids, axis=1, keepdims=True) + 1e-9
    return centroids
