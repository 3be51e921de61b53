"""Divides an index's vectors into cells, and again each time that they have doubled."""

from uuid import UUID

import numpy as np

from accounts.tenancy import as_worker
from search.indexing import sketches
from search.indexing.cells import SAMPLES_PER_CELL, Cells
from search.indexing.lock import changing_documents
from search.models import Chunk, Index, Partition, Sketch

FEWEST_VECTORS = 2000  # Below this, comparing them all is as quick.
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
    count = Cells.count_for(len(chunks))
    chosen = random.permutation(chunks)[: count * SAMPLES_PER_CELL].tolist()
    with as_worker(index.workspace_id):
        _, sample = sketches.vectors_of(chosen)
    if len(sample) < count:
        return  # They were deleted meanwhile.
    cells = Cells.fit(random.permutation(sample), count)
    drawn = []
    for part in _in_parts(chunks):
        with as_worker(index.workspace_id):
            drawn.append(sketches.draw(cells, part))

    # Searches go on reading the old cells until this commits.
    with changing_documents(index.workspace_id):
        partition = Partition(index=index, cells=cells.packed())
        unchanged = Index.objects.filter(id=index.id, partition_id=index.partition_id)
        if not unchanged.update(partition_id=partition.id, vectors_at_training=len(chunks)):
            return
        Sketch.objects.filter(index=index).delete()
        Partition.objects.filter(index=index).delete()
        partition.save(force_insert=True)
        for each in drawn:
            sketches.file(index.id, each)
        for newcomers in _in_parts(sorted(set(_embedded_chunks(index)).difference(chunks))):
            sketches.add(newcomers)


def _in_parts(chunks: list[int]) -> list[list[int]]:
    return [chunks[at : at + _FILED_AT_ONCE] for at in range(0, len(chunks), _FILED_AT_ONCE)]


def _embedded_chunks(index: Index) -> list[int]:
    """By audience, so that filing them in turn writes few rows twice."""
    chunks = Chunk.objects.filter(index=index, embedding__isnull=False)
    return list(chunks.order_by("audience_id", "number").values_list("id", flat=True))
