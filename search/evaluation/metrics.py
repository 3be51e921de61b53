"""Metrics of one ranking of documents, as trec_eval defines them."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

HEADLINE = "ndcg@10"
_RESAMPLES = 2000


def ndcg(ranking: Sequence[str], grades: Mapping[str, int], depth: int = 10) -> float:
    def gain(values: Sequence[int]) -> float:
        return sum(value / math.log2(rank + 2) for rank, value in enumerate(values[:depth]))

    found = [grades.get(document, 0) for document in ranking]
    return gain(found) / gain(sorted(grades.values(), reverse=True))


def measure(ranking: Sequence[str], grades: Mapping[str, int]) -> dict[str, float]:
    """`grades` holds the relevant documents only."""
    ranks = [rank for rank, document in enumerate(ranking, 1) if document in grades]
    recalls = {f"recall@{k}": sum(rank <= k for rank in ranks) / len(grades) for k in (5, 10, 20)}
    return {HEADLINE: ndcg(ranking, grades), "mrr": 1 / ranks[0] if ranks else 0} | recalls


class Difference(NamedTuple):
    """Between two systems on the same questions, with a 95% bootstrap interval."""

    mean: float
    low: float
    high: float
    wins: int
    losses: int


def difference(new: Sequence[float], old: Sequence[float]) -> Difference:
    gains, random = np.subtract(new, old), np.random.default_rng(0)
    means = [random.choice(gains, len(gains)).mean() for _ in range(_RESAMPLES)]
    low, high = map(float, np.percentile(means, [2.5, 97.5]))
    wins, losses = int((gains > 1e-9).sum()), int((gains < -1e-9).sum())
    return Difference(float(gains.mean()), low, high, wins, losses)
