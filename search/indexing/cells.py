"""Neighbourhoods of an index's vectors, so that a search can look at few of them."""

import io
import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Self
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from accounts.tenancy import as_worker
from search.inference.vectors import unit_length
from search.models import Partition
from search.vectors import Signs, Vectors, as_varbits

SAMPLES_PER_CELL = 20
_ROUNDS = 5
_MEASURED_CELLS = 400
_SCORES_AT_ONCE = 2**23
# A query lies less far toward the passages' centre than they do themselves.
_QUERY_CENTRING = 0.5
# Summed over these thresholds, distances between signs weigh a query's strong dimensions most.
_THRESHOLDS = np.array([[-1.3], [-0.6], [0], [0.6], [1.3]])


@dataclass(frozen=True)
class Cells:
    centre: Vectors
    centroids: Vectors

    @staticmethod
    def count_for(vectors: int) -> int:
        return min(round(10 * math.sqrt(vectors)), math.ceil(vectors / 25))

    @classmethod
    def fit(cls, sample: Vectors, count: int) -> Self:
        """Spherical k-means, started from the first `count` vectors."""
        centre = sample.mean(axis=0)
        sample = sample - centre
        centroids = unit_length(sample[:count])
        for _ in range(_ROUNDS):
            sums = 1e-6 * centroids  # An empty cell stays where it is.
            for part in _parts(sample, count):
                np.add.at(sums, (part @ centroids.T).argmax(axis=1), part)
            centroids = unit_length(sums)
        return cls(centre, centroids)

    def homes(self, vectors: Vectors) -> NDArray[np.intp]:
        """Each vector's nearest cell, and the one that best covers what that leaves out.

        A query that the first misses is likely to find the second: filed twice, a quarter as
        many sketches need to be read.
        """
        homes = []
        for part in _parts(vectors - self.centre, len(self.centroids)):
            first = (part @ self.centroids.T).argmax(axis=1)
            nearest = self.centroids[first]
            covered = (part * nearest).sum(axis=1, keepdims=True) * nearest
            merits = (part - 0.75 * covered) @ self.centroids.T
            merits[np.arange(len(part)), first] = -np.inf
            homes.append(np.stack([first, merits.argmax(axis=1)], axis=1))
        return np.concatenate(homes)

    def signs(self, vectors: Vectors) -> Signs:
        return np.packbits(vectors > self.centre, axis=1)

    def route(self, query: Vectors) -> tuple[NDArray[np.intp], list[str]]:
        """Every cell, nearest first, and the query's signs at each threshold."""
        centred = query - _QUERY_CENTRING * self.centre
        signs = centred > _THRESHOLDS * centred.std()
        # Reading every centroid would take a third as long as embedding the query.
        differences = np.bitwise_count(_as_words(signs)[..., None] ^ self._centroid_signs)
        order = np.argsort(differences.sum(axis=(0, 1), dtype=np.uint16), kind="stable")
        near = order[:_MEASURED_CELLS]
        near[:] = near[np.argsort(-np.vecdot(self.centroids[near], centred))]
        return order, as_varbits(np.packbits(signs, axis=1))

    @cached_property
    def _centroid_signs(self) -> NDArray[np.uint64]:
        return _as_words(self.centroids > 0).T.copy()

    def packed(self) -> bytes:
        np.save(buffer := io.BytesIO(), np.vstack([self.centre, self.centroids]).astype("<f2"))
        return buffer.getvalue()


@lru_cache(maxsize=32)
def load(workspace: UUID, partition: UUID) -> Cells | None:
    """A small cell's centroid is close to its passages' own vectors, so members cannot read it."""
    with as_worker(workspace):
        stored = Partition.objects.filter(id=partition).first()
    if stored is None:
        return None
    vectors = np.load(io.BytesIO(stored.cells)).astype(np.float32)
    return Cells(vectors[0], vectors[1:])


def _parts(vectors: Vectors, cells: int) -> list[Vectors]:
    return np.array_split(vectors, 1 + len(vectors) * cells // _SCORES_AT_ONCE)


def _as_words(rows: NDArray[Any]) -> NDArray[np.uint64]:
    return np.packbits(np.pad(rows, ((0, 0), (0, -rows.shape[1] % 64))), axis=1).view(np.uint64)
